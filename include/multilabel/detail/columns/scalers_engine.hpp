#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <multilabel/detail/base/name_index.hpp>
#include <multilabel/detail/columns/column_means.hpp>
#include <multilabel/detail/columns/column_summary.hpp>
#include <multilabel/detail/columns/far_values.hpp>
#include <multilabel/detail/columns/rank_curves.hpp>
#include <multilabel/transform/scalers.hpp>

namespace multilabel::detail {

/// Adds the step, if one is needed, that turns `input` into the numeric columns that it returns.
MULTILABEL_ENGINE schema add_encoding(const schema& input, column_steps& steps) {
  if (!has_nominal(input)) return input;
  const std::vector<std::string> names = input.names();
  name_index taken(names);
  std::vector<column> encoded;
  std::vector<int> widths(input.size(), 1);
  for (Index j = 0; j < input.size(); ++j) {
    if (input.categories(j).size() <= 2) {
      encoded.push_back({.name = names[j], .kind = input.kind(j)});
      continue;
    }
    widths[j] = static_cast<int>(input.categories(j).size());
    for (const std::string& category : input.categories(j)) {
      std::string name = concat(names[j], '=', category);
      while (taken.find(name) != name_index::absent) name += '\'';
      taken.add(name);
      encoded.push_back({std::move(name)});
    }
  }
  // Filling each of very many columns with its mean would make every row with a missing category dense.
  constexpr int most_filled = 100;
  const bool has_wide = *std::max_element(widths.begin(), widths.end()) > most_filled;
  if (encoded.size() > names.size())
    steps.steps.emplace_back(one_hot_step(std::move(widths), has_wide ? most_filled : 0));
  return schema(std::move(encoded));
}

/// Makes the steps pass on the values of terms, whose rows have length 1 already.
MULTILABEL_ENGINE void spare_terms(const schema& output, affine_step& affine, curve_step& ranks) {
  for (Index j = 0; output.has_names() && j < output.size(); ++j) {
    if (output.kind(j) != column_kind::term) continue;
    affine.shift[j] = 0;
    affine.scale[j] = 1;
    if (!ranks.curves.empty()) ranks.curves[j] = {{0, 1}, {0, 1}};
  }
}

/// `x` with terms for its texts, whose vocabularies `steps` gets.
MULTILABEL_ENGINE feature_view add_terms(const feature_view& x, column_steps& steps, const context& run) {
  std::vector<float_rows> unused;
  steps.text = text_columns<>(x, true, unused, run);
  unused.clear();
  feature_data data = rows_with_terms<>::of(steps.text, x, run);
  data.schema = schema_with_terms(steps.text, x.schema(), run);
  return access::make<feature_view>(std::move(data));
}

/// `fit_columns` on the `used` columns of `x`. With `ranks_filled_cells`, a missing cell counts in the ranks as the
/// mean that fills it.
MULTILABEL_ENGINE fitted_columns fit_steps(const feature_view& x, used_columns used, scaling kind,
                                           bool counts_as_scaled, const context& run, std::span<const double> weights,
                                           bool ranks_filled_cells = false) {
  if (x.rows() == 0) fail<invalid_input>("fit: there are no rows to learn from");
  if (!weights.empty() && std::ssize(weights) != x.rows()) {
    fail<invalid_input>("fit: the features have ", x.rows(), " rows but the labels have ", weights.size());
  }
  feature_view encoded = used.view(x);
  column_steps steps{.used = std::move(used)};
  if (x.schema().has_text()) encoded = add_terms(x, steps, run);
  const schema output = add_encoding(encoded.schema(), steps);
  if (const auto* const encoder = steps.find<one_hot_step>()) {
    encoded = access::make<feature_view>(
        one_hot_step::encoded(data_of(encoded), std::make_shared<const one_hot_step>(*encoder), output));
  }
  column_summary summary = summarise(encoded, run);
  if (!weights.empty()) {
    summary.mean = column_means(encoded, weights);
    // Rounding must not move the mean of a constant column.
    for (Index j = 0; j < output.size(); ++j)
      summary.mean[j] = std::clamp(summary.mean[j], summary.low[j], summary.high[j]);
  }
  affine_step affine{summary.mean, std::vector<double>(output.size(), 0), std::vector<double>(output.size(), 1)};
  if (kind == scaling::min_max || kind == scaling::standard) {
    warn_of_far_values(encoded, summary, run);
    affine.shift = kind == scaling::min_max ? summary.low : summary.mean;
    if (kind == scaling::standard) affine.scale = column_variances(encoded, weights, summary.mean);
    for (Index j = 0; j < output.size(); ++j) {
      const double unit = kind == scaling::min_max ? summary.high[j] - summary.low[j] : std::sqrt(affine.scale[j]);
      affine.scale[j] = std::isnormal(unit) ? 1 / unit : 0;
    }
  }
  curve_step ranks;
  if (kind == scaling::rank)
    ranks = rank_curves(encoded, weights, run, ranks_filled_cells ? summary.mean : std::span<const double>());
  spare_terms(output, affine, ranks);
  steps.steps.emplace_back(std::move(affine));
  if (kind == scaling::rank) steps.steps.emplace_back(std::move(ranks));
  return access::make<fitted_columns>(x.schema(), output, opaque(std::move(steps)), counts_as_scaled);
}

MULTILABEL_ENGINE fitted_columns fit_columns(const feature_view& x, scaling kind, bool counts_as_scaled,
                                             const context& run, std::span<const double> weights) {
  return fit_steps(x, {}, kind, counts_as_scaled, run, weights);
}

MULTILABEL_ENGINE fitted_columns fit_used_columns(const feature_view& x, scaling kind, const context& run,
                                                  std::span<const double> weights) {
  return fit_steps(x, used_columns::of(x), kind, true, run, weights, true);
}

MULTILABEL_ENGINE fitted_columns fit_input(const feature_view& x, scaling kind, const context& run,
                                           std::span<const double> weights) {
  const feature_data& data = data_of(x);
  used_columns used = used_columns::of(x);
  if (data.is_scaled && used.are_all() && !data.may_have_missing && !has_nominal(x.schema()) && !x.schema().has_text())
    return unchanged(x.schema());
  return fit_steps(x, std::move(used), data.is_scaled ? scaling::none : kind, true, run, weights);
}

}  // namespace multilabel::detail
