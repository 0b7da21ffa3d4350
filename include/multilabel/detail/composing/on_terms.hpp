#pragma once

#include <multilabel/compose/any_model.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/function_ref.hpp>

namespace multilabel::detail {

/// A learner that reads the cells of its features as they are, and so cannot take text, declares
///
///     static constexpr bool needs_terms = true;
///
/// `any_learner` then puts a `text_encoder` before it, as it does before a learner of the user's own.
template <class Learner>
concept needs_terms = requires { requires Learner::needs_terms; } || !has_schemas<model_t<Learner>>;

/// A pipeline of the words of `x` and the model that `fit` makes of them. It has no character grams, so that rules
/// stay readable.
MULTILABEL_ENGINE any_model fit_on_terms(function_ref<any_model(const feature_view&, const context&)> fit,
                                         const feature_view& x, const label_view& y, const context& run);

}  // namespace multilabel::detail

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/composing/on_terms_engine.hpp>
#endif
