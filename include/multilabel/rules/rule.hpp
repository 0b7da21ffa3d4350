#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/rules/condition.hpp>

namespace multilabel {

/// What a rule concludes.
enum class rule_kind : std::uint8_t {
  /// Labels, if it is the first of its list to match.
  labels,
  /// How many labels the row has, if it is the first of its list to match.
  label_count,
  /// One more label, given the row's primary label and its number of labels.
  association,
  /// Weights that are added to the labels' log odds whenever it matches.
  additive
};

namespace detail {

/// A rule without the names of its columns. `rule` documents the fields.
struct rule_data {
  rule_kind kind = rule_kind::labels;
  std::vector<condition> conditions = {};
  std::vector<int> labels = {};
  std::vector<double> weights = {};
  Index covered = 0;
  Index correct = 0;
  Index rows = 0;
  std::optional<Index> label_count = {};
  std::optional<Index> primary_label = {};

  /// A template, so that only a program that saves or loads rules compiles this long tuple.
  template <class Self = rule_data>
  [[nodiscard]] auto fields() const {
    const Self& data = *this;
    return std::tie(data.kind, data.conditions, data.labels, data.weights, data.covered, data.correct, data.rows,
                    data.label_count, data.primary_label);
  }
};

MULTILABEL_ENGINE std::string rule_text(const rule_data& data, const signature& columns);

inline double share(Index part, Index whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace detail

/// IF conditions THEN conclusion, with what it did on the training rows. All rule models list their rules as this.
class rule {
 public:
  /// What it concludes.
  [[nodiscard]] rule_kind kind() const { return data_.kind; }
  /// All of them must hold. Those of one feature stand together, and none implies another.
  [[nodiscard]] std::span<const condition> conditions() const { return data_.conditions; }
  /// Whether this is the last resort of a list, or the starting point of an ensemble.
  [[nodiscard]] bool is_default() const { return data_.conditions.empty() && kind() != rule_kind::association; }

  /// The labels of the conclusion, the strongest first.
  [[nodiscard]] std::span<const int> labels() const { return data_.labels; }
  /// For each label, what an additive rule adds to its log odds, or else the share of the covered rows that have it.
  /// Empty if `confidence` says it all.
  [[nodiscard]] std::span<const double> weights() const { return data_.weights; }
  /// The number of labels that a count rule concludes or an association presumes.
  [[nodiscard]] std::optional<Index> label_count() const { return data_.label_count; }
  /// The primary label that an association presumes.
  [[nodiscard]] std::optional<Index> primary_label() const { return data_.primary_label; }

  /// The training rows that meet the conditions; for the default of a list, those that no other rule covers.
  [[nodiscard]] Index covered() const { return data_.covered; }
  /// Those of them that meet the conclusion: its first label, or for an additive rule the sign of its first weight.
  [[nodiscard]] Index correct() const { return data_.correct; }
  /// `correct` as a share of the rows that the rule was learned from.
  [[nodiscard]] double support() const { return detail::share(data_.correct, data_.rows); }
  /// `correct` as a share of `covered`; 0 if it covers no row.
  [[nodiscard]] double confidence() const { return detail::share(data_.correct, data_.covered); }

  /// One line with the data's own names, such as
  /// `IF tempo > 120 AND key = minor THEN sad  [3 of 4 rows, support 0.3, confidence 0.75]`.
  [[nodiscard]] std::string text() const { return detail::rule_text(data_, columns_); }

 private:
  friend detail::access;

  template <class = void>
  rule(detail::rule_data data, detail::signature columns) : data_(std::move(data)), columns_(std::move(columns)) {}

  detail::rule_data data_;
  detail::signature columns_;
};

/// Why one row got its labels.
class explanation {
 public:
  /// The rules that fired, defaults included, in the order in which the model used them.
  [[nodiscard]] std::span<const rule> rules() const { return rules_; }
  /// Whether no rule that gives labels matched, so that a default gave them.
  [[nodiscard]] bool used_default() const { return used_default_; }
  /// The predicted labels, increasing.
  [[nodiscard]] std::span<const int> labels() const { return labels_; }
  /// The predicted labels by name, a line for each rule, and how the scores follow from them.
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  friend detail::access;

  template <class = void>
  explanation(std::vector<rule> rules, std::vector<int> labels, std::string text)
      : rules_(std::move(rules)), labels_(std::move(labels)), text_(std::move(text)) {
    for (const rule& each : rules_) {
      if (!each.conditions().empty() && each.kind() != rule_kind::label_count) used_default_ = false;
    }
  }

  std::vector<rule> rules_;
  std::vector<int> labels_;
  std::string text_;
  bool used_default_ = true;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/rules/rule_engine.hpp>
#endif
