#pragma once

#include <utility>
#include <vector>

#include <multilabel/detail/columns/column_steps.hpp>
#include <multilabel/transform/text_encoder.hpp>

namespace multilabel::detail {

MULTILABEL_ENGINE fitted_columns fit_terms(const feature_view& x, const text_encoder_options& options,
                                           const context& run) {
  if (x.rows() == 0) fail<invalid_input>("fit: there are no rows to learn from");
  std::vector<float_rows> unused;
  column_steps steps{.text = text_columns<>(x, options.character_grams, unused, run)};
  const schema output = steps.text.empty() ? x.schema() : schema_with_terms(steps.text, x.schema(), run);
  return access::make<fitted_columns>(x.schema(), output, opaque(std::move(steps)), false);
}

}  // namespace multilabel::detail
