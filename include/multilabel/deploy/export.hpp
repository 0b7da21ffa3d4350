#pragma once

#include <string>

#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/models/model_parts.hpp>

/// A model as text that needs no library; docs/deployment.md describes both forms. They cover binary relevance, the
/// chains and PCC-FS on logistic regressions, the rule learners, boosted trees and the forest, also behind built-in
/// transformers, in ensembles and blends, and with any decision rule. Any other model, and one that reads text, throws
/// `invalid_input`.
namespace multilabel {

/// Options of `export_c`.
struct export_c_options {
  /// What every name in the file starts with: a letter, then letters, digits and underscores.
  std::string name = "model";
};

namespace detail {

MULTILABEL_ENGINE std::string c_source_of(const model_ref& model, const signature& columns,
                                          const export_c_options& options);
MULTILABEL_ENGINE std::string json_of(const model_ref& model, const signature& columns);

}  // namespace detail

/// A C99 file that defines `void NAME_predict(const double *features, double *scores, int *labels)`. It allocates
/// nothing, and includes only <math.h>. Throws `invalid_option` for a name that C does not allow.
template <multilabel_model Model>
  requires detail::has_schemas<Model>
[[nodiscard]] std::string export_c(const Model& model, const export_c_options& options = {}) {
  return detail::c_source_of(detail::model_ref::of(model), {model.feature_schema(), model.label_schema()}, options);
}

/// A JSON document with all that the model's predictions depend on.
template <multilabel_model Model>
  requires detail::has_schemas<Model>
[[nodiscard]] std::string export_json(const Model& model) {
  return detail::json_of(detail::model_ref::of(model), {model.feature_schema(), model.label_schema()});
}

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/deploy/export_engine.hpp>
#endif
