#pragma once

#include <variant>
#include <vector>

#include <multilabel/detail/columns/column_steps.hpp>
#include <multilabel/detail/deploy/exported_part.hpp>

/// The steps of a transformer. Each is a part whose one member reads its results.
namespace multilabel::detail {

inline exported_part exported_selection(const std::vector<Index>& sources) {
  exported_part part{"select"};
  part.list("sources", sources);
  return part;
}

inline exported_part exported(const select_step& step) { return exported_selection(step.kept()); }

inline exported_part exported(const one_hot_step& step) {
  const auto [widths, widest_filled] = step.fields();
  std::vector<Index> sources;
  std::vector<int> categories;
  std::vector<int> keeps_missing;
  for (Index j = 0; const int width : widths) {
    for (int category = 0; category < width; ++category) {
      sources.push_back(j);
      categories.push_back(width == 1 ? -1 : category);
      keeps_missing.push_back(*widest_filled == 0 || width == 1 || width <= *widest_filled ? 1 : 0);
    }
    ++j;
  }
  exported_part part{"one-hot"};
  part.list("sources", sources);
  part.list("categories", categories);
  part.list("keeps_missing", keeps_missing);
  return part;
}

inline exported_part exported(const affine_step& step) {
  exported_part part{"scale"};
  part.list("fills", step.fill);
  part.list("shifts", step.shift);
  part.list("scales", step.scale);
  return part;
}

inline exported_part exported(const curve_step& step) {
  joined_lists<double> from;
  joined_lists<double> to;
  for (const curve& each : step.curves) {
    from.add(each.from);
    to.add(each.to);
  }
  exported_part part{"rank"};
  part.list("starts", from.starts);
  part.list("from", from.values);
  part.list("to", to.values);
  return part;
}

/// Appends a part for each step of `all`, which reads `width` columns.
inline void add_steps(std::vector<exported_part>& parts, const column_steps& all, Index width) {
  const auto add = [&](exported_part part, Index outputs) {
    width = outputs;
    part.size("columns", width);
    parts.push_back(std::move(part));
  };
  if (!all.used.are_all()) {
    std::vector<Index> sources(all.used.outputs(width));
    for (Index j = 0; j < std::ssize(sources); ++j) sources[j] = all.used.original(j);
    add(exported_selection(sources), std::ssize(sources));
  }
  for (const auto& step : all.steps) {
    std::visit([&](const auto& kind) { add(exported(kind), kind.outputs(width)); }, step);
  }
}

}  // namespace multilabel::detail
