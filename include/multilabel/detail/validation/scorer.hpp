#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>

#include <multilabel/core/dataset.hpp>
#include <multilabel/core/ranked_labels.hpp>
#include <multilabel/detail/base/function_ref.hpp>
#include <multilabel/detail/models/model_base.hpp>

namespace multilabel::detail {

/// A fitted model of any type, as validation needs it.
struct scorer {
  Index labels = 0;
  std::function<prediction(const feature_view&, const context&)> predict = {};
  /// Empty unless the model finds its best labels without scoring all.
  std::function<ranked_labels(const feature_view&, Index k, const context&)> predict_top = {};
  double bytes = 0;
};

/// `model` is a pointer, which may own it.
template <class Pointer>
scorer scorer_of(Pointer model, Index labels) {
  scorer made{.labels = labels, .bytes = footprint(*model)};
  made.predict = [=](const feature_view& x, const context& run) { return checked_prediction(*model, x, labels, run); };
  if constexpr (top_k_model<std::remove_cvref_t<decltype(*model)>>) {
    const auto top = [=](const feature_view& x, Index k, const context& run) { return model->predict_top(x, k, run); };
    if (ranks_natively(*model)) made.predict_top = top;
  }
  return made;
}

using scorer_fitter = function_ref<scorer(const dataset& training, const context&)>;

template <multilabel_learner Learner>
auto fitting(const Learner& learner) {
  return [&learner](const dataset& training, const context& run) {
    check_accepted<Learner>(training.labels());
    return scorer_of(std::make_shared<const model_t<Learner>>(learner.fit(training.features(), training.labels(), run)),
                     training.labels().cols());
  };
}

/// Throws unless the labels that were `learned` are those that are `tested`, and some of the latter are known.
template <class = void>
void check_same_labels(std::string_view caller, const schema& learned, const label_view& test) {
  const schema& tested = test.schema();
  if (learned.size() != tested.size()) {
    fail<invalid_input>(caller, ": the training rows have ", learned.size(), " labels but the test rows have ",
                        tested.size());
  }
  for (Index j = 0; j < learned.size(); ++j) {
    if (learned.has_names() && tested.has_names() && learned.name(j) != tested.name(j)) {
      fail<invalid_input>(caller, ": label ", j, " is '", learned.name(j), "' in the training rows but '",
                          tested.name(j), "' in the test rows; give both the same labels in the same order");
    }
  }
  if (tested.size() == 0 || !test.has_unknown()) return;
  for (Index i = 0; i < test.rows(); ++i) {
    if (test.weight(i) > 0 && std::ssize(test.unknown(i)) < test.cols()) return;
  }
  fail<invalid_input>(caller, ": no label of the test rows is known");
}

/// The scorer of a model that is to be measured on `test`. The model must outlive it.
template <multilabel_model Model>
scorer scorer_for(std::string_view caller, const Model& model, const label_view& test) {
  if constexpr (has_schemas<Model>) check_same_labels(caller, model.label_schema(), test);
  return scorer_of(&model, test.cols());
}

}  // namespace multilabel::detail
