#pragma once

#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include <Eigen/Core>

#include <multilabel/core/concepts.hpp>
#include <multilabel/detail/archive/opaque.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/function_ref.hpp>
#include <multilabel/detail/learners/class_trainer.hpp>
#include <multilabel/detail/models/model_parts.hpp>

namespace multilabel {

namespace detail {

class label_set_table;

/// The distinct label sets of some rows, and the number of each row's set.
struct numbered_classes {
  opaque<label_set_table> table;
  Eigen::VectorXi classes;
};

/// A multiclass model of any type.
using class_probabilities = function_ref<Eigen::MatrixXd(const feature_view& x, const context& run)>;

MULTILABEL_ENGINE numbered_classes label_sets_as_classes(const label_view& y);
/// With only one set, it does not ask for `probabilities`.
MULTILABEL_ENGINE prediction predict_label_sets(const label_set_table& table, class_probabilities probabilities,
                                                const feature_view& x, const context& run);
MULTILABEL_ENGINE Index set_count_of(const label_set_table& table);
MULTILABEL_ENGINE Index label_count_of(const label_set_table& table);
MULTILABEL_ENGINE std::span<const int> labels_of_set(const label_set_table& table, Index set);

}  // namespace detail

/// Label sets as the classes of a multiclass model: the core of the label powerset, of pruned sets and of each member
/// of RAkEL.
template <multiclass_learner Learner>
class fitted_powerset {
 public:
  /// The most probable set, the first of those that tie. A label's score is the probability of the sets that have it.
  /// `x` are the features after the model's scaler.
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    const auto probabilities = [&](const feature_view& rows, const context& share) {
      return classifier_ ? classifier_->probabilities(rows, share) : Eigen::MatrixXd();
    };
    return detail::predict_label_sets(*table_, probabilities, x, run);
  }

  /// How many labels the sets are drawn from.
  [[nodiscard]] Index label_count() const { return detail::label_count_of(*table_); }
  /// The number of label sets, and so of classes.
  [[nodiscard]] Index set_count() const { return detail::set_count_of(*table_); }
  /// The labels of class `set`, increasing.
  [[nodiscard]] std::span<const int> label_set(Index set) const { return detail::labels_of_set(*table_, set); }
  /// The model that tells the sets apart, such as a `softmax_model`. There is none if there is only one set.
  [[nodiscard]] const std::optional<detail::multiclass_model_t<Learner>>& classifier() const { return classifier_; }

 private:
  friend detail::access;

  fitted_powerset(detail::opaque<detail::label_set_table> table,
                  std::optional<detail::multiclass_model_t<Learner>> model)
      : table_(std::move(table)), classifier_(std::move(model)) {
    detail::expect_consistent(classifier_.has_value() == (set_count() > 1), "label sets and their model do not match");
  }

  void show(detail::model_parts& to) const {
    if constexpr (requires { to.powerset(*table_, detail::access::data(*classifier_)); }) {
      if (classifier_) to.powerset(*table_, detail::access::data(*classifier_));
    }
  }

  [[nodiscard]] auto fields() const { return std::tie(table_, classifier_); }

  detail::opaque<detail::label_set_table> table_;
  std::optional<detail::multiclass_model_t<Learner>> classifier_;
};

namespace detail {

template <multiclass_learner Learner>
fitted_powerset<Learner> fit_powerset(const class_trainer<Learner>& trainer, const label_view& y, const context& run) {
  numbered_classes numbered = label_sets_as_classes(y);
  std::optional<multiclass_model_t<Learner>> classifier;
  if (set_count_of(*numbered.table) > 1) classifier.emplace(trainer.fit(numbered.classes, run));
  return access::make<fitted_powerset<Learner>>(std::move(numbered.table), std::move(classifier));
}

}  // namespace detail

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/methods/powerset_engine.hpp>
#endif
