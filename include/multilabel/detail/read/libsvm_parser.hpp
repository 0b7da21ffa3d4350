#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/detail/base/parse_number.hpp>
#include <multilabel/detail/read/label_dictionary.hpp>
#include <multilabel/detail/read/line_reader.hpp>
#include <multilabel/detail/read/row_parser.hpp>

namespace multilabel::detail {

/// The first line of a file of the Extreme Classification Repository.
struct libsvm_counts {
  Index rows = 0;
  Index features = 0;
  Index labels = 0;
};

constexpr std::string_view without_comment(std::string_view line) { return trimmed(line.substr(0, line.find('#'))); }

/// The counts, if `line` is exactly three bare integers.
inline std::optional<libsvm_counts> parse_libsvm_counts(std::string_view line) {
  libsvm_counts counts;
  for (Index* const count : {&counts.rows, &counts.features, &counts.labels}) {
    const std::optional<Index> value = take_count(line);
    if (!value) return std::nullopt;
    *count = *value;
    skip_blanks(line);
  }
  return line.empty() ? std::optional(counts) : std::nullopt;
}

/// Rows such as `0,2 1:0.5 7:1`, with or without a first line of counts. Labels are named by their numbers.
template <class = void>
class libsvm_parser final : public row_parser {
 public:
  [[gnu::cold]] libsvm_parser(line_reader& lines, const read_request& request)
      : lines_(&lines), request_(&request), dictionary_(lines, request) {
    check_request();
    read_counts();
    base_ = request.options.index_base.value_or(training_base().value_or(counts_ ? 0 : 1));
    if (counts_) width_ = counts_->features;
    if (request.features) width_ = request.features->size();
  }

  bool next(parsed_row& row) override {
    while (const auto line = lines_->next()) {
      std::string_view rest = without_comment(*line);
      const bool is_comment = rest.empty() && !trimmed(*line).empty();
      if (is_comment || (rest.empty() && counts_ && rows_ == counts_->rows)) continue;
      if (counts_ && rows_ == counts_->rows)
        lines_->fail("there are more rows than the ", rows_, " that the first line counts");
      ++rows_;
      // A row without labels and features is certain under counts, and as the one space that scikit-learn writes.
      const bool is_certain = !rest.empty() || counts_ || *line == " ";
      row.start(lines_->number(), is_certain ? row_content::values : row_content::empty_line);
      read_labels(rest, row);
      read_features(rest, row);
      return true;
    }
    if (counts_ && rows_ < counts_->rows) {
      lines_->fail("the file ends after ", rows_, " rows, but its first line counts ", counts_->rows);
    }
    return false;
  }

  [[gnu::cold]] file_columns columns() override {
    // A name is made, put into a column and sorted to find repeats.
    constexpr Index name_bytes = sizeof(std::string) + sizeof(column) + sizeof(std::string_view);
    const Index named_features = request_->features || (base_ == 1 && !counts_) ? 0 : width_;
    const Index labels = has_counted_labels() ? counts_->labels : 0;
    require_memory(lines_->run(), area(width_, sizeof(double)) + area(named_features + labels, name_bytes),
                   concat(lines_->place(0), "describing ", width_, " features and ",
                          labels + std::ssize(dictionary_.names()), " labels"),
                   "renumber them");
    check_labels_are_used(labels);
    if (!zeros_) zeros_ = zero_background(width_);
    file_columns columns{.features = request_->features ? *request_->features : own_features(), .background = zeros_};
    if (has_counted_labels()) {
      std::vector<std::string> names(counts_->labels);
      for (Index j = 0; j < counts_->labels; ++j) names[j] = concat(j);
      columns.labels = named_labels(std::move(names));
    } else {
      dictionary_.describe(columns);
    }
    return columns;
  }

 private:
  [[gnu::cold]] void check_request() const {
    const read_options& options = request_->options;
    const bool has_names =
        !options.labels.empty() || !options.label_list.empty() || !options.ignore.empty() || !options.nominal.empty();
    if (has_names && request_->part != table_part::features) {
      lines_->fail_at(0, "a LIBSVM file has no columns that ", option_key{"labels"}, ", ", option_key{"label-list"},
                      ", ", option_key{"ignore"}, " or ", option_key{"nominal"}, " could name");
    }
    const auto is_here = [&](const std::string& name) { return !name.empty() && !has_name(request_->elsewhere, name); };
    if (request_->needs_id || is_here(options.group) || is_here(options.time) || is_here(options.weight) ||
        !options.date.empty()) {
      lines_->fail_at(0, "a LIBSVM file has no columns that ", option_key{"id"}, ", ", option_key{"group"}, ", ",
                      option_key{"time"}, ", ", option_key{"weight"}, " or ", option_key{"date"}, " could name");
    }
    if (!options.text.empty() || !options.keep.empty() || (request_->features && request_->features->has_text())) {
      lines_->fail_at(0, "a LIBSVM file has no columns for ", option_key{"text"}, " or ", option_key{"keep"});
    }
    for (Index j = 0; request_->features && request_->features->has_names() && j < request_->features->size(); ++j) {
      if (!request_->features->is_nominal(j)) continue;
      lines_->fail_at(0, "the training feature ", shown(request_->features->name(j)),
                      " has categories, which a LIBSVM file cannot hold; use CSV or ARFF");
    }
    if (!request_->wants_labels()) return;
    const std::vector<std::string>& labels = dictionary_.names();
    if (const auto named = std::find_if_not(labels.begin(), labels.end(), parse_integer); named != labels.end()) {
      lines_->fail_at(0, "the training label ", shown(*named),
                      " has a name, and a LIBSVM file only numbers; use CSV or ARFF");
    }
  }

  [[gnu::cold]] void read_counts() {
    lines_->mark();
    std::optional<std::string_view> line = lines_->next();
    while (line && without_comment(*line).empty()) line = lines_->next();
    counts_ = line ? parse_libsvm_counts(without_comment(*line)) : std::nullopt;
    const Index first_line = lines_->number();
    lines_->rewind();
    if (!counts_) return;
    while (lines_->number() < first_line) lines_->next();
    lines_->check_limit(counts_->features, request_->options.max_columns, "columns", "max-columns");
    lines_->check_limit(counts_->labels, request_->options.max_labels, "labels", "max-labels");
  }

  /// The features of a plain file, which counts from 1, have no names. All others are named by their indices, so that
  /// a model remembers the base.
  [[nodiscard, gnu::cold]] schema own_features() const {
    if (base_ == 1 && !counts_) return schema(width_);
    std::vector<column> features(width_);
    for (Index j = 0; j < width_; ++j) features[j].name = concat("index ", j + base_);
    return schema(std::move(features));
  }

  [[nodiscard]] std::optional<int> training_base() const {
    if (!request_->features || request_->features->size() == 0) return std::nullopt;
    for (const int base : {0, 1}) {
      if (request_->features->name(0) == concat("index ", base)) return base;
    }
    return std::nullopt;
  }

  /// Each label costs a model, so a slip in the first line could cost hours.
  void check_labels_are_used(Index labels) const {
    constexpr Index many = 1'000'000;
    constexpr Index most_per_use = 100;
    if (labels <= many || labels <= most_per_use * listed_labels_) return;
    fail<budget_exceeded>(lines_->place(0), "the first line counts ", labels, " labels, but the rows list only ",
                          listed_labels_, " in all; correct the count, or renumber the labels");
  }

  [[nodiscard]] bool has_counted_labels() const { return counts_ && !request_->features; }

  static bool at_gap(std::string_view text) { return text.empty() || is_blank(text.front()); }
  static std::string_view first_word(std::string_view text) { return take_until(text, " \t"); }

  void read_labels(std::string_view& rest, parsed_row& row) {
    for (bool expects_label = true; expects_label && !rest.empty();) {
      const std::string_view start = rest;
      const std::optional<Index> label = take_count(rest);
      if (rest.starts_with(':') || rest.starts_with("qid:")) {
        rest = start;
        return;
      }
      if (!label || (!at_gap(rest) && rest.front() != ',')) {
        lines_->fail(shown(first_word(start)),
                     " is not a list of labels, which are whole numbers from 0 up, as in 0,2");
      }
      add_label(*label, row);
      skip_blanks(rest);
      expects_label = consume(rest, ",");
      skip_blanks(rest);
    }
  }

  void add_label(Index label, parsed_row& row) {
    if (counts_ && label >= counts_->labels) {
      lines_->fail("the label ", label, " is not below the ", counts_->labels, " that the first line counts");
    }
    if (label > INT32_MAX) lines_->fail("a label's number is above ", INT32_MAX, "; renumber the labels");
    if (has_counted_labels()) {
      row.labels.push_back(static_cast<int>(label));
      ++listed_labels_;
    } else if (request_->wants_labels()) {
      dictionary_.add(concat(label), row);
    }
  }

  void read_features(std::string_view rest, parsed_row& row) {
    if (consume(rest, "qid:")) take_until(rest, " \t");
    const Index limit = counts_ ? counts_->features : request_->options.max_columns;
    const Index kept = request_->features ? width_ : limit;
    Index previous = -1;
    for (skip_blanks(rest); !rest.empty(); skip_blanks(rest)) {
      const std::string_view start = rest;
      const std::optional<Index> index = take_count(rest);
      const std::optional<double> value = index && consume(rest, ":") ? take_number(rest) : std::nullopt;
      if (!value || !at_gap(rest)) {
        lines_->fail(shown(first_word(start)), " is not an index with a finite value, as in 3:0.5");
      }
      const Index j = *index - base_;
      if (j <= previous || j >= limit) refuse_index(*index, previous + base_);
      previous = j;
      if (*value == 0) continue;
      if (j < kept) {
        row.columns.push_back(static_cast<int>(j));
        row.values.push_back(*value);
      } else if (!std::exchange(has_warned_, true)) {
        lines_->warn_at(row.line, "the file has features beyond the ", width_,
                        " of the training data, such as the index ", *index, "; they are ignored");
      }
    }
    if (!request_->features) width_ = std::max(width_, previous + 1);
  }

  [[noreturn]] void refuse_index(Index index, Index previous) const {
    if (index < base_)
      lines_->fail("there is an index 0, but indices are taken to start at 1; set ", option_key{"index-base"}, " to 0");
    if (index <= previous) lines_->fail("the index ", index, " follows ", previous, "; indices must increase");
    if (!counts_) lines_->check_limit(index - base_ + 1, request_->options.max_columns, "columns", "max-columns");
    lines_->fail("the index ", index, " is beyond the ", counts_->features, " features that the first line counts",
                 base_ == 0 ? keyed("; if indices start at 1, set ", option_key{"index-base"}, " to 1") : keyed());
  }

  line_reader* lines_;
  const read_request* request_;
  label_dictionary<> dictionary_;
  std::optional<libsvm_counts> counts_;
  shared_background zeros_;
  int base_ = 1;
  Index width_ = 0;
  Index listed_labels_ = 0;
  Index rows_ = 0;
  bool has_warned_ = false;
};

}  // namespace multilabel::detail
