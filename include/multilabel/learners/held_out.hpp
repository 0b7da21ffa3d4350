#pragma once

#include <concepts>

#include <Eigen/Core>

#include <multilabel/core/concepts.hpp>

namespace multilabel {

/// A binary learner that spares a chain its inner folds. It declares `static constexpr bool gives_held_out = true`,
/// and `held_out_probabilities(x, y)` gives each row a probability that was learned without that row's target: a
/// leave-one-out or out-of-bag score. A learner that accepts sparse features overloads this function too.
template <class Learner>
concept held_out_learner =
    binary_learner<Learner> && requires { requires Learner::gives_held_out; } &&
    requires(const Learner& learner, const Eigen::Ref<const detail::matrix<detail::scalar_t<Learner>>>& x,
             const detail::vector<detail::scalar_t<Learner>>& y) {
      { learner.held_out_probabilities(x, y) } -> std::convertible_to<detail::vector<detail::scalar_t<Learner>>>;
    };

}  // namespace multilabel
