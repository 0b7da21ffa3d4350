#pragma once

#include <span>
#include <string_view>
#include <tuple>
#include <utility>

#include <multilabel/core/context.hpp>
#include <multilabel/core/feature_view.hpp>
#include <multilabel/detail/archive/opaque.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/footprint.hpp>

namespace multilabel {

/// A function that is linear between the points (from[k], to[k]), and constant beyond them.
struct rank_points {
  /// Scaled values, increasing.
  std::span<const double> from = {};
  /// The rank share of each.
  std::span<const double> to = {};
};

namespace detail {

struct column_steps;

/// Its own codec, since the engines of other parts save these too, without knowing their type.
template <>
struct codec<opaque<column_steps>> {
  MULTILABEL_ENGINE static void write(writer& out, const opaque<column_steps>& steps);
  MULTILABEL_ENGINE static opaque<column_steps> read(reader& in);
};

}  // namespace detail

/// A fitted encoder or scaler. Its results are numeric and have no missing cell, unless it is a `text_encoder`.
///
/// It first puts the terms of any text after the other columns, and leaves their values as they are. It gives each
/// category of a feature with more than two a column of its own, as `output_schema()` names them. A method's own scaler
/// leaves out the empty columns of very wide, sparse features; the others keep their names. Column j then becomes
///
///     (x - shifts()[j]) * scales()[j]
///
/// where x is `fills()[j]` if the cell is missing. Rank scaling finally passes it through `ranks(j)`.
class fitted_columns {
 public:
  static constexpr std::string_view tag = "columns";

  /// A view that maps the rows of `x` as they are read: it stores only the terms of texts, and sparse rows stay sparse.
  [[nodiscard]] feature_view transform(const feature_view& x, const context& run = {}) const { return apply(x, run); }

  /// The features that it takes.
  [[nodiscard]] const schema& input_schema() const { return input_; }
  /// The features that it gives.
  [[nodiscard]] const schema& output_schema() const { return output_; }

  /// The place in `input_schema()` of the feature that output column `j` is made of.
  MULTILABEL_ENGINE [[nodiscard]] Index source(Index j) const;

  /// What stands for a missing cell, in each output column. Like `shifts` and `scales`, it is empty if the features
  /// came scaled, and are left as they are.
  MULTILABEL_ENGINE [[nodiscard]] std::span<const double> fills() const;
  /// What is subtracted from each output column.
  MULTILABEL_ENGINE [[nodiscard]] std::span<const double> shifts() const;
  /// What each output column is then multiplied by.
  MULTILABEL_ENGINE [[nodiscard]] std::span<const double> scales() const;
  /// The rank curve of output column `j`; without rank scaling it has no points.
  MULTILABEL_ENGINE [[nodiscard]] rank_points ranks(Index j) const;

 private:
  friend detail::access;

  MULTILABEL_ENGINE fitted_columns(schema input, schema output, detail::opaque<detail::column_steps> all_steps,
                                   bool counts_as_scaled);

  MULTILABEL_ENGINE [[nodiscard]] feature_view apply(const feature_view& x, const context& run) const;
  /// The bytes that it holds, with those that a view from `transform` keeps for the cells that are not stored.
  MULTILABEL_ENGINE [[nodiscard]] double heap_bytes() const;

  [[nodiscard]] auto fields() const { return std::tie(input_, output_, steps_, counts_as_scaled_); }
  [[nodiscard]] const detail::column_steps& steps() const { return *steps_; }

  schema input_;
  schema output_;
  detail::opaque<detail::column_steps> steps_;
  bool counts_as_scaled_;
};

namespace detail {

/// What leaves scaled features with these columns as they are.
MULTILABEL_ENGINE fitted_columns unchanged(const schema& columns);

/// The context for the rest of a fit, whose model will keep `fitted`.
template <class Fitted>
[[nodiscard]] context with_transformer(const context& run, const Fitted& fitted) {
  return reserve_for_model(run, footprint(fitted), "the scaling and selection of the features", "use fewer features");
}

/// For a model's constructor: `input` must take the model's `features` and give `width` columns.
inline void expect_input(const fitted_columns& input, const schema& features, Index width) {
  expect_consistent(input.input_schema() == features && input.output_schema().size() == width,
                    "the scaler does not fit the features");
}

}  // namespace detail
}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/columns/fitted_columns_engine.hpp>
#endif
