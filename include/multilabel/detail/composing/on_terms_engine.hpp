#pragma once

#include <multilabel/compose/any_pipeline.hpp>
#include <multilabel/detail/composing/composed_model.hpp>
#include <multilabel/detail/composing/on_terms.hpp>
#include <multilabel/transform/text_encoder.hpp>

namespace multilabel::detail {

MULTILABEL_ENGINE any_model fit_on_terms(function_ref<any_model(const feature_view&, const context&)> fit,
                                         const feature_view& x, const label_view& y, const context& run) {
  const fitted_columns encoder = text_encoder({.character_grams = false}).fit(x, y, run);
  const feature_view terms = encoder.transform(x, run);
  const context inner =
      holding(with_transformer(run, encoder), data_of(terms).stored * sizeof(double), "the terms of the texts");
  return staged(x.schema(), any_stage(encoder), fit(terms, inner));
}

}  // namespace multilabel::detail
