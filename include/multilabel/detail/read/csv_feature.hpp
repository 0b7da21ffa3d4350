#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/detail/base/parse_number.hpp>
#include <multilabel/detail/read/categories.hpp>
#include <multilabel/detail/read/cell_words.hpp>
#include <multilabel/detail/read/csv_numbers.hpp>
#include <multilabel/detail/read/dates.hpp>

namespace multilabel::detail {

/// What the features of one CSV file share.
struct csv_context {
  const line_reader* lines;
  const read_options* options;
  csv_numbers numbers;
  date_reader<> dates;
};

/// One feature of a CSV file. It is numeric or nominal as the training data, the options or most of its cells say, and
/// refuses a mixture that would hide a slip.
template <class = void>
class csv_feature {
 public:
  /// A feature of the training data.
  csv_feature(std::string name, std::span<const std::string> categories)
      : name_(std::move(name)),
        kind_(categories.empty() ? kind::numeric : kind::nominal),
        origin_(origin::training),
        coder_(categories) {}

  /// A feature of the file's own, with its `first_cells` that are not missing.
  csv_feature(std::string name, bool is_declared_nominal, std::span<const std::string_view> first_cells)
      : name_(std::move(name)),
        kind_(is_declared_nominal ? kind::nominal : kind_of(first_cells)),
        origin_(is_declared_nominal ? origin::option : origin::cells),
        numeric_doubt_(kind_ == kind::numeric ? doubt_about(first_cells) : "") {}

  /// A column of dates, whose values are days since 1970.
  explicit csv_feature(std::string name) : name_(std::move(name)), kind_(kind::date), origin_(origin::training) {}

  /// A column of free text, whose cells the parser hands on itself.
  static csv_feature of_text(std::string name) {
    csv_feature feature(std::move(name));
    feature.kind_ = kind::text;
    return feature;
  }

  void report_unseen(const line_reader& lines, bool is_at_end) { coder_.report_unseen(name_, lines, is_at_end); }

  [[nodiscard]] bool is_numeric() const { return kind_ == kind::numeric; }
  [[nodiscard]] bool is_text() const { return kind_ == kind::text; }

  [[nodiscard]] column describe() const {
    return {name_, coder_.categories().names(), is_text() ? column_kind::text : column_kind::plain};
  }

  double value(std::string_view text, Index line, csv_context& file) {
    has_rows_ = true;
    if (is_missing(text, *file.options)) return missing_cell;
    if (kind_ == kind::date) return file.dates.days(text, name_, line);
    if (kind_ == kind::undecided) kind_ = is_spelled_number(text) ? kind::numeric : kind::nominal;
    if (kind_ == kind::nominal) return category(text, line, file);
    if (const std::optional<double> number = file.numbers.read(text, line, *file.lines)) return *number;
    if (is_spelled_number(text)) {
      file.lines->fail_at(line, "the column ", shown(name_), " has ", shown(text),
                          ", but the file's decimal mark is taken to be a ", file.numbers.mark_name(),
                          "; correct the cell, or set ", option_key{"decimal"});
    }
    refuse_word(text, line, *file.lines);
  }

  /// After the last row: refuses numbers with words among them, and warns of a column that is unlikely to be a feature.
  [[gnu::cold]] void review(const line_reader& lines) const {
    if (origin_ != origin::cells) return;
    if (!numeric_doubt_.empty()) {
      lines.warn_at(0, "the column ", shown(name_), " seems to hold ", numeric_doubt_,
                    ", which are read as quantities; name it in ",
                    option_key{numeric_doubt_ == "dates" ? "date" : "id"}, ", or in ", option_key{"ignore"},
                    " to drop it");
    }
    if (kind_ == kind::undecided && has_rows_)
      lines.warn_at(0, "the column ", shown(name_), " has no values; name it in ", option_key{"ignore"}, " to drop it");
    if (kind_ != kind::nominal) return;
    const std::vector<std::string>& categories = coder_.categories().names();
    const auto numbers = static_cast<std::size_t>(std::count(is_number_.begin(), is_number_.end(), true));
    if (2 * number_cells_ >= cells_ || 2 * numbers > categories.size())
      refuse_word(first_word_, first_word_line_, lines);
    review_categories(name_, categories, cells_, lines);
    review_spellings(categories, concat("categories of the column ", shown(name_)), lines);
  }

 private:
  enum class kind : std::uint8_t { undecided, numeric, nominal, date, text };
  enum class origin : std::uint8_t { cells, option, training };

  static kind kind_of(std::span<const std::string_view> cells) {
    if (cells.empty()) return kind::undecided;
    Index numbers = 0;
    Index quantities = 0;
    for (const std::string_view cell : cells) {
      if (is_spelled_number(cell)) {
        ++numbers;
      } else if (looks_like_quantity(cell)) {
        ++quantities;
      }
    }
    return numbers > 0 && 2 * (numbers + quantities) >= std::ssize(cells) ? kind::numeric : kind::nominal;
  }

  /// NA is a category where the options declare the column nominal, or the training data have it as one.
  [[nodiscard]] bool is_missing(std::string_view text, const read_options& options) const {
    if (origin_ == origin::option) return text.empty() || text == "?" || is_listed_missing(text, options);
    return is_missing_cell(text, options) && coder_.categories().find(text) == name_index::absent;
  }

  /// What whole numbers seem to be, if they are not quantities.
  [[nodiscard, gnu::cold]] std::string_view doubt_about(std::span<const std::string_view> cells) const {
    constexpr Index fewest_in_a_run = 8;
    if (name_.starts_with("Unnamed: 0")) return "the row numbers that pandas saves";
    const bool is_called_id = is_one_of(name_, {"id", "index", "key", "column 1"}) || has_suffix(name_, "_id") ||
                              has_suffix(name_, " id") || name_.ends_with("ID") || name_.ends_with("Id");
    bool counts_up = std::ssize(cells) >= fewest_in_a_run;
    bool are_dates = true;
    name_index distinct;
    std::optional<Index> previous;
    for (const std::string_view cell : cells) {
      const std::optional<Index> value = parse_integer(cell);
      if (!value) return {};
      counts_up = counts_up && (!previous || *value == *previous + 1);
      are_dates =
          are_dates && *value > 1900'00'00 && *value < 2100'00'00 && *value % 1'00'00 <= 12'31 && *value % 100 <= 31;
      if (is_called_id) distinct.add(cell);
      previous = value;
    }
    if (are_dates || same_word(name_, "date") || has_suffix(name_, "_date") || has_suffix(name_, " date"))
      return "dates";
    return counts_up || (cells.size() > 2 && distinct.size() == std::ssize(cells)) ? "identifiers" : "";
  }

  double category(std::string_view text, Index line, const csv_context& file) {
    const double code = coder_.code(text, *file.lines);
    if (origin_ != origin::cells) return code;
    const auto position = static_cast<std::size_t>(code);
    if (position == is_number_.size()) is_number_.push_back(is_spelled_number(text));
    ++cells_;
    if (is_number_[position]) {
      ++number_cells_;
    } else if (first_word_line_ == 0) {
      first_word_ = text;
      first_word_line_ = line;
    }
    return code;
  }

  [[noreturn]] void refuse_word(std::string_view word, Index line, const line_reader& lines) const {
    lines.fail_at(line, "the column ", shown(name_), " holds numbers, but this cell is ", shown(word),
                  "; correct it, or add it to ", option_key{"missing"},
                  origin_ == origin::training
                      ? keyed()
                      : keyed(", or name the column in ", option_key{"nominal"}, " or ", option_key{"ignore"}),
                  line <= 4 ? keyed(". If the row is part of the header, set ", option_key{"skip-rows"}) : keyed());
  }

  std::string name_;
  kind kind_;
  origin origin_;
  std::string_view numeric_doubt_;
  category_coder coder_;
  std::vector<bool> is_number_;  // per category
  Index cells_ = 0;
  Index number_cells_ = 0;
  std::string first_word_;
  Index first_word_line_ = 0;
  bool has_rows_ = false;
};

}  // namespace multilabel::detail
