#pragma once

#include <algorithm>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/core/schema.hpp>

namespace multilabel {

namespace detail {

/// A name that stands twice in `names`, or null.
MULTILABEL_ENGINE const std::string_view* find_repeated(std::vector<std::string_view>& names) {
  std::sort(names.begin(), names.end());
  const auto repeated = std::adjacent_find(names.begin(), names.end());
  return repeated == names.end() ? nullptr : &*repeated;
}

MULTILABEL_ENGINE void check_names(const std::vector<column>& columns) {
  std::vector<std::string_view> names;
  for (const column& each : columns) {
    if (each.kind != column_kind::plain && !each.categories.empty()) {
      fail<invalid_input>("column '", each.name, "' is made of text, and so can have no categories");
    }
    names.assign(each.categories.begin(), each.categories.end());
    if (const auto* repeated = find_repeated(names)) {
      fail<invalid_input>("column '", each.name, "' lists the category '", *repeated, "' twice");
    }
  }
  names.clear();
  for (const column& each : columns) names.emplace_back(each.name);
  if (const auto* repeated = find_repeated(names)) {
    fail<invalid_input>("two columns are named '", *repeated, "'; rename one");
  }
}

}  // namespace detail

MULTILABEL_ENGINE schema schema::selected(std::span<const Index> chosen) const {
  detail::check_positions(chosen, size_, "column");
  std::vector<column> kept;
  kept.reserve(chosen.size());
  for (const Index j : chosen) kept.push_back(at(j));
  const bool increasing = std::adjacent_find(chosen.begin(), chosen.end(), std::greater_equal<>{}) == chosen.end();
  return increasing ? schema(std::move(kept), unchecked{}) : schema(std::move(kept));
}

}  // namespace multilabel
