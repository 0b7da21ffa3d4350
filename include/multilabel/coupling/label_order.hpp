#pragma once

#include <algorithm>
#include <concepts>
#include <vector>

#include <multilabel/core/label_view.hpp>
#include <multilabel/detail/base/engine.hpp>

namespace multilabel {

/// Orders the labels, for a chain to visit or for `ml_cba` to choose a row's primary label. `order` gives each label of
/// the training rows once, the earliest first.
template <class Policy>
concept label_order_policy = std::copy_constructible<Policy> && requires(const Policy& policy, const label_view& y) {
  { policy.order(y) } -> std::same_as<std::vector<Index>>;
};

namespace detail {

/// The labels by increasing `key` of the weights of the rows that have and that know them. A tie goes to the earlier.
MULTILABEL_ENGINE std::vector<Index> labels_by_share(const label_view& y, double (*key)(double with, double known));

}  // namespace detail

/// The commonest label comes first.
class most_frequent_first {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  /// Each label of `y` once, the earliest first.
  template <class = void>
  [[nodiscard]] static std::vector<Index> order(const label_view& y) {
    return detail::labels_by_share(y, [](double with, double known) { return -with / known; });
  }
};

/// The rarest label comes first.
class least_frequent_first {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  /// Each label of `y` once, the earliest first.
  template <class = void>
  [[nodiscard]] static std::vector<Index> order(const label_view& y) {
    return detail::labels_by_share(y, [](double with, double known) { return with / known; });
  }
};

/// The label of least entropy comes first (after Jun et al., 2019): that whose rarer value is rarest.
class entropy_order {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  /// Each label of `y` once, the earliest first.
  template <class = void>
  [[nodiscard]] static std::vector<Index> order(const label_view& y) {
    return detail::labels_by_share(y, [](double with, double known) { return std::min(with, known - with) / known; });
  }
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/coupling/label_order_engine.hpp>
#endif
