#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <istream>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/core/index.hpp>
#include <multilabel/detail/base/access.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/options.hpp>

namespace multilabel {
namespace detail {

/// At most one of these is set.
struct label_source {
  std::optional<Index> count = {};
  std::string xml_file = {};
  std::vector<std::string> names = {};
};

MULTILABEL_ENGINE std::vector<std::string> split_at_commas(std::string_view text);
MULTILABEL_ENGINE label_source parse_label_source(std::string_view text);

}  // namespace detail

/// The names in a list such as `calm, "loud, fast"`: commas divide it, and a name may be quoted as in CSV.
template <class = void>
std::vector<std::string> split_names(std::string_view text) {
  return detail::split_at_commas(text);
}

/// Which columns of a file are labels: `6`, `-6`, `"songs.xml"`, `"calm,sad"` or `{"calm", "sad"}`.
class label_columns {
 public:
  /// Those that the file itself declares.
  label_columns() = default;
  /// The first `count` columns that are not ignored, or the last `-count`.
  label_columns(int count) : source_{.count = count} {}  // NOLINT(*-explicit-*): written as `.labels = 6`
  /// The columns with these names.
  label_columns(std::vector<std::string> names) : source_{.names = std::move(names)} {}  // NOLINT(*-explicit-*)
  /// The columns with these names.
  label_columns(std::initializer_list<std::string> names) : source_{.names = names} {}

  /// A count, the path of a Mulan file that ends in ".xml", or a list for `split_names`.
  template <std::convertible_to<std::string_view> Text>
  label_columns(const Text& text) : source_(detail::parse_label_source(text)) {}  // NOLINT(*-explicit-*)

  /// Whether it leaves the choice to the file.
  [[nodiscard]] bool empty() const { return !source_.count && source_.xml_file.empty() && source_.names.empty(); }

 private:
  friend detail::access;
  [[nodiscard]] const detail::label_source& source() const { return source_; }

  detail::label_source source_;
};

/// The kind of a data file. `csv` stands for any delimited text, and `libsvm` includes the Extreme Classification
/// variant.
enum class file_format : std::uint8_t { detect, arff, csv, libsvm, fasttext, jsonl };
/// The encoding of a data file. `detect` goes by a byte order mark, else takes UTF-8 where that is valid and
/// Windows-1252 where not.
enum class text_encoding : std::uint8_t { detect, utf8, utf16le, utf16be, windows1252 };
/// What stands between the cells of a row. `detect` takes the one that splits the first rows most evenly.
enum class field_delimiter : std::uint8_t { detect, comma, semicolon, tab, bar };
/// What stands before the decimals of a number. `detect` takes the mark under which most cells are numbers.
enum class decimal_mark : std::uint8_t { detect, point, comma };

/// How 01/02/2024 is read. `detect` goes by the dates that can be read one way only, and refuses if there are none.
enum class date_order : std::uint8_t { detect, dmy, mdy };

/// Under `standard` a cell of a CSV file may be quoted. Under `none` a quote is an ordinary character.
enum class quote_rule : std::uint8_t { standard, none };

/// How to read a data file. Messages name an option by its key: the field's name with hyphens.
/// A model keeps `missing`, `id`, `date`, `date_order`, `label_separator`, `yes`, `no` and `text` in its feature
/// schema.
struct read_options {
  /// Which columns are labels; by default those that the file declares.
  label_columns labels = {};
  /// The one column that lists each row's labels, with `;`, `|` or `,` between them, or as a program prints a list.
  std::string label_list = {};
  /// Columns to leave out.
  std::vector<std::string> ignore = {};
  /// Columns whose cells are categories, whatever they look like.
  std::vector<std::string> nominal = {};
  /// Words for a missing cell, besides, in CSV, the empty one, `?`, `NA`, `N/A`, `#N/A`, `NaN` and `NULL`.
  std::vector<std::string> missing = {};
  /// Leave out the rows in which a label is unknown, and count them in a warning.
  bool drop_unknown = false;
  /// Count every row once, whatever its weight.
  bool ignore_weights = false;
  /// The kind of file.
  multilabel::file_format file_format = multilabel::file_format::detect;
  /// How the file's text is encoded.
  text_encoding encoding = text_encoding::detect;
  /// CSV: what stands between the cells of a row.
  field_delimiter delimiter = field_delimiter::detect;
  /// CSV: whether numbers have a decimal point or a decimal comma.
  decimal_mark decimal = decimal_mark::detect;
  /// CSV: the line that names the columns, from 1; 0 if there is none.
  std::optional<Index> header_line = {};
  /// LIBSVM: the index of the first feature. Unless given it is 1, or 0 under a line of three counts.
  std::optional<int> index_base = {};
  /// The most columns of a file, and so the highest feature index. This limit and the next two are from 1 to 2^31 - 2;
  /// past one, `budget_exceeded` is thrown.
  Index max_columns = 10'000'000;
  /// The most labels of a file.
  Index max_labels = 10'000'000;
  /// The most bytes in a line, or in a CSV row that spans lines.
  Index max_line_bytes = Index{1} << 28;
  /// The column that names each row. Like the next three, it is no feature.
  std::string id = {};
  /// The column whose equal cells make a group, which folds keep whole.
  std::string group = {};
  /// The column of dates or numbers by which folds test on later rows than they train on.
  std::string time = {};
  /// The column that says how many times each row counts.
  std::string weight = {};
  /// Columns of dates. Each becomes three features: a trend in years, the month and the weekday.
  std::vector<std::string> date = {};
  /// Whether the day or the month comes first, in a date that does not start with its year.
  multilabel::date_order date_order = multilabel::date_order::detect;
  /// The one character between listed labels, or "space".
  std::string label_separator = {};
  /// The words for a label that applies. If only this list or only `no` is given, any other cell means the opposite, a
  /// blank too, unless `missing` has it.
  std::vector<std::string> yes = {};
  /// The words for a label that does not apply.
  std::vector<std::string> no = {};
  /// Another table that has the labels. Its rows match by `id`, or else by position.
  std::string label_file = {};
  /// CSV: whether a cell may be quoted.
  quote_rule quotes = quote_rule::standard;
  /// CSV: further header rows below the names.
  Index skip_rows = 0;
  /// If set, the bytes of each data file pass through the stream that this makes of them, such as a decompressor.
  std::function<std::unique_ptr<std::istream>(std::istream& bytes)> unpack = {};
  /// Columns of free text. The words of a fastText file are one without being named.
  std::vector<std::string> text = {};
  /// Columns whose cells are also handed on as they are written, whatever else they are used for.
  std::vector<std::string> keep = {};
  /// Whether a table may have labels alone, as one that predictions are measured against.
  bool may_lack_features = false;

  /// Lists the numbers and choices. The fields that hold free text are not listed.
  friend void list_options(auto& list, read_options& options) {
    constexpr detail::number_range limit = detail::between(1, std::numeric_limits<int>::max() - 1);
    list("drop-unknown", options.drop_unknown, detail::yes_or_no, "leave out rows in which a label is unknown");
    list("ignore-weights", options.ignore_weights, detail::yes_or_no, "count every row once, whatever its weight");
    list("file-format", options.file_format, detail::one_of("detect", "arff", "csv", "libsvm", "fasttext", "jsonl"),
         "the kind of file");
    list("encoding", options.encoding, detail::one_of("detect", "utf-8", "utf-16le", "utf-16be", "windows-1252"),
         "the encoding of the text");
    list("delimiter", options.delimiter, detail::one_of("detect", "comma", "semicolon", "tab", "bar"),
         "what stands between the cells of a CSV row");
    list("decimal", options.decimal, detail::one_of("detect", "point", "comma"), "the decimal mark in a CSV file");
    list("header-line", options.header_line, detail::at_least(0).or_word("detect"),
         "the line that names the columns of a CSV file; 0 for none");
    list("index-base", options.index_base, detail::between(0, 1).or_word("detect"),
         "the index of the first feature in a LIBSVM file");
    list("max-columns", options.max_columns, limit, "the most columns, and the highest feature index");
    list("max-labels", options.max_labels, limit, "the most labels");
    list("max-line-bytes", options.max_line_bytes, limit, "the most bytes in a line");
    list("date-order", options.date_order, detail::one_of("detect", "dmy", "mdy"),
         "whether 01/02/2024 starts with the day");
    list("quotes", options.quotes, detail::one_of("standard", "none"), "whether a cell of a CSV file may be quoted");
    list("skip-rows", options.skip_rows, detail::at_least(0), "further header rows below the names");
  }
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/read/read_options_engine.hpp>
#endif
