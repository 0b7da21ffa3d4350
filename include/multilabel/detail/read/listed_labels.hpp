#pragma once

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/detail/read/categories.hpp>
#include <multilabel/detail/read/cell_words.hpp>
#include <multilabel/detail/read/label_dictionary.hpp>
#include <multilabel/detail/read/list_cell.hpp>

namespace multilabel::detail {

/// Reads the column that lists each row's labels: by name, as the keys of a mapping, or as a row of 0 and 1.
template <class = void>
class listed_labels {
 public:
  listed_labels(const line_reader& lines, const read_request& request)
      : lines_(&lines),
        request_(&request),
        dictionary_(lines, request),
        words_(lines, request.options),
        separator_(request.options.label_separator == "space" ? " \t\n" : request.options.label_separator) {}

  [[nodiscard]] label_dictionary<>& dictionary() { return dictionary_; }

  /// Takes the column for rows of 0 and 1 if its first `cells` that are not missing are such rows of one length.
  [[gnu::cold]] void preview(std::span<const std::string_view> cells) {
    is_from_r_ = std::any_of(cells.begin(), cells.end(), [](std::string_view cell) { return cell.starts_with("c("); });
    std::size_t length = 0;
    bool are_numbers = true;  // such as the labels 10 and 11
    bool is_evident = false;
    for (const std::string_view cell : cells) {
      const std::vector<std::string> flags = flags_in(cell);
      if (flags.size() < 2 || (length != 0 && flags.size() != length)) return;
      length = flags.size();
      are_numbers = are_numbers && cell.size() == length && cell.front() == '1';
      is_evident = is_evident || are_no_names(flags);
    }
    const bool fits_training = request_->labels && std::cmp_equal(request_->labels->size(), length) && length > 0 &&
                               dictionary_.names().back() == concat(length - 1);
    if ((are_numbers || !is_evident) && !fits_training) return;
    if (request_->labels && !fits_training && length == 2) return;
    flag_count_ = length;
    for (std::size_t k = 0; k < length; ++k) dictionary_.number(concat(k), 0);
  }

  /// An empty cell is a row without labels.
  void read(std::string_view text, parsed_row& row) {
    const read_options& options = request_->options;
    if (is_listed_missing(text, options)) {
      row.unknown.push_back(row_details::all_labels);
    } else if (!text.empty() && is_missing_cell(text, options)) {
      dictionary_.add_doubtful(text, row);
    } else if (flag_count_ > 0 && !text.empty()) {
      read_flags(text, row);
    } else if (!is_from_r_ || !read_range(text, row)) {
      read_names(text, row);
    }
  }

  /// After the last row: warns where the separator is in doubt.
  [[gnu::cold]] void review() const {
    if (!request_->labels) review_spellings(dictionary_.names(), "labels", *lines_);
    words_.review();
    if (!separator_.empty()) return;
    if (met_.size() > 1) {
      lines_->warn_at(0, "the lists of labels are split at both ", shown(met_.substr(0, 1)), " and ",
                      shown(met_.substr(1, 1)), "; if one of them is part of a name, set ",
                      option_key{"label-separator"}, " to the other");
    } else if (!has_lists_ && !with_space_.empty()) {
      lines_->warn_at(0, "no row lists two labels, and ", shown(with_space_), " is read as one; if spaces or another ",
                      "character divide the labels, set ", option_key{"label-separator"}, " to space or to that");
    }
  }

 private:
  /// Within a printed list or mapping.
  [[nodiscard]] bool is_null(std::string_view word) const {
    return word == "None" || is_missing_cell(word, request_->options);
  }

  /// The words of [0, 1, 0], 0 1 0, 010, {t,f,NULL} or [1, -1]; none for anything else.
  [[nodiscard]] std::vector<std::string> flags_in(std::string_view text) const {
    std::vector<std::string> flags;
    if (text.find_first_not_of("01") == std::string_view::npos) {
      for (const char c : text) flags.emplace_back(1, c);
      return flags;
    }
    const list_cell<> cell(text, ";|, \t\n");
    for (const auto& [name, value, is_quoted] : cell.items()) {
      if (value || !(parse_label(name) || parse_number(name) == -1 || is_null(name))) return {};
      flags.push_back(is_null(name) ? "NA" : name);
    }
    return flags;
  }

  /// Words such as t, f and NA might name labels, but then no row would have one twice.
  [[nodiscard]] static bool are_no_names(std::span<const std::string> flags) {
    const auto is_plain = [](const std::string& word) {
      return is_digit(word[0]) || is_one_of(word, {"true", "false"});
    };
    return std::all_of(flags.begin(), flags.end(), is_plain) || name_index(flags).size() < std::ssize(flags);
  }

  void read_flags(std::string_view text, parsed_row& row) {
    const std::vector<std::string> flags = flags_in(text);
    if (flags.size() != flag_count_) {
      lines_->fail_at(row.line, "the labels are rows of ", flag_count_, " cells of 0 and 1, but this one is ",
                      shown(text));
    }
    for (std::size_t k = 0; k < flags.size(); ++k) {
      const std::string name = concat(k);
      note(name, words_(flags[k], name, row.line), row);
    }
  }

  void note(std::string_view name, std::optional<bool> applies, parsed_row& row) {
    if (applies == true) dictionary_.add(name, row);
    if (applies.has_value()) return;
    if (const int label = dictionary_.number(name, row.line); label >= 0) row.unknown.push_back(label);
  }

  /// R prints c(1L, 2L, 3L) as 1:3. False if `text` is no such range.
  bool read_range(std::string_view text, parsed_row& row) {
    const std::optional<Index> from = take_count(text);
    const std::optional<Index> to = from && consume(text, ":") ? take_count(text) : std::nullopt;
    if (!from || !to || !text.empty()) return false;
    const Index span = std::abs(*to - *from);
    lines_->check_limit(span, request_->options.max_labels, "labels", "max-labels");
    for (Index k = 0; k <= span; ++k) dictionary_.add(concat(std::min(*from, *to) + k), row);
    return true;
  }

  /// What a mapping says of a label by `value`.
  std::optional<bool> meaning_of(std::string_view value, Index line) {
    if (is_null(value)) return std::nullopt;
    if (const std::optional<bool> flag = parse_label(value)) return flag;
    const std::optional<double> number = parse_number(value.ends_with('L') ? value.substr(0, value.size() - 1) : value);
    if (!number && !std::exchange(has_warned_of_value_, true)) {
      lines_->warn_at(line, "a mapping has the value ", shown(value),
                      ", which is taken to say that its label applies, ", "as all do but 0 and false");
    }
    return number != 0;
  }

  void read_names(std::string_view text, parsed_row& row) {
    const list_cell<> cell(text, separator_);
    if (!cell.stray().empty()) meet_stray(cell.stray(), text, row.line);
    if (const auto flags = cell.items().size() > 2 ? flags_in(text) : std::vector<std::string>{};
        !flags.empty() && are_no_names(flags)) {
      lines_->fail_at(row.line, shown(text),
                      " seems to be a row of 0 and 1, but the column's other cells are not such ",
                      "rows of that length; make them so, or list the labels by name");
    }
    for (const char c : cell.separators_met()) {
      if (!is_blank(c) && met_.find(c) == std::string::npos) met_ += c;
    }
    has_lists_ = has_lists_ || cell.items().size() > 1;
    for (const auto& [name, value, is_quoted] : cell.items()) {
      if (!is_quoted && with_space_.empty() && name.find(' ') != std::string::npos) with_space_ = name;
      if (!value && !is_quoted && cell.is_enclosed() && cell.items().size() == 1 && is_null(name)) {
        dictionary_.add_doubtful(name, row);
      } else {
        note(name, value ? meaning_of(*value, row.line) : true, row);
      }
    }
  }

  /// Who names the separator may mean the rest as it stands, unless the cell starts as a printed list does.
  [[gnu::cold]] void meet_stray(std::string_view item, std::string_view text, Index line) {
    if (separator_.empty() || starts_with_any(text, "[{")) {
      lines_->fail_at(line, "the list ", shown(text), " has a stray bracket or quote, is nested or is cut short, at ",
                      shown(item), "; correct it, put that name in quotes, or for a plain list set ",
                      option_key{"label-separator"});
    }
    if (!std::exchange(has_warned_, true))
      lines_->warn_at(line, "the label ", shown(item), " has a stray bracket or quote");
  }

  const line_reader* lines_;
  const read_request* request_;
  label_dictionary<> dictionary_;
  label_words<> words_;
  std::string separator_;
  std::size_t flag_count_ = 0;
  std::string met_;  // the separators so far
  std::string with_space_;
  bool has_lists_ = false;
  bool is_from_r_ = false;
  bool has_warned_ = false;
  bool has_warned_of_value_ = false;
};

}  // namespace multilabel::detail
