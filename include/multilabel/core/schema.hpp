#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/core/error.hpp>
#include <multilabel/core/index.hpp>
#include <multilabel/detail/base/access.hpp>
#include <multilabel/detail/base/engine.hpp>

namespace multilabel {

/// What the cells of a column are.
enum class column_kind : std::uint8_t {
  /// Numbers or categories.
  plain,
  /// Free text.
  text,
  /// The values of one term of a text, as `text_encoder` makes them. No scaler changes them.
  term
};

/// One feature or label. A nominal feature lists its categories, and its cells hold positions in that list.
struct column {
  /// No other column of the schema has it.
  std::string name = {};
  /// Empty for a numeric feature and for a label.
  std::vector<std::string> categories = {};
  /// What its cells are.
  column_kind kind = column_kind::plain;

  bool operator==(const column&) const = default;

 private:
  friend detail::access;

  /// The kinds are saved by the schema, and only if some column is not plain.
  [[nodiscard]] auto fields() const { return std::tie(name, categories); }
};

namespace detail {

template <class T>
struct codec;

/// What the cells of a training file meant, as the options of reading of the same names said. The features' schema
/// keeps it, and so a model does, for reading later files alike.
struct cell_meanings {
  std::vector<std::string> missing = {};
  std::string id = {};
  std::vector<std::string> date = {};
  std::uint8_t date_order = 0;
  std::string label_separator = {};
  std::vector<std::string> yes = {};
  std::vector<std::string> no = {};

  bool operator==(const cell_meanings&) const = default;

  [[nodiscard]] auto fields() const { return std::tie(missing, id, date, date_order, label_separator, yes, no); }
};

/// Throws unless the names differ, and the categories of each column do.
MULTILABEL_ENGINE void check_names(const std::vector<column>& columns);

/// Throws unless each of `chosen` is a position among `count` things called `what`.
inline void check_positions(std::span<const Index> chosen, Index count, std::string_view what) {
  for (const Index position : chosen) {
    if (position < 0 || position >= count) {
      fail<invalid_input>(what, " ", position, " is asked for, but there are ", count, ", counted from 0");
    }
  }
}

}  // namespace detail

/// The names and kinds of the columns of a view. Immutable, and cheap to copy.
class schema {
 public:
  schema() = default;

  /// `size` numeric columns without names of their own; they are shown as x0, x1, ...
  explicit schema(Index size) : schema(size, 'x') {}

  /// Named columns. Names must differ, and so must the categories of one column.
  explicit schema(std::vector<column> columns) : schema(std::move(columns), unchecked{}) {
    detail::check_names(*columns_);
  }

  /// The number of columns.
  [[nodiscard]] Index size() const { return size_; }
  /// False for a bare matrix, whose columns match by position.
  [[nodiscard]] bool has_names() const { return columns_ != nullptr; }
  /// The name of column `j`.
  [[nodiscard]] std::string name(Index j) const { return has_names() ? (*columns_)[j].name : detail::concat(stem_, j); }
  /// Whether column `j` has categories.
  [[nodiscard]] bool is_nominal(Index j) const { return !categories(j).empty(); }

  /// What the cells of column `j` are.
  [[nodiscard]] column_kind kind(Index j) const { return has_names() ? (*columns_)[j].kind : column_kind::plain; }
  /// Whether column `j` holds free text.
  [[nodiscard]] bool is_text(Index j) const { return kind(j) == column_kind::text; }
  /// Whether some column holds free text.
  [[nodiscard]] bool has_text() const { return has_text_; }
  /// A copy of column `j`.
  [[nodiscard]] column at(Index j) const { return has_names() ? (*columns_)[j] : column{.name = name(j)}; }

  /// The categories of column `j`; none unless it is nominal.
  [[nodiscard]] std::span<const std::string> categories(Index j) const {
    return has_names() ? std::span<const std::string>((*columns_)[j].categories) : std::span<const std::string>();
  }

  /// The name of each column.
  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> all(size_);
    for (Index j = 0; j < size_; ++j) all[j] = name(j);
    return all;
  }

  /// The chosen columns, in that order, under the names that they have here.
  [[nodiscard]] schema select(std::span<const Index> chosen) const { return selected(chosen); }

  friend bool operator==(const schema& a, const schema& b) {
    if (a.size_ != b.size_) return false;
    return a.columns_ == b.columns_ || (a.has_names() && b.has_names() && *a.columns_ == *b.columns_);
  }

 private:
  friend detail::access;
  friend detail::codec<schema>;
  struct unchecked {};

  schema(Index size, char stem) : size_(size), stem_(stem) {
    if (size < 0 || size > std::numeric_limits<int>::max()) {
      detail::fail<invalid_input>("a schema cannot have ", size, " columns; the limit is 2^31 - 1");
    }
  }

  schema(std::vector<column> columns, unchecked /*tag*/)
      : size_(std::ssize(columns)), columns_(std::make_shared<const std::vector<column>>(std::move(columns))) {
    for (Index j = 0; j < size_; ++j) has_text_ = has_text_ || is_text(j);
  }

  /// Null if nothing was said.
  [[nodiscard]] const detail::cell_meanings* data() const { return meanings_.get(); }

  [[nodiscard]] schema with(std::shared_ptr<const detail::cell_meanings> meanings) const {
    schema copy = *this;
    copy.meanings_ = std::move(meanings);
    return copy;
  }

  MULTILABEL_ENGINE [[nodiscard]] schema selected(std::span<const Index> chosen) const;

  Index size_ = 0;
  char stem_ = 'x';
  bool has_text_ = false;
  std::shared_ptr<const std::vector<column>> columns_;
  std::shared_ptr<const detail::cell_meanings> meanings_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/views/schema_engine.hpp>
#endif
