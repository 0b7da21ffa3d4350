#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include <multilabel/detail/archive/object_codecs.hpp>
#include <multilabel/detail/columns/one_hot.hpp>
#include <multilabel/detail/columns/select_step.hpp>
#include <multilabel/detail/columns/used_columns.hpp>
#include <multilabel/detail/kernels/simd.hpp>
#include <multilabel/detail/text/text_step.hpp>
#include <multilabel/detail/views/row_source.hpp>

/// The row maps of which all built-in transformers are made. `outputs(inputs)` is the number of columns that a step
/// makes of `inputs`; it throws if a loaded step does not fit them.
namespace multilabel::detail {

/// (x - shift) scale, with `fill` in the place of a missing x.
struct affine_step {
  std::vector<double> fill;
  std::vector<double> shift;
  std::vector<double> scale;

  [[nodiscard]] Index outputs(Index inputs) const {
    expect_consistent(inputs == std::ssize(fill) && inputs == std::ssize(shift) && inputs == std::ssize(scale),
                      "the width of a scaler");
    return inputs;
  }

  feature_row apply(const feature_row& row, row_buffer& buffer) const {
    double* const out = buffer.values(row.size());
    const auto map = [out, in = row.values.data(), fills = fill.data(), shifts = shift.data(),
                      scales = scale.data()]<class V>(Index k, Index j, V) {
      store(out + k,
            (filled(load_as<V>(in + k), load_as<V>(fills + j)) - load_as<V>(shifts + j)) * load_as<V>(scales + j));
    };
    if (row.is_dense()) {
      simd::fastest().for_each<double>(row.size(), [=](Index j, auto kind) { map(j, j, kind); });
    } else {
      const int* const columns = row.columns;
      for (Index k = 0, size = row.size(); k < size; ++k) map(k, columns[k], 0.0);
    }
    return {{out, row.values.size()}, row.columns};
  }

  [[nodiscard]] auto fields() const { return std::tie(fill, shift, scale); }
};

/// A piecewise linear function through the points (`from`, `to`), constant beyond them.
struct curve {
  std::vector<double> from;
  std::vector<double> to;

  double operator()(double value) const {
    if (!(value > from.front())) return to.front();
    if (value >= from.back()) return to.back();
    // A search without branches: from[below] <= value < from[below + size].
    std::size_t below = 0;
    for (std::size_t size = from.size() - 1; size > 1; size -= size / 2) {
      below += from[below + size / 2] <= value ? size / 2 : 0;
    }
    return to[below] + (value - from[below]) / (from[below + 1] - from[below]) * (to[below + 1] - to[below]);
  }

  [[nodiscard]] auto fields() const { return std::tie(from, to); }
};

/// Each column through its own curve.
struct curve_step {
  std::vector<curve> curves;

  [[nodiscard]] Index outputs(Index inputs) const {
    expect_consistent(inputs == std::ssize(curves), "the width of a scaler");
    for (const curve& each : curves) {
      expect_consistent(!each.from.empty() && each.from.size() == each.to.size(), "the points of a scaler's curve");
    }
    return inputs;
  }

  feature_row apply(const feature_row& row, row_buffer& buffer) const {
    double* const values = buffer.values(row.size());
    double* end = values;
    row.for_each([&](Index j, double value) { *end++ = curves[j](value); });
    return {{values, end}, row.columns};
  }

  [[nodiscard]] auto fields() const { return std::tie(curves); }
};

/// Steps one after another. A model file names a step by its place in the variant, so new kinds go at the end.
struct column_steps {
  std::vector<std::variant<one_hot_step, affine_step, curve_step, select_step>> steps = {};
  /// The columns that the first step reads.
  used_columns used = {};
  /// Comes before all else, and is no row map: `outputs` and `applied` start from its results.
  text_columns<> text = {};

  [[nodiscard]] Index outputs(Index inputs) const {
    inputs = used.outputs(inputs);
    for (std::size_t k = 1; k < steps.size(); ++k) {
      expect_consistent(!std::holds_alternative<one_hot_step>(steps[k]), "the place of an encoder");
    }
    for (const auto& step : steps) inputs = std::visit([&](const auto& kind) { return kind.outputs(inputs); }, step);
    return inputs;
  }

  /// `x` through all the steps, whose results `columns` describes.
  template <class = void>
  static feature_data applied(feature_data x, const std::shared_ptr<const column_steps>& all, const schema& columns) {
    if (!all->used.are_all()) {
      const schema used(all->used.outputs(x.schema.size()));
      x = mapped(std::move(x), std::shared_ptr<const used_columns>(all, &all->used), used);
    }
    if (const auto* const encoder = all->find<one_hot_step>()) {
      const schema encoded(encoder->outputs(x.schema.size()));
      x = one_hot_step::encoded(std::move(x), {all, encoder}, encoded);
    }
    if (!all->steps.empty()) x = mapped(std::move(x), all, columns);
    x.schema = columns;
    return x;
  }

  /// The steps after the encoder, which is a layer of its own since it may make dense rows sparse.
  feature_row apply(feature_row row, row_buffer& buffer) const {
    const auto apply_step = [&]<class Step>(const Step& step) {
      if constexpr (row_map<Step>) row = step.apply(row, buffer);
    };
    for (const auto& step : steps) std::visit(apply_step, step);
    return row;
  }

  /// The step of that kind, or null.
  template <class Step>
  [[nodiscard]] const Step* find() const {
    for (const auto& step : steps) {
      if (const Step* const found = std::get_if<Step>(&step)) return found;
    }
    return nullptr;
  }

  [[nodiscard]] auto fields() const { return std::tuple_cat(std::tie(steps), since<2>(used), since<4>(text)); }
};

}  // namespace multilabel::detail
