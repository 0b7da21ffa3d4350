#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/automatic.hpp>
#include <multilabel/detail/automatic/member_choice.hpp>
#include <multilabel/detail/columns/used_columns.hpp>

namespace multilabel {
namespace detail {

inline constexpr std::array<std::string_view, member_place::count> automatic_methods{
    kernel_chain_model<>::tag, boosted_trees_model::tag, forest_model::tag, label_tree_model::tag};

/// The context of the members, which keeps back the advice of a scaler: `automatic` has none to set.
MULTILABEL_ENGINE context without_scaler_advice(context run) {
  if (!run.on_warning) return run;
  run.on_warning = [pass_on = std::move(run.on_warning)](const warning& event) {
    if (access::topic(event) != "far values") pass_on(event);
  };
  return run;
}

/// The label tree alone, or else the blend of the other members that are not left out.
MULTILABEL_ENGINE held_out_fit<blend_parts> fit_members(const automatic_options& options, const table_shape& table,
                                                        const member_omissions& omissions, const feature_view& x,
                                                        const label_view& y, const context& run) {
  const auto seed = [&](Index member) { return derive_seed(options.seed, member); };
  if (omissions[member_place::label_tree] == omission::none) {
    const any_model tree = label_tree({.seed = options.seed}).fit(x, y, run);
    blend_parts alone{.columns = {tree.feature_schema(), tree.label_schema()},
                      .weights = {0, 0, 0, 1},
                      .members = {{}, {}, {}, tree}};
    return {std::move(alone), {}};
  }
  const bool needs_ranks = omissions[member_place::kernel_chain] == omission::none &&
                           has_squeezed_column(used_columns::of(x).view(x), y, run);
  std::array<std::optional<any_learner>, member_place::count> learners{
      kernel_chain({.scaler = needs_ranks ? scaling::rank : scaling::min_max,
                    .regression = {.landmarks = table.landmarks()},
                    .seed = seed(member_place::kernel_chain)}),
      boosted_trees({.rounds = options.rounds, .bins = options.bins, .seed = seed(member_place::boosting)}),
      forest({.trees = options.trees,
              .bins = options.bins.value_or(forest_options{}.bins),
              .seed = seed(member_place::forest)})};
  for (std::size_t k = 0; k < learners.size(); ++k) {
    if (omissions[k] != omission::none) learners[k].reset();
  }
  return fit_blend(learners, {.seed = options.seed}, x, y, run);
}

MULTILABEL_ENGINE held_out_fit<automatic_model> fit_automatic(const automatic_options& options, const feature_view& x,
                                                              const label_view& y, const context& caller) {
  const context run = without_scaler_advice(with_pool(caller));
  const table_shape table = table_shape::of(used_columns::of(x).view(x), y);
  const member_omissions omissions = choose_members(table, options.trees, memory_budget(run));
  std::vector<std::string_view> too_large;
  for (std::size_t k = 0; k < omissions.size(); ++k) {
    if (omissions[k] == omission::memory) too_large.push_back(automatic_methods[k]);
  }
  if (!too_large.empty()) {
    warn(run, "auto leaves out ", join(too_large),
         " to stay within the memory budget; a greater one may be more accurate");
  }
  held_out_fit<blend_parts> fitted = fit_members(options, table, omissions, x, y, run);
  std::vector<feature_share> importances;
  if (const std::optional<any_model>& boosted = fitted.model.members[member_place::boosting]) {
    for (Index j = 0; const double share : boosted->get_if<boosted_trees_model>()->importances()) {
      if (share > 0) importances.push_back({j, share});
      ++j;
    }
  }
  return {access::make<automatic_model>(std::move(fitted.model), std::vector(omissions.begin(), omissions.end()),
                                        std::move(importances)),
          std::move(fitted.held_out)};
}

}  // namespace detail

MULTILABEL_ENGINE automatic_model::automatic_model(detail::blend_parts parts, std::vector<detail::omission> omissions,
                                                   std::vector<detail::feature_share> shares)
    : model_base(parts.columns),
      parts_{std::move(parts)},
      omissions_(std::move(omissions)),
      importances_(std::move(shares)) {
  parts_.drop_unweighted();
  const auto is_named = [](detail::omission why) {
    return static_cast<std::size_t>(why) < detail::omission_texts.size();
  };
  const auto has_feature = [&](const detail::feature_share& each) {
    return each.feature >= 0 && each.feature < feature_schema().size();
  };
  detail::expect_consistent(parts_.members.size() == detail::automatic_methods.size() &&
                                omissions_.size() == parts_.members.size() &&
                                std::all_of(omissions_.begin(), omissions_.end(), is_named) &&
                                std::all_of(importances_.begin(), importances_.end(), has_feature),
                            "the members of an automatic model");
}

MULTILABEL_ENGINE ranked_labels automatic_model::predict_top(const feature_view& x, Index k, const context& run) const {
  if (ranks_natively()) return parts_.members.back()->predict_top(x, k, run);
  return detail::rank_in_batches([&](const feature_view& rows, const context& inner) { return predict(rows, inner); },
                                 detail::conform(x, feature_schema(), run), label_count(), k, run);
}

MULTILABEL_ENGINE std::vector<double> automatic_model::importances() const {
  std::vector<double> shares(feature_schema().size());
  for (const auto [feature, share] : importances_) shares[feature] = share;
  return shares;
}

MULTILABEL_ENGINE std::vector<automatic_member> automatic_model::members() const {
  std::vector<automatic_member> all;
  all.reserve(omissions_.size());
  for (std::size_t k = 0; k < omissions_.size(); ++k) {
    all.push_back(
        detail::access::make<automatic_member>(detail::automatic_methods[k], parts_.weights[k],
                                               detail::omission_texts[static_cast<std::size_t>(omissions_[k])],
                                               parts_.members[k] ? &*parts_.members[k] : nullptr));
  }
  return all;
}

}  // namespace multilabel
