#pragma once

#include <concepts>

#include <multilabel/core/index.hpp>

namespace multilabel {

/// What speaks for a label rule when a row is to get a given number of labels.
class rule_merit {
 public:
  /// From the values that the functions of the same names give.
  rule_merit(Index correct, Index covered, Index length, double partner_accuracy)
      : correct_(correct), covered_(covered), length_(length), partner_accuracy_(partner_accuracy) {}

  /// The covered training rows whose primary label is the rule's.
  [[nodiscard]] Index correct() const { return correct_; }
  /// The training rows that meet the conditions; at least one.
  [[nodiscard]] Index covered() const { return covered_; }
  /// Division rounds correctly, so equal ratios give equal numbers.
  [[nodiscard]] double confidence() const { return static_cast<double>(correct_) / static_cast<double>(covered_); }
  /// How many features the conditions test.
  [[nodiscard]] Index length() const { return length_; }
  /// The mean accuracy of the associations that complete the label set; 0 with none.
  [[nodiscard]] double partner_accuracy() const { return partner_accuracy_; }

 private:
  Index correct_;
  Index covered_;
  Index length_;
  double partner_accuracy_;
};

/// Says whether rule `a` is to be tried before rule `b`, as a strict weak order. Equal rules keep their places in the
/// list. The fitted form is an order of the label rules for each number of labels.
template <class Policy>
concept rule_order_policy = std::copy_constructible<Policy> && requires(const Policy& policy, const rule_merit& merit) {
  { policy.precedes(merit, merit) } -> std::same_as<bool>;
};

/// Algorithm 3 of ML-CBA: higher confidence, then more accurate partners, then more correct rows, then fewer items.
class confidence_order {
 public:
  /// Whether `a` is tried before `b`.
  [[nodiscard]] static bool precedes(const rule_merit& a, const rule_merit& b) {
    if (a.confidence() != b.confidence()) return a.confidence() > b.confidence();
    if (a.partner_accuracy() != b.partner_accuracy()) return a.partner_accuracy() > b.partner_accuracy();
    return a.correct() != b.correct() ? a.correct() > b.correct() : a.length() < b.length();
  }
};

}  // namespace multilabel
