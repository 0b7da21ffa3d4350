#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>
#include <utility>

#include <multilabel/detail/models/model_parts.hpp>
#include <multilabel/detail/models/near_miss.hpp>
#include <multilabel/label_sets/fitted_powerset.hpp>
#include <multilabel/learners/softmax_regression.hpp>
#include <multilabel/transform/scalers.hpp>

namespace multilabel {

/// Options of `label_powerset`.
struct label_powerset_options {
  /// How the features are scaled.
  scaling scaler = scaling::min_max;

  friend void list_options(auto& list, label_powerset_options& options) { detail::list_scaler(list, options.scaler); }
};

/// Predicts the most probable label set. A label's score is the probability of the sets that have it.
template <multiclass_learner Learner = softmax_regression<>>
class label_powerset_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "lp";

  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return sets_.predict(input_.transform(x, run), run);
  }

  /// The number of label sets that it chooses from.
  [[nodiscard]] Index set_count() const { return sets_.set_count(); }
  /// What encodes and scales the features.
  [[nodiscard]] const fitted_columns& scaler() const { return input_; }
  /// The label sets, and the model that chooses among them from the scaled features.
  [[nodiscard]] const fitted_powerset<Learner>& powerset() const { return sets_; }

 private:
  friend detail::access;

  label_powerset_model(detail::signature names, fitted_columns input, fitted_powerset<Learner> sets)
      : model_base(std::move(names)), input_(std::move(input)), sets_(std::move(sets)) {
    detail::expect_consistent(input_.input_schema() == feature_schema() && sets_.label_count() == label_count(),
                              "the label sets do not fit the features and labels");
  }

  void show(detail::model_parts& to) const {
    to.stage(input_);
    to.model(detail::model_ref::of(sets_));
  }

  [[nodiscard]] auto fields() const { return std::tie(columns(), input_, sets_); }

  fitted_columns input_;
  fitted_powerset<Learner> sets_;
};

/// Learns each distinct label set, the empty one included, as a class (Tsoumakas and Katakis, 2007).
template <multiclass_learner Learner = softmax_regression<>>
class label_powerset {
 public:
  explicit label_powerset(label_powerset_options options = {}) : label_powerset(Learner{}, options) {}

  explicit label_powerset(Learner learner, label_powerset_options options = {})
      : learner_(std::move(learner)), options_(detail::checked("label_powerset", options)) {}

  [[nodiscard]] const label_powerset_options& options() const { return options_; }

  [[nodiscard]] label_powerset with_seed(std::uint64_t seed) const
    requires seeded<Learner>
  {
    return label_powerset(learner_.with_seed(seed), options_);
  }

  [[nodiscard]] label_powerset_model<Learner> fit(const feature_view& x, const label_view& y,
                                                  const context& caller = {}) const {
    const context run = detail::with_pool(caller);
    detail::signature names = detail::plain_signature("lp", x, y, run);
    fitted_columns input = detail::fit_input(x, options_.scaler, run);
    const context inner = detail::with_transformer(run, input);
    const detail::class_trainer<Learner> trainer(learner_, input.transform(x, run), inner);
    return detail::access::make<label_powerset_model<Learner>>(std::move(names), std::move(input),
                                                               detail::fit_powerset(trainer, y, inner));
  }

 private:
  Learner learner_;
  label_powerset_options options_;
};

template <class Learner>
label_powerset(Learner, label_powerset_options = {})
    -> label_powerset<typename detail::nearly_multiclass<Learner>::type>;

}  // namespace multilabel
