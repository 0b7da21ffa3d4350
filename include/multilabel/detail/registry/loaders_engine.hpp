#pragma once

#include <algorithm>
#include <exception>
#include <string_view>
#include <vector>

#include <multilabel/registry.hpp>

/// The models that `load_any` opens. Nothing here calls a `fit`, so a program that only predicts compiles no trainer.
namespace multilabel::detail {

struct model_reader {
  std::string_view tag;
  any_model (*read)(reader& in);
};

template <savable... Models>
void add_readers(std::vector<model_reader>& readers) {
  (readers.push_back({Models::tag, [](reader& in) { return any_model(read<Models>(in)); }}), ...);
}

template <binary_learner Base>
void add_readers_on_binary(std::vector<model_reader>& readers) {
  add_readers<binary_relevance_model<Base>, classifier_chain_model<Base>, chain_ensemble_model<Base>,
              classifier_circle_model<Base>, br_plus_model<Base>, lead_model<Base>, partial_chain_model<Base>,
              pcc_fs_model<Base>, kernel_chain_model<Base>, homer_model<Base>, calibrated_label_ranking_model<Base>,
              lift_model<Base>>(readers);
}

template <multiclass_learner Base>
void add_readers_on_multiclass(std::vector<model_reader>& readers) {
  add_readers<label_powerset_model<Base>, pruned_sets_model<Base>, pruned_sets_ensemble_model<Base>, rakel_model<Base>>(
      readers);
}

MULTILABEL_ENGINE std::vector<model_reader> built_in_readers() {
  std::vector<model_reader> readers;
  add_readers_on_binary<logistic_regression<>>(readers);
  add_readers_on_binary<kernel_ridge<>>(readers);
  add_readers_on_binary<boosted_trees>(readers);
  add_readers_on_multiclass<softmax_regression<>>(readers);
  add_readers_on_multiclass<cba<>>(readers);
  add_readers<kernel_ridge_model<>, model_t<ml_cba<>>, model_t<rule_ensemble<>>, model_t<mmac<>>, model_t<rank_svm<>>,
              model_t<bp_mll<>>, ml_knn_model<>, lplc_model<>, llsf_dl_model<>, ml_loc_model<>, boosted_trees_model,
              forest_model, label_tree_model, automatic_model, label_prior_model>(readers);
  // Whatever these were saved with, they are loaded around `any_model`.
  add_readers<any_pipeline_model, ensemble_model<any_model>, decided_model<any_model>, option_search_model<any_model>,
              blend_model<>>(readers);
  return readers;
}

/// A method's models on different base learners share a tag, so each is tried in turn. If none fits, the error is that
/// of the one which read furthest. Wrappers have tags of their own, so tries never multiply.
MULTILABEL_ENGINE any_model read_tagged_model(reader& in) {
  const std::string_view tag = in.peek_tag();
  const reader start = in;
  std::exception_ptr failure;
  std::size_t least_left = in.remaining();
  for (const model_reader& entry : built_in_readers()) {
    if (entry.tag != tag) continue;
    try {
      return entry.read(in);
    } catch (const error&) {
      if (in.remaining() < least_left) failure = std::current_exception();
      least_left = std::min(least_left, in.remaining());
      in = start;
    }
  }
  if (failure) std::rethrow_exception(failure);
  fail<file_error>("the file holds a ", shown(tag),
                   ", which is no built-in multi-label model of this release; open it with load<Model> or a newer one");
}

MULTILABEL_ENGINE any_model read_any_model(reader& in) {
  static constexpr model_loader loader{[](reader& from) { return read_tagged_model(from); }};
  in.set_loader(loader);
  return read<any_model>(in);
}

}  // namespace multilabel::detail
