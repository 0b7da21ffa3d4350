#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <multilabel/detail/base/name_index.hpp>
#include <multilabel/detail/base/parse_number.hpp>
#include <multilabel/detail/base/unicode.hpp>
#include <multilabel/detail/read/line_reader.hpp>
#include <multilabel/detail/read/row_parser.hpp>
#include <multilabel/detail/views/category_index.hpp>

namespace multilabel::detail {

/// Turns the cells of a nominal feature into the positions of their categories.
class category_coder {
 public:
  /// Learns the categories from the cells.
  category_coder() = default;
  /// Keeps to the categories of the training data.
  explicit category_coder(std::span<const std::string> known) : categories_(known), is_closed_(true) {}

  [[nodiscard]] const category_index& categories() const { return categories_; }

  /// The position of `text`. A category that the training data lack is missing.
  double code(std::string_view text, const line_reader& lines) {
    if (const int found = categories_.find(text); found != name_index::absent) return found;
    if (!is_closed_) {
      lines.keep(1, name_index::bytes_per_name + 2 * text.size());
      return categories_.add(text);
    }
    if (unseen_cells_++ == 0) first_unseen_line_ = lines.number();
    if (unseen_.size() < most_counted) unseen_.add(text.substr(0, longest_counted));
    return missing_cell;
  }

  /// Warns of the unseen categories: after the first batch that has some, and with their whole count at the end.
  [[gnu::cold]] void report_unseen(std::string_view column, const line_reader& lines, bool is_at_end) {
    if (unseen_cells_ == reported_cells_ || (reported_cells_ > 0 && !is_at_end)) return;
    reported_cells_ = unseen_cells_;
    lines.warn_at(first_unseen_line_, "the column ", shown(column), " has ",
                  unseen_.size() == most_counted ? "at least " : "", unseen_count(unseen_.size(), unseen_cells_),
                  is_at_end ? "" : concat(" up to line ", lines.number()), ", that the training data lack, such as ",
                  shown(unseen_.names()[0]), "; they count as missing");
  }

 private:
  /// So that the memory of a prediction does not grow with its file.
  static constexpr Index most_counted = 10'000;
  static constexpr std::size_t longest_counted = 200;

  category_index categories_;
  bool is_closed_ = false;
  name_index unseen_;
  Index unseen_cells_ = 0;
  Index reported_cells_ = 0;
  Index first_unseen_line_ = 0;
};

/// Warns of the first two of `names` that differ only in the width or the accents of their characters, or in a case
/// that ASCII does not have.
template <class = void>
[[gnu::cold]] void review_accents(std::span<const std::string> names, std::string_view what, const line_reader& lines) {
  if (std::all_of(names.begin(), names.end(), all_ascii)) return;
  name_index plain;
  std::vector<std::string_view> written;
  for (const std::string& name : names) {
    const int twin = plain.add(plain_spelling(name));
    if (twin == std::ssize(written)) {
      written.emplace_back(name);
    } else if (!all_ascii(name) || !all_ascii(written[twin])) {
      lines.warn_at(0, shown(written[twin]), " and ", shown(name), " count as different ", what,
                    "; if they are one, spell them alike, or normalise the file's Unicode to the form NFKC");
      return;
    }
  }
}

/// Warns of the first two of `names`, which `what` describes, that differ only as slips in typing do.
template <class = void>
[[gnu::cold]] void review_spellings(std::span<const std::string> names, std::string_view what,
                                    const line_reader& lines) {
  review_accents(names, what, lines);
  name_index spellings;
  for (const std::string& name : names) {
    // Signs and gaps tell numbers apart, and grades such as A and A-.
    if (name.ends_with('-') || std::any_of(name.begin(), name.end(), is_digit)) {
      spellings.add(concat(' ', name));
      continue;
    }
    const Index before = spellings.size();
    const int twin = spellings.add(loose_name(std::string_view(name).substr(0, name.find_last_not_of('.') + 1)));
    if (twin == before) continue;
    lines.warn_at(0, shown(names[twin]), " and ", shown(name), " count as different ", what,
                  "; if they are one, spell them alike");
    return;
  }
}

/// Whether `text` starts as 2024-01-31, 31/01/24, 31.1.2024, 31 Jan 2024, Jan 31, 2024 or 12:30 do.
inline bool looks_like_date(std::string_view text) {
  const auto take_month = [&] {
    if (!is_one_of(text.substr(0, 3),
                   {"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"})) {
      return false;
    }
    while (!text.empty() && is_letter(text.front())) text.remove_prefix(1);
    return true;
  };
  for (int part = 0; part < 3; ++part) {
    if (const std::optional<Index> number = take_count(text); number ? *number > 9999 : !take_month()) return false;
    if (part == 0 && consume(text, ":")) return take_count(text).has_value();
    const std::size_t gap = std::min(text.size(), text.find_first_not_of("-/., "));
    if (part < 2 && gap == 0) return false;
    text.remove_prefix(gap);
  }
  return true;
}

/// Whether `text` is a number with a unit, a currency sign or brackets, as 12 kg, 45%, $3.50 and (7) are.
inline bool looks_like_quantity(std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  const std::size_t first = text.find_first_of(digits);
  if (first == std::string_view::npos) return false;
  const std::string_view before = text.substr(0, first);
  const std::string_view after = text.substr(std::min(text.size(), text.find_first_not_of("0123456789., ", first)));
  return before.size() <= 5 && std::none_of(before.begin(), before.end(), is_letter) && after.size() <= 8 &&
         after.find_first_of(digits) == std::string_view::npos && before.size() + after.size() > 0;
}

/// Warns if the `categories` that fill `cells` cells of a column seem to be something else.
template <class = void>
[[gnu::cold]] void review_categories(std::string_view column, std::span<const std::string> categories, Index cells,
                                     const line_reader& lines) {
  const Index count = std::ssize(categories);
  const auto mostly = [&](bool (*holds)(std::string_view)) {
    Index matches = 0;
    for (const std::string& category : categories) matches += holds(category) ? 1 : 0;
    return 2 * matches > count;
  };
  const auto advise = [&](std::string_view content, const keyed_text& mend) {
    lines.warn_at(0, "the column ", shown(column), " seems to hold ", content, ", such as ", shown(categories.front()),
                  ", which became ", count, " categories; ", mend, "name it in ", option_key{"ignore"},
                  " to drop it, or in ", option_key{"nominal"}, " to keep it so");
  };
  const bool seldom_repeat = count >= 20 ? 2 * count > cells : count >= 5 && count == cells;
  if (mostly(looks_like_date)) {
    advise("dates or times", keyed("name it in ", option_key{"date"}, " to read them as such, or "));
  } else if ((count > 5 || count == cells) && mostly(looks_like_quantity)) {
    advise("numbers with units", keyed("remove the units, or "));
  } else if (seldom_repeat &&
             mostly([](std::string_view text) { return std::count(text.begin(), text.end(), ' ') > 2; })) {
    advise("free text", keyed("name it in ", option_key{"text"}, " to learn from its words, or "));
  } else if (seldom_repeat) {
    advise("identifiers", keyed("make it the ", option_key{"id"}, " or the ", option_key{"group"}, ", or "));
  }
}

}  // namespace multilabel::detail
