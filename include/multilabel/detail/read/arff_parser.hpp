#pragma once

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/detail/base/parse_number.hpp>
#include <multilabel/detail/read/arff_header.hpp>
#include <multilabel/detail/read/categories.hpp>
#include <multilabel/detail/read/class_hierarchy.hpp>
#include <multilabel/detail/read/column_plan.hpp>
#include <multilabel/detail/read/listed_labels.hpp>
#include <multilabel/detail/read/row_marks.hpp>
#include <multilabel/detail/read/row_parser.hpp>

namespace multilabel::detail {

/// Weka's ARFF, with labels as Mulan, MEKA or Clus declare them. The first row decides whether the features are stored
/// as dense or sparse; later rows may be of either kind.
template <class = void>
class arff_parser final : public row_parser {
 public:
  [[gnu::cold]] arff_parser(line_reader& lines, const read_request& request)
      : lines_(&lines),
        request_(&request),
        header_(lines, request),
        plan_(lines, request, header_.names()),
        dates_(lines, request.options.date_order),
        marks_(lines, request.options, plan_, numbers_, dates_),
        words_(lines, request.options),
        lists_(lines, request) {
    plan_.decide(own_list(), [&] { return own_labels(); });
    for (const Index j : plan_.with_role(column_role::label_list)) prepare_list(j);
    const auto [id, group, time, weight] = plan_.marks();
    for (const Index j : {id, group, time, weight}) {
      if (j >= 0) marked_.emplace_back(j, "");
    }
    for (const Index j : plan_.kept()) marked_.emplace_back(j, "");
    for (Index j = 0; j < plan_.size(); ++j) {
      if (j == time || plan_.is_date(j)) dates_.declare(header_[j].date_format, header_[j].line);
    }
    coders_.resize(plan_.size());
    for (const Index j : plan_.with_role(column_role::label)) prepare_label(j);
    for (const Index j : plan_.with_role(column_role::feature)) prepare_feature(j);
    if (!request.features && request.part == table_part::all) compare_with_meka_count();
  }

  bool next(parsed_row& row) override {
    while (const auto line = lines_->next()) {
      arff_tokens tokens(*line, *lines_);
      if (tokens.at_end()) {
        // The format allows empty lines and comments anywhere, but commas alone are a row.
        if (!trimmed(*line).starts_with(',')) continue;
        row.start(lines_->number(), row_content::empty_cells);
        row.leave_empty(*request_, plan_.feature_count(), is_sparse_);
        if (plan_.marks().id >= 0) row.id.emplace();
        rows_ += request_->is_labelled() ? 0 : 1;
        return true;
      }
      row.start(lines_->number());
      const bool is_sparse_row = tokens.take('{');
      if (rows_++ == 0) is_sparse_ = is_sparse_row;
      for (auto& [j, text] : marked_) text = omitted_text(j);
      if (is_sparse_row) {
        read_sparse(tokens, row);
      } else {
        read_dense(tokens, row);
      }
      if (is_sparse_) compress(row);
      read_weight(tokens, row);
      marks_.read([&](Index j) { return marked_text(j); }, row);
      plan_.check_hierarchy(row);
      return true;
    }
    if (!request_->features) review_features();
    words_.review();
    lists_.review();
    marks_.review();
    return false;
  }

  void report_unseen(bool is_at_end) override {
    for (Index j = 0; j < plan_.size(); ++j) {
      if (coders_[j]) coders_[j]->report_unseen(plan_.name(j), *lines_, is_at_end);
    }
  }

  [[nodiscard]] std::vector<std::string> column_names() const override { return plan_.names(); }

  [[gnu::cold]] file_columns columns() override {
    const bool has_own = !request_->features || request_->part == table_part::labels;
    file_columns columns = plan_.describe(has_own ? own_features() : *request_->features);
    columns.background = is_sparse_ ? omitted_ : nullptr;
    columns.date_order = dates_.order();
    columns.has_label_columns = false;  // in the sense that only ? is unknown, and never a blank
    if (plan_.has_label_list()) lists_.dictionary().describe(columns);
    return columns;
  }

 private:
  [[nodiscard, gnu::cold]] std::string own_list() const {
    for (Index j = 0; j < plan_.size(); ++j) {
      if (header_[j].type == arff_type::hierarchical) return plan_.name(j);
    }
    return {};
  }

  [[gnu::cold]] label_columns own_labels() {
    std::filesystem::path xml = path_of(unpacked_name(path_text(lines_->file().path())));
    std::error_code ignored;
    if (!xml.empty() && std::filesystem::exists(xml.replace_extension(".xml"), ignored)) {
      label_origin_ = path_text(xml);
      return label_origin_;
    }
    const std::optional<std::string_view> count = header_.meka_count();
    if (count && parse_integer(*count)) return *count;
    lines_->fail_at(0, "nothing says which attributes are labels: ",
                    xml.empty() ? "" : concat("there is no ", path_text(xml), ", and "),
                    count ? concat("the relation name has ", shown(*count), " after -C, not a count")
                          : "the relation name has no ': -C N'",
                    "; set ", option_key{"labels"}, " to a Mulan XML file, a count (-N for the last N) or names");
  }

  /// A count in the relation name can be stale, so it yields to any other source.
  [[gnu::cold]] void compare_with_meka_count() const {
    const std::optional<Index> count = parse_integer(header_.meka_count().value_or(""));
    if (!count) return;
    bool agrees = true;
    for (Index j = 0; j < plan_.size(); ++j) {
      const bool is_counted = *count > 0 ? j < *count : j >= plan_.size() + *count;
      agrees = agrees && plan_[j].role != (is_counted ? column_role::feature : column_role::label);
    }
    if (agrees || (request_->options.labels.empty() && label_origin_.empty())) return;
    lines_->warn_at(0, "the labels are taken from ",
                    label_origin_.empty() ? keyed(option_key{"labels"}) : keyed(label_origin_), "; the -C ", *count,
                    " in the relation name means other attributes");
  }

  void prepare_label(Index j) {
    const std::vector<std::string>& values = header_[j].values.names();
    const bool has_words = !request_->options.yes.empty() || !request_->options.no.empty();
    const auto is_plain = [&](const std::string& value) {
      return parse_label(value) || parse_number(value) == -1 || is_listed_missing(value, request_->options);
    };
    if (!is_learnable(header_[j].type) || (!has_words && !std::all_of(values.begin(), values.end(), is_plain))) {
      lines_->fail_at(header_[j].line, "the attribute ", shown(plan_.name(j)),
                      " is taken as a label, but is not declared as {0,1}; check ", option_key{"labels"},
                      ", or name its words in ", option_key{"yes"}, " and ", option_key{"no"});
    }
    // A fresh reader of words, since an omitted cell that no row has must not count as a 0 beside -1.
    const std::string omitted = omitted_text(j);
    if (label_words<>(*lines_, request_->options)(omitted, plan_.name(j), header_[j].line) != false)
      telling_if_omitted_.push_back(j);
  }

  [[gnu::cold]] void prepare_list(Index j) {
    if (header_[j].type != arff_type::hierarchical) return;
    for (const std::string& name : hierarchy_.emplace(header_[j].values.names()).classes()) {
      if (!request_->labels) lists_.dictionary().number(name, header_[j].line);
    }
  }

  /// What a sparse row means by omitting a cell: 0 or the first declared value. A string has none that it could mean.
  [[nodiscard]] std::string omitted_text(Index j) const {
    if (header_[j].type == arff_type::nominal) return header_[j].values.names().front();
    return header_[j].type == arff_type::numeric ? "0" : "";
  }

  [[nodiscard]] std::string_view marked_text(Index j) const {
    return std::find_if(marked_.begin(), marked_.end(), [j](const auto& each) { return each.first == j; })->second;
  }

  [[gnu::cold]] void prepare_feature(Index j) {
    const arff_type type = header_[j].type;
    if (plan_.is_date(j) || plan_.is_text(j)) return;
    if (const std::optional<schema>& wanted = request_->features) {
      const std::span<const std::string> known = wanted->categories(plan_[j].position);
      if (!known.empty()) coders_[j] = std::make_unique<category_coder>(known);
    } else if (type != arff_type::nominal && plan_.is_declared_nominal(j)) {
      coders_[j] = std::make_unique<category_coder>();
    } else if (!is_learnable(type)) {
      lines_->fail_at(header_[j].line, "the attribute ", shown(plan_.name(j)),
                      " is a string, a date or a relation, which no method can use as it is; name it in ",
                      option_key{"text"}, " to learn from its words, in ", option_key{"ignore"}, " to drop it, in ",
                      option_key{"nominal"}, " to read its values as categories, or in ", option_key{"date"});
    }
  }

  void read_dense(arff_tokens& tokens, parsed_row& row) {
    if (!is_sparse_) row.values.resize(plan_.feature_count());
    for (Index j = 0; j < plan_.size(); ++j) {
      if (!tokens.at_word()) lines_->fail("the row has ", j, " values, but there are ", plan_.size(), " attributes");
      read_cell(tokens, j, row);
    }
    if (tokens.at_word()) lines_->fail("the row has more values than the ", plan_.size(), " attributes");
  }

  void read_sparse(arff_tokens& tokens, parsed_row& row) {
    if (!omitted_) omitted_ = std::make_shared<const background_values>(omitted_values());
    if (!is_sparse_) row.values.assign(omitted_->begin(), omitted_->end());
    auto omitted = telling_if_omitted_.begin();
    const auto pass_omitted_labels = [&](Index j) {
      for (; omitted != telling_if_omitted_.end() && *omitted <= j; ++omitted) {
        if (*omitted < j) read_label(*omitted, omitted_text(*omitted), row);
      }
    };
    for (Index previous = -1; !tokens.take('}');) {
      const std::string_view text = tokens.word("an index or }");
      const Index j = parse_integer(text).value_or(-1);
      if (j < 0 || j >= plan_.size()) lines_->fail(shown(text), " is not an index from 0 to ", plan_.size() - 1);
      if (j <= previous) lines_->fail("the index ", j, " follows ", previous, "; indices must increase");
      pass_omitted_labels(j);
      read_cell(tokens, j, row);
      previous = j;
    }
    pass_omitted_labels(plan_.size());
  }

  background_values omitted_values() {
    background_values values(plan_.feature_count());
    for (const Index j : plan_.with_role(column_role::feature)) {
      const bool has_value = is_learnable(header_[j].type) && !plan_.is_date(j) && !plan_.is_text(j);
      values[plan_[j].position] = has_value ? feature_value(j, omitted_text(j)) : missing_cell;
    }
    return values;
  }

  void read_cell(arff_tokens& tokens, Index j, parsed_row& row) {
    const auto [role, position] = plan_[j];
    const bool is_missing = tokens.take('?');
    const std::string_view text = is_missing ? std::string_view() : tokens.word("a value");
    for (auto& [column, kept] : marked_) {
      if (column == j) kept = text;
    }
    if (role == column_role::feature) {
      const double value = is_missing ? missing_cell : feature_cell(j, text, row);
      if (!is_sparse_) {
        row.values[position] = value;
      } else if (value != (*omitted_)[position]) {
        cells_.emplace_back(position, value);
      }
    }
    if (role != column_role::label && role != column_role::label_list) return;
    if (is_missing) {
      row.unknown.push_back(role == column_role::label ? position : row_details::all_labels);
    } else if (role == column_role::label) {
      read_label(j, text, row);
    } else if (hierarchy_) {
      hierarchy_->read(text, lists_.dictionary(), row, *lines_);
    } else {
      lists_.read(text, row);
    }
  }

  void read_label(Index j, std::string_view text, parsed_row& row) {
    if (header_[j].type == arff_type::nominal) text = header_[j].values.names()[declared_position(j, text)];
    row.note(plan_[j].position, words_(text, plan_.name(j), row.line));
  }

  [[nodiscard]] int declared_position(Index j, std::string_view text) const {
    const int found = header_[j].values.find(text);
    if (found == name_index::absent) {
      lines_->fail("the attribute ", shown(plan_.name(j)), " has the value ", shown(text),
                   ", which is not among those declared: ", shown_list(header_[j].values.names()));
    }
    return found;
  }

  double feature_cell(Index j, std::string_view text, parsed_row& row) {
    if (!plan_.is_text(j) || is_listed_missing(text, request_->options)) return feature_value(j, text);
    return row.note_text(plan_[j].position, text);
  }

  double feature_value(Index j, std::string_view text) {
    if (is_listed_missing(text, request_->options)) return missing_cell;
    if (plan_.is_date(j)) return dates_.days(text, plan_.name(j), lines_->number());
    if (header_[j].type == arff_type::nominal) {
      const int position = declared_position(j, text);
      if (!request_->features) return position;
    }
    if (coders_[j]) return coders_[j]->code(text, *lines_);
    std::string_view rest = text;
    const std::optional<double> value = take_number(rest);
    if (value && (rest.empty() || is_one_of(rest, {"d", "f"}))) return *value;  // Java allows these suffixes
    if (text == "NaN") return missing_cell;
    lines_->fail("the numeric feature ", shown(plan_.name(j)), " has the value ", shown(text),
                 ", which is not a finite number; a missing value is written as ?");
  }

  /// Moves the gathered cells into `row`. A schema may order the columns otherwise than the file does.
  void compress(parsed_row& row) {
    if (request_->features) {
      std::sort(cells_.begin(), cells_.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    }
    for (const auto& [position, value] : cells_) {
      row.columns.push_back(position);
      row.values.push_back(value);
    }
    cells_.clear();
  }

  void read_weight(arff_tokens& tokens, parsed_row& row) const {
    if (tokens.take('{')) {
      row.weight = parse_number(tokens.word("a weight")).value_or(-1);
      if (row.weight < 0 || !tokens.take('}')) lines_->fail("a row's weight is a number from 0 up, as in {0.5}");
    }
    if (!tokens.at_end()) lines_->fail(shown(tokens.rest()), " stands after the end of the row");
  }

  [[nodiscard]] const std::vector<std::string>& own_categories(Index j) const {
    static const std::vector<std::string> none;
    if (plan_.is_date(j) || plan_.is_text(j)) return none;
    return coders_[j] ? coders_[j]->categories().names() : header_[j].values.names();
  }

  [[nodiscard, gnu::cold]] schema own_features() const {
    std::vector<column> features;
    for (const Index j : plan_.with_role(column_role::feature)) {
      features.push_back({plan_.name(j), own_categories(j), plan_.is_text(j) ? column_kind::text : column_kind::plain});
    }
    return schema(std::move(features));
  }

  /// Declared categories are meant as such, unless there are about as many as rows.
  void review_features() const {
    for (const Index j : plan_.with_role(column_role::feature)) {
      const Index count = std::ssize(own_categories(j));
      if (count >= 20 && 2 * count > rows_ && rows_ >= 20 && !plan_.is_declared_nominal(j)) {
        review_categories(plan_.name(j), own_categories(j), rows_, *lines_);
      }
    }
  }

  line_reader* lines_;
  const read_request* request_;
  arff_header<> header_;
  column_plan<> plan_;
  csv_numbers numbers_{decimal_mark::point, ','};
  date_reader<> dates_;
  row_marks<> marks_;
  std::vector<std::pair<Index, std::string>> marked_;  // the cells of this row that `marks_` reads, by column
  label_words<> words_;
  listed_labels<> lists_;
  std::optional<class_hierarchy<>> hierarchy_;
  std::string label_origin_;
  std::vector<std::unique_ptr<category_coder>> coders_;  // per attribute, where the declaration does not give the code
  std::vector<Index> telling_if_omitted_;                // the labels that do not then say no
  shared_background omitted_;
  std::vector<std::pair<int, double>> cells_;
  Index rows_ = 0;
  bool is_sparse_ = false;
};

}  // namespace multilabel::detail
