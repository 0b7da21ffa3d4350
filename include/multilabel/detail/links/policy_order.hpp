#pragma once

#include <algorithm>
#include <concepts>
#include <string_view>
#include <vector>

#include <multilabel/coupling/coupling_matrix.hpp>
#include <multilabel/coupling/label_order.hpp>
#include <multilabel/detail/links/chain_order.hpp>

/// A chain's order where it comes from a policy, and what the order means for a coupling.
namespace multilabel::detail {

/// The default of a chain's order policy, which leaves the order to the options.
struct order_from_options {
  [[nodiscard]] static std::vector<Index> order(const label_view& y) { return indices(y.cols()); }
};

/// The order of `policy`, which may be a user's own, or else that of `options`.
template <label_order_policy Policy, class Options>
std::vector<Index> fit_order([[maybe_unused]] const Policy& policy, const Options& options, const label_view& y,
                             [[maybe_unused]] const context& run) {
  if constexpr (std::same_as<Policy, order_from_options>) {
    return chain_order(options, y.cols());
  } else {
    if (!options.order.empty() || options.shuffle) {
      fail<invalid_option>("the order of the labels is chosen twice; drop ",
                           options.shuffle ? "'shuffle'" : "the list 'order'", " or the other choice");
    }
    check_accepted<Policy>(y);
    std::vector<Index> order;
    if constexpr (requires { policy.order(y, run); }) {
      order = policy.order(y, run);
    } else {
      order = policy.order(y);
    }
    std::vector<Index> sorted = order;
    std::sort(sorted.begin(), sorted.end());
    if (sorted != indices(y.cols())) {
      fail<invalid_input>("label order: the policy gave (", join(order), "); it must list each of the ", y.cols(),
                          " labels once");
    }
    return order;
  }
}

/// Warns if one pass in `order` loses a parent: one that comes later, and does not read its child instead. Unless the
/// pass `is_sequential`, all are lost.
template <class = void>
void warn_of_lost_parents(const coupling_matrix& coupling, const std::vector<Index>& order, bool is_sequential,
                          const schema& labels, std::string_view mend, const context& run) {
  std::vector<bool> is_earlier(order.size());
  std::vector<Index> first;
  Index lost = 0;
  for (const Index j : order) {
    for (const Index k : coupling.inputs(j)) {
      if (is_sequential && (is_earlier[k] || coupling(k, j))) continue;
      if (lost++ == 0) first = {j, k};
    }
    is_earlier[j] = true;
  }
  if (lost == 0) return;
  warn_about(run, "lost parents", "label '", labels.name(first[0]), "' can never read its parent '",
             labels.name(first[1]), "', which is not predicted before it (", lost, " of ", coupling.count(),
             " couplings are lost); ", mend);
}

}  // namespace multilabel::detail
