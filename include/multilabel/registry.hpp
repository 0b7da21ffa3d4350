#pragma once

/// The built-in methods by name, and loading a model without knowing its type. Header-only, a source file that asks for
/// a method compiles them all, and one that calls `load_any` compiles all their prediction; so keep such calls in one
/// file.

#include <string>
#include <string_view>
#include <vector>

#include <multilabel/automatic.hpp>
#include <multilabel/chains/br_plus.hpp>
#include <multilabel/chains/chain_ensemble.hpp>
#include <multilabel/chains/classifier_chain.hpp>
#include <multilabel/chains/classifier_circle.hpp>
#include <multilabel/chains/kernel_chain.hpp>
#include <multilabel/chains/lead.hpp>
#include <multilabel/chains/pcc_fs.hpp>
#include <multilabel/compose/any_learner.hpp>
#include <multilabel/compose/any_pipeline.hpp>
#include <multilabel/compose/binary_relevance.hpp>
#include <multilabel/compose/blend.hpp>
#include <multilabel/compose/decision.hpp>
#include <multilabel/compose/ensemble.hpp>
#include <multilabel/compose/option_search.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/registry/entry.hpp>
#include <multilabel/io/model_file.hpp>
#include <multilabel/label_sets/homer.hpp>
#include <multilabel/label_sets/label_tree.hpp>
#include <multilabel/label_sets/pruned_sets_ensemble.hpp>
#include <multilabel/label_sets/rakel.hpp>
#include <multilabel/label_specific/lift.hpp>
#include <multilabel/label_specific/llsf_dl.hpp>
#include <multilabel/label_specific/ml_loc.hpp>
#include <multilabel/neighbours/lplc.hpp>
#include <multilabel/neighbours/ml_knn.hpp>
#include <multilabel/ranking/bp_mll.hpp>
#include <multilabel/ranking/calibrated_label_ranking.hpp>
#include <multilabel/ranking/rank_svm.hpp>
#include <multilabel/rules/cba.hpp>
#include <multilabel/rules/ml_cba.hpp>
#include <multilabel/rules/mmac.hpp>
#include <multilabel/rules/rule_ensemble.hpp>
#include <multilabel/trees/boosted_trees.hpp>
#include <multilabel/trees/forest.hpp>
#include <multilabel/validation/label_prior.hpp>

namespace multilabel {

/// A built-in method. What it refers to lasts as long as the program.
class method_info {
 public:
  /// What `make_learner` and the program call it, such as "pcc-fs".
  [[nodiscard]] std::string_view name() const { return entry_->name; }
  /// Its idea, in one line.
  [[nodiscard]] std::string_view summary() const { return entry_->summary; }
  /// Whether its scores are probabilities.
  [[nodiscard]] bool gives_probabilities() const { return entry_->scores == detail::score_kind::probability; }
  /// Its own options, then those of its base learner and of the decision rule.
  [[nodiscard]] const std::vector<option_info>& options() const { return entry_->options; }

 private:
  friend detail::access;

  explicit method_info(const detail::registry_entry& entry) : entry_(&entry) {}

  const detail::registry_entry* entry_;
};

namespace detail {

MULTILABEL_ENGINE const std::vector<registry_entry>& registry_entries();
MULTILABEL_ENGINE method_info find_method(std::string_view name);
MULTILABEL_ENGINE any_learner make_method(std::string_view name, const method_settings& settings);

/// The model that comes next, whatever its type.
MULTILABEL_ENGINE any_model read_any_model(reader& in);

}  // namespace detail

/// All built-in methods, family by family.
template <class = void>
std::vector<method_info> all_methods() {
  std::vector<method_info> methods;
  for (const detail::registry_entry& entry : detail::registry_entries()) {
    methods.push_back(detail::access::make<method_info>(entry));
  }
  return methods;
}

/// The method with that name. Throws `invalid_option`, with the valid names, if there is none.
template <class = void>
method_info method_named(std::string_view name) {
  return detail::find_method(name);
}

/// The method `name` with `settings` in place of its defaults; `with_seed` sets its seed. Throws `invalid_option`, with
/// the valid ones, for an unknown name, key or value.
template <class = void>
any_learner make_learner(std::string_view name, const method_settings& settings = {}) {
  return detail::make_method(name, settings);
}

/// Reads any model that is made of built-in parts with their default scalars, from a path or a binary stream. A model
/// that holds others, as a pipeline does, comes back holding `any_model`s. Throws as `load` does.
template <detail::readable Source, class = void>
any_model load_any(Source&& source, const context& run = {}) {
  return detail::load_with(source, [](detail::reader& in) { return detail::read_any_model(in); }, run);
}

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/registry/loaders_engine.hpp>
#include <multilabel/detail/registry/methods_engine.hpp>
#endif
