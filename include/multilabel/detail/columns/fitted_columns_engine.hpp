#pragma once

#include <span>
#include <utility>

#include <multilabel/detail/columns/column_steps.hpp>
#include <multilabel/detail/views/conform.hpp>
#include <multilabel/detail/views/view_bytes.hpp>
#include <multilabel/transform/fitted_columns.hpp>

namespace multilabel {

MULTILABEL_ENGINE fitted_columns::fitted_columns(schema input, schema output,
                                                 detail::opaque<detail::column_steps> all_steps, bool counts_as_scaled)
    : input_(std::move(input)),
      output_(std::move(output)),
      steps_(std::move(all_steps)),
      counts_as_scaled_(counts_as_scaled) {
  steps_->text.expect_fit(input_);
  const schema others = input_.has_text() ? input_.select(detail::columns_where_text(input_, false)) : input_;
  detail::expect_consistent(
      !output_.has_text() && steps_->outputs(others.size() + steps_->text.size()) == output_.size(),
      "the width of transformed features");
  const auto* const encoder = steps_->find<detail::one_hot_step>();
  detail::expect_consistent(encoder == nullptr || (steps_->used.are_all() && encoder->fits(others)),
                            "the categories of an encoder");
}

MULTILABEL_ENGINE feature_view fitted_columns::apply(const feature_view& x, const context& run) const {
  const feature_view rows = detail::conform(x, input_, run);
  detail::feature_data data =
      input_.has_text() ? detail::rows_with_terms<>::of(steps_->text, rows, run) : detail::data_of(rows);
  if (steps_->steps.empty() && !counts_as_scaled_) {  // a `text_encoder`, which leaves the other cells as they are
    data.schema = output_;
    return detail::access::make<feature_view>(std::move(data));
  }
  const bool fills_missing = steps_->find<detail::affine_step>() != nullptr;
  if (data.may_have_missing && !fills_missing) detail::check_cells(data, data.schema, false);
  data = detail::column_steps::applied(std::move(data), steps_.shared(), output_);
  data.may_have_missing = false;
  data.is_scaled = data.is_scaled || counts_as_scaled_;
  return detail::access::make<feature_view>(std::move(data));
}

MULTILABEL_ENGINE Index fitted_columns::source(Index j) const {
  detail::check_positions({&j, 1}, output_.size(), "column");
  const auto* const encoder = steps_->find<detail::one_hot_step>();
  const Index place = encoder ? encoder->source(j) : steps_->used.original(j);
  if (!input_.has_text()) return place;
  const std::vector<Index> others = detail::columns_where_text(input_, false);
  return place < std::ssize(others) ? others[place] : steps_->text.describe(input_, place - std::ssize(others)).first;
}

MULTILABEL_ENGINE std::span<const double> fitted_columns::fills() const {
  const auto* const affine = steps_->find<detail::affine_step>();
  return affine ? affine->fill : std::span<const double>();
}

MULTILABEL_ENGINE std::span<const double> fitted_columns::shifts() const {
  const auto* const affine = steps_->find<detail::affine_step>();
  return affine ? affine->shift : std::span<const double>();
}

MULTILABEL_ENGINE std::span<const double> fitted_columns::scales() const {
  const auto* const affine = steps_->find<detail::affine_step>();
  return affine ? affine->scale : std::span<const double>();
}

MULTILABEL_ENGINE rank_points fitted_columns::ranks(Index j) const {
  detail::check_positions({&j, 1}, output_.size(), "column");
  const auto* const ranking = steps_->find<detail::curve_step>();
  if (ranking == nullptr || j >= std::ssize(ranking->curves)) return {};
  return {ranking->curves[j].from, ranking->curves[j].to};
}

MULTILABEL_ENGINE double fitted_columns::heap_bytes() const {
  return steps_.heap_bytes() + (steps_->steps.empty() ? 0 : detail::area(output_.size(), sizeof(double))) +
         (output_ == input_ ? 0 : detail::schema_bytes(output_));
}

namespace detail {

MULTILABEL_ENGINE fitted_columns unchanged(const schema& columns) {
  return access::make<fitted_columns>(columns, columns, opaque(column_steps{}), true);
}

MULTILABEL_ENGINE void codec<opaque<column_steps>>::write(writer& out, const opaque<column_steps>& steps) {
  detail::write(out, *steps);
}

MULTILABEL_ENGINE opaque<column_steps> codec<opaque<column_steps>>::read(reader& in) {
  return opaque(detail::read<column_steps>(in));
}

}  // namespace detail

}  // namespace multilabel
