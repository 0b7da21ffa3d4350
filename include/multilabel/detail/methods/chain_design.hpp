#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <multilabel/coupling/coupling_matrix.hpp>
#include <multilabel/detail/links/fit_network.hpp>

/// The links of a classifier chain, which learn from the true values of their parents.
namespace multilabel::detail {

/// `wanted`, but where a label reads another that does not read it back, that parent is moved ahead of it. In a cycle
/// one parent stays behind.
template <class = void>
std::vector<Index> parents_first(const coupling_matrix& coupling, const std::vector<Index>& wanted) {
  std::vector<Index> order;
  std::vector<bool> is_met(wanted.size());
  std::vector<std::pair<Index, Index>> waiting;  // a label, and how many of its inputs were looked at
  const auto meet = [&](Index label) {
    if (!is_met[label]) waiting.emplace_back(label, 0);
    is_met[label] = true;
  };
  for (const Index next : wanted) {
    for (meet(next); !waiting.empty();) {
      const Index child = waiting.back().first;
      const Index place = waiting.back().second++;
      if (place == std::ssize(coupling.inputs(child))) {
        order.push_back(child);
        waiting.pop_back();
      } else if (const Index parent = coupling.inputs(child)[place]; !coupling(parent, child)) {
        meet(parent);
      }
    }
  }
  return order;
}

/// Each label reads the earlier ones that it is coupled to; without a `coupling`, all of them (Algorithm 1 of the
/// PCC-FS paper).
template <class = void>
network_design design_chain(const std::vector<Index>& order, const coupling_matrix* coupling, const context& run) {
  if (coupling == nullptr) {
    require_room_for_inputs(run, 0.5, std::ssize(order));
  } else {
    require_coupling(run, 3 * static_cast<double>(coupling->count()));  // in the matrix, the plan and the model
  }
  network_design design{.outputs = std::vector(order.size(), link_plan::none), .feed = link_feed::truth};
  for (const Index j : order) {
    std::vector<Index> inputs = indices(coupling == nullptr ? design.plan.size() : 0);
    if (coupling != nullptr) {
      for (const Index k : coupling->inputs(j)) {
        if (design.outputs[k] != link_plan::none) inputs.push_back(design.outputs[k]);
      }
      std::sort(inputs.begin(), inputs.end());
    }
    design.outputs[j] = design.plan.add(j, std::move(inputs));
  }
  return design;
}

}  // namespace multilabel::detail
