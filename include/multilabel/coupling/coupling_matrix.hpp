#pragma once

#include <algorithm>
#include <concepts>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/core/context.hpp>
#include <multilabel/core/label_view.hpp>
#include <multilabel/detail/archive/object_codecs.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/models/accepted_rows.hpp>

namespace multilabel {

/// For each label, the labels whose predictions its links read. It need not be symmetric.
class coupling_matrix {
 public:
  /// `inputs[j]` lists the labels that label j reads, in any order.
  explicit coupling_matrix(std::vector<std::vector<Index>> inputs) : coupling_matrix(std::move(inputs), std::nullopt) {}

  /// The number of labels.
  [[nodiscard]] Index size() const { return std::ssize(inputs_); }
  /// The labels that `label` reads, increasing.
  [[nodiscard]] std::span<const Index> inputs(Index label) const { return inputs_[label]; }
  /// Whether `label` reads `other`.
  bool operator()(Index label, Index other) const {
    return std::binary_search(inputs_[label].begin(), inputs_[label].end(), other);
  }

  /// The number of entries that are true; a pair of labels that read each other counts twice.
  [[nodiscard]] Index count() const {
    Index entries = 0;
    for (const std::vector<Index>& labels : inputs_) entries += std::ssize(labels);
    return entries;
  }

  /// The position of the threshold, if a threshold on covariances made this matrix.
  [[nodiscard]] std::optional<double> position() const { return position_; }

 private:
  friend detail::access;

  MULTILABEL_ENGINE coupling_matrix(std::vector<std::vector<Index>> inputs, std::optional<double> position);

  [[nodiscard]] auto fields() const { return std::tie(inputs_, position_); }

  std::vector<std::vector<Index>> inputs_;
  std::optional<double> position_;
};

/// Decides from the training labels which labels a chain couples.
template <class Policy>
concept coupling_policy = std::copy_constructible<Policy> && requires(const Policy& policy, const label_view& y) {
  { policy.fit(y) } -> std::same_as<coupling_matrix>;
};

namespace detail {

inline void require_coupling(const context& run, double pairs) {
  require_memory(run, sizeof(Index) * pairs, "the list of coupled labels", "couple fewer labels");
}

/// The coupling that `policy` chooses, within the memory budget if it takes a context. The policy may be a user's own.
template <coupling_policy Policy>
coupling_matrix fit_coupling(const Policy& policy, const label_view& y, [[maybe_unused]] const context& run) {
  check_accepted<Policy>(y);
  coupling_matrix coupling = [&] {
    if constexpr (requires { policy.fit(y, run); }) {
      return policy.fit(y, run);
    } else {
      return policy.fit(y);
    }
  }();
  if (coupling.size() != y.cols()) {
    fail<invalid_input>("fit: the coupling policy gave ", coupling.size(), " labels for ", y.cols());
  }
  return coupling;
}

}  // namespace detail

/// Couples every label to every other.
class full_coupling {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): policies are objects
  [[nodiscard]] coupling_matrix fit(const label_view& y, const context& run = {}) const {
    detail::require_coupling(run, detail::area(y.cols(), y.cols()));
    std::vector<std::vector<Index>> inputs(y.cols());
    for (Index j = 0; j < y.cols(); ++j) {
      for (Index k = 0; k < y.cols(); ++k) {
        if (k != j) inputs[j].push_back(k);
      }
    }
    return coupling_matrix(std::move(inputs));
  }
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/coupling/coupling_matrix_engine.hpp>
#endif
