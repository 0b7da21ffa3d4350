#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <multilabel/core/schema.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/io/read_options.hpp>

/// What a model expects of a file.
namespace multilabel {

/// What the cells of a column of a file are.
enum class input_kind : std::uint8_t { number, category, text, date };

/// A column of the file from which some features were read.
struct input_column {
  /// As the file's header has it.
  std::string name = {};
  /// What its cells are.
  input_kind kind = input_kind::number;
  /// The position of the first feature that it gave.
  Index first = 0;
  /// How many it gave: three if it is a date, and else one.
  Index features = 1;
};

namespace detail {

MULTILABEL_ENGINE std::vector<input_column> list_input_columns(const schema& features);
MULTILABEL_ENGINE read_options recall_options(const schema& features);

}  // namespace detail

/// The columns behind the features of a data set or a model, in their order.
template <class = void>
std::vector<input_column> input_columns(const schema& features) {
  return detail::list_input_columns(features);
}

/// The options of reading that those features remember, such as `id` and `missing`.
template <class = void>
read_options remembered_options(const schema& features) {
  return detail::recall_options(features);
}

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/read/input_columns_engine.hpp>
#endif
