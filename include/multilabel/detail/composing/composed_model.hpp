#pragma once

#include <tuple>
#include <utility>

#include <multilabel/compose/pipeline.hpp>
#include <multilabel/detail/models/model_parts.hpp>
#include <multilabel/transform/scalers.hpp>

/// What a named method needs that only puts other learners together.
namespace multilabel::detail {

/// A method's `scaler` option as the first stage of a pipeline.
struct input_stage {
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  scaling kind;

  template <class = void>
  [[nodiscard]] fitted_columns fit(const feature_view& x, const label_view& y, const context& run) const {
    return fit_input(x, kind, run, y.weights());
  }
};

/// The model of `pipeline{input_stage, learner}`.
template <multilabel_model Model>
using scaled_model = pipeline_model<fitted_columns, Model>;

/// `model` behind the fitted transformer whose results it was fitted on, for rows with these `features`.
template <fitted_transformer Fitted, has_schemas Model>
pipeline_model<Fitted, Model> staged(const schema& features, const Fitted& fitted, Model model) {
  signature columns{features, model.label_schema()};
  return access::make<pipeline_model<Fitted, Model>>(std::move(columns), fitted, std::move(model));
}

/// The base of a model that is `Inner` under a tag of its own.
template <multilabel_model Inner>
  requires has_schemas<Inner>
class composed_model : public model_base {
 public:
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return inner_.predict(x, run);
  }

 protected:
  explicit composed_model(Inner model)
      : model_base({model.feature_schema(), model.label_schema()}), inner_(std::move(model)) {}

  [[nodiscard]] const Inner& inner() const { return inner_; }

 private:
  friend access;

  void show(model_parts& to) const {
    if constexpr (requires { access::show(inner_, to); }) access::show(inner_, to);
  }

  [[nodiscard]] auto fields() const { return std::tie(inner_); }

  Inner inner_;
};

}  // namespace multilabel::detail
