#pragma once

#include <tuple>
#include <utility>

#include <multilabel/detail/links/fit_network.hpp>
#include <multilabel/detail/links/saved_links.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/detail/models/model_parts.hpp>
#include <multilabel/transform/scalers.hpp>

namespace multilabel::detail {

/// What the models of binary relevance and of the chains are made of.
template <binary_learner Learner>
struct linked_parts {
  signature columns;
  fitted_columns scaler;
  network_of<Learner> links;

  [[nodiscard]] auto fields() const { return std::tie(columns, scaler, links); }
};

/// Scales the features, and fits the links of `design` to them. `columns` are those of `x` and `y`.
template <binary_learner Learner>
linked_parts<Learner> fit_linked(const Learner& learner, const network_design& design, signature columns,
                                 const feature_view& x, const label_view& y, scaling kind, const context& run) {
  const fitted_columns scaler = fit_input(x, kind, run, y.weights());
  return {std::move(columns), scaler,
          fit_network(*adapted(learner), design, scaler.transform(x, run), y, with_transformer(run, scaler))};
}

template <binary_learner Learner>
class linked_model : public model_base {
 public:
  /// The scores are probabilities, and a label is predicted at 0.5 or more.
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return thresholded(output_scores(links(), scaler().transform(x, run), run));
  }

  /// What encodes and scales the features for the links.
  [[nodiscard]] const fitted_columns& scaler() const { return parts_.scaler; }
  /// The binary models, and how they read each other.
  [[nodiscard]] const link_network& links() const { return parts_.links; }

 protected:
  explicit linked_model(linked_parts<Learner> parts) : model_base(parts.columns), parts_(std::move(parts)) {
    expect_input(scaler(), feature_schema(), links().feature_count());
    expect_consistent(std::ssize(links().outputs()) == label_count(), "the links do not fit the labels");
  }

  [[nodiscard]] const linked_parts<Learner>& parts() const { return parts_; }
  void show(model_parts& to) const {
    to.stage(scaler());
    to.links(links());
  }

 private:
  friend access;

  linked_parts<Learner> parts_;
};

}  // namespace multilabel::detail
