#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/core/label_view.hpp>
#include <multilabel/detail/base/function_ref.hpp>
#include <multilabel/detail/read/column_names.hpp>
#include <multilabel/detail/read/label_xml.hpp>
#include <multilabel/detail/read/line_reader.hpp>
#include <multilabel/detail/read/row_parser.hpp>

namespace multilabel::detail {

enum class column_role : std::uint8_t { ignored, feature, label, label_list, mark };

/// The columns that `row_marks` reads; negative where there is none. One may also be a feature, if it is a date.
struct mark_columns {
  Index id = -1;
  Index group = -1;
  Index time = -1;
  Index weight = -1;
};

struct column_use {
  column_role role = column_role::feature;
  /// Among the features or among the labels.
  int position = 0;
};

/// Decides what each named column of a table is for.
template <class = void>
class column_plan {
 public:
  [[gnu::cold]] column_plan(const line_reader& lines, const read_request& request, std::vector<std::string> names)
      : lines_(&lines), request_(&request), names_(lines, std::move(names)), uses_(size()) {}

  [[nodiscard]] const std::vector<std::string>& names() const { return names_.all(); }
  [[nodiscard]] Index size() const { return std::ssize(names_.all()); }
  [[nodiscard]] const std::string& name(Index j) const { return names_.all()[j]; }
  [[nodiscard]] const column_use& operator[](Index j) const { return uses_[j]; }
  [[nodiscard]] Index feature_count() const { return feature_count_; }
  [[nodiscard]] const schema& label_schema() const { return label_schema_; }
  [[nodiscard]] const mark_columns& marks() const { return marks_; }
  [[nodiscard]] bool has_label_list() const { return !with_role(column_role::label_list).empty(); }

  [[nodiscard]] bool is_date(Index j) const { return std::find(dates_.begin(), dates_.end(), j) != dates_.end(); }

  /// Whether the feature in column `j` is free text, as the training data or else the options say.
  [[nodiscard]] bool is_text(Index j) const {
    if (request_->features) return request_->features->is_text(uses_[j].position);
    return std::find(texts_.begin(), texts_.end(), j) != texts_.end();
  }

  /// The columns that `keep` names.
  [[nodiscard]] const std::vector<Index>& kept() const { return kept_; }

  /// What the plan tells of the file's columns.
  [[nodiscard, gnu::cold]] file_columns describe(schema features) const {
    file_columns columns{.features = std::move(features),
                         .labels = label_schema_,
                         .id_name = marks_.id >= 0 ? name(marks_.id) : "",
                         .has_label_columns = !has_label_list()};
    for (const Index j : dates_) {
      if (uses_[j].role == column_role::feature) columns.dates.push_back(columns.features.name(uses_[j].position));
    }
    for (const Index j : kept_) columns.kept.push_back(name(j));
    return columns;
  }

  /// Whether the options say that column `j` holds categories.
  [[nodiscard]] bool is_declared_nominal(Index j) const {
    return std::find(nominal_.begin(), nominal_.end(), j) != nominal_.end();
  }

  /// The columns that have `role`, in the file's order.
  [[nodiscard]] std::vector<Index> with_role(column_role role) const {
    std::vector<Index> found;
    for (Index j = 0; j < size(); ++j) {
      if (uses_[j].role == role) found.push_back(j);
    }
    return found;
  }

  void ignore(Index j) { uses_[j].role = column_role::ignored; }

  /// Gives each column its use. If the options name no labels, the file's `own_list` is the column that lists them, if
  /// it has one; else `own_labels` is asked for those that it declares. Its `own_text` is text unless they say
  /// otherwise.
  [[gnu::cold]] void decide(const std::string& own_list, function_ref<label_columns()> own_labels,
                            const std::string& own_text = {}) {
    const read_options& options = request_->options;
    for (const Index j : named(options.ignore, "ignore", !request_->features)) ignore(j);
    nominal_ = named(options.nominal, "nominal", !request_->features);
    dates_ = named(options.date, "date", !request_->features);
    texts_ = named(options.text, "text", !request_->features);
    kept_ = names_.locate(names_.rejoined(options.keep), keyed("that ", option_key{"keep"}, " names"));
    set_marks_aside();
    const std::string& list = options.label_list.empty() && options.labels.empty() ? own_list : options.label_list;
    if (!list.empty()) {
      if (request_->wants_labels()) names_.locate({&list, 1}, keyed("that ", option_key{"label-list"}, " names"));
      if (const Index j = names_.find(list); j != absent) uses_[j].role = column_role::label_list;
    } else if (request_->wants_labels() && request_->labels && request_->labels->has_names()) {
      assign(names_.locate(request_->labels->names(), keyed("of the training labels")), column_role::label);
    } else if (request_->part == table_part::labels && options.labels.empty()) {
      assign_labels(with_role(column_role::feature));
    } else if (request_->wants_labels() || must_set_labels_aside()) {
      choose_labels(options.labels.empty() ? own_labels() : options.labels);
    }
    settle_features();
    settle_labels();
    settle_texts(own_text);
  }

  /// The first `count` of `columns`, or the last `-count`.
  static std::span<const Index> counted(std::span<const Index> columns, Index count) {
    return count > 0 ? columns.first(count) : columns.last(-count);
  }

  /// Refuses a row that has a label without the one within which the XML file nests it.
  void check_hierarchy(const parsed_row& row) const {
    if (parents_.empty() || !row.unknown.empty()) return;
    for (const int label : row.labels) {
      const int parent = parents_[label];
      if (parent != absent && std::find(row.labels.begin(), row.labels.end(), parent) == row.labels.end()) {
        lines_->fail_at(row.line, "the row has the label ", shown(label_schema_.name(label)), " but not ",
                        shown(label_schema_.name(parent)), ", within which the XML file nests it");
      }
    }
  }

 private:
  static constexpr int absent = name_index::absent;

  /// The columns that the option `key` names. If they are `needed`, this table or the other must have them.
  [[gnu::cold]] std::vector<Index> named(std::span<const std::string> names, std::string_view key, bool needed) {
    std::vector<Index> columns;
    std::vector<std::string> unmatched;
    for (const std::string& each : names_.rejoined(names)) {
      const std::vector<Index> found = names_.find_all(each);
      columns.insert(columns.end(), found.begin(), found.end());
      if (found.empty() && column_names<>(*lines_, request_->elsewhere).find_all(each).empty())
        unmatched.push_back(each);
    }
    if (needed && request_->part != table_part::labels)
      names_.refuse_absent(unmatched, keyed("that ", option_key{key}, " names"));
    return columns;
  }

  [[gnu::cold]] void set_marks_aside() {
    const read_options& options = request_->options;
    const bool has_names = request_->features && request_->features->has_names();
    const std::vector<std::string> features = has_names ? request_->features->names() : std::vector<std::string>();
    // Of columns with one name, as where two tables were pasted together, the first is read.
    const auto mark = [&](const std::string& wanted, std::string_view key, bool needed) -> Index {
      const std::vector<Index> columns = named({&wanted, wanted.empty() ? 0U : 1U}, key, needed);
      for (const Index j : columns) {
        if (!is_date(j) && !has_name(features, name(j))) uses_[j].role = column_role::mark;
      }
      return columns.empty() ? -1 : columns[0];
    };
    const bool is_joined = request_->part != table_part::all && request_->needs_id;
    if (is_joined) names_.locate({&options.id, 1}, keyed("that ", option_key{"id"}, " names"));
    marks_ = {.id = mark(options.id, "id", request_->needs_id),
              .group = mark(options.group, "group", !request_->features),
              .time = mark(options.time, "time", !request_->features),
              .weight = mark(options.weight, "weight", request_->is_labelled())};
    // Only training rows are split, and only labelled ones weighed.
    if (request_->features) marks_.group = marks_.time = -1;
    if (!request_->is_labelled() || options.ignore_weights) marks_.weight = -1;
  }

  void assign(std::span<const Index> columns, column_role role) {
    for (int k = 0; k < std::ssize(columns); ++k) {
      if (uses_[columns[k]].role != column_role::feature || (role == column_role::label && is_date(columns[k]))) {
        lines_->fail_at(0, "the column ", shown(name(columns[k])), " is needed as a ",
                        role == column_role::label ? "label" : "feature", ", but is ignored or has another use");
      }
      uses_[columns[k]] = {role, k};
    }
  }

  /// Features without names match by position, so the other columns must be known even when they are not read.
  [[nodiscard]] bool must_set_labels_aside() const {
    return request_->features && !request_->features->has_names() &&
           std::ssize(with_role(column_role::feature)) > request_->features->size();
  }

  [[gnu::cold]] void choose_labels(const label_columns& choice) {
    const label_source& source = access::source(choice);
    if (source.count) {
      const std::vector<Index> free = with_role(column_role::feature);
      if (*source.count == 0 || std::abs(*source.count) + (request_->needs_features() ? 1 : 0) > std::ssize(free)) {
        lines_->fail_at(0, "a label count of ", *source.count, " does not divide ", free.size(),
                        " columns into labels and features; set ", option_key{"labels"},
                        " to N for the first N or -N for the last N");
      }
      assign(counted(free, *source.count), column_role::label);
    } else if (source.xml_file.empty()) {
      assign_labels(names_.locate(names_.rejoined(source.names), keyed("that ", option_key{"labels"}, " names")));
    } else {
      choose_labels(label_xml_parser<>(input_file(source.xml_file), request_->options, lines_->run()).parse(),
                    source.xml_file);
    }
  }

  [[gnu::cold]] void choose_labels(const nested_labels& tree, std::string_view xml_file) {
    const std::vector<Index> columns = names_.locate(tree.labels.names(), keyed("that ", xml_file, " lists as labels"));
    assign_labels(columns);
    for (std::size_t k = 0; k < columns.size(); ++k) {
      if (tree.parents[k] == absent) continue;
      const column_use& child = uses_[columns[k]];
      const column_use& parent = uses_[columns[tree.parents[k]]];
      parents_.resize(columns.size(), absent);
      if (child.role == column_role::label && parent.role == child.role) parents_[child.position] = parent.position;
    }
  }

  /// Labels keep the order of the file, and an ignored one is left out.
  [[gnu::cold]] void assign_labels(std::vector<Index> columns) {
    std::erase_if(columns, [&](Index j) { return uses_[j].role == column_role::ignored; });
    if (columns.empty()) lines_->fail_at(0, option_key{"ignore"}, " names all the labels, or there are none");
    std::sort(columns.begin(), columns.end());
    assign(columns, column_role::label);
  }

  [[gnu::cold]] void settle_features() {
    const std::optional<schema>& wanted = request_->features;
    const std::vector<Index> free = with_role(column_role::feature);
    if (request_->part == table_part::labels) {
      for (const Index j : free) ignore(j);
      return;
    }
    const std::vector<Index> features =
        wanted && wanted->has_names() ? names_.locate(wanted->names(), keyed("of the training features")) : free;
    feature_count_ = std::ssize(features);
    if (wanted && wanted->size() != feature_count_) {
      lines_->fail_at(0, "there are ", feature_count_, " features, but the training data had ", wanted->size(),
                      " without names, which match by position; name the other columns in ", option_key{"labels"},
                      " or ", option_key{"ignore"});
    }
    if (!wanted) {
      if (features.empty() && request_->needs_features())
        lines_->fail_at(0, "no column is left as a feature; check ", option_key{"labels"}, " and ",
                        option_key{"ignore"});
      for (const Index j : free) names_.find(name(j));  // refuses a repeated name
    }
    assign(features, column_role::feature);
    std::vector<bool> is_read(size());
    for (const Index j : features) is_read[j] = true;
    for (const Index j : free) {
      if (!is_read[j]) ignore(j);
    }
  }

  [[gnu::cold]] void settle_texts(const std::string& own_text) {
    if (request_->features || request_->part == table_part::labels) return;
    const auto can_be_text = [&](Index j) {
      return uses_[j].role == column_role::feature && !is_date(j) && !is_declared_nominal(j);
    };
    for (const Index j : texts_) {
      if (can_be_text(j)) continue;
      lines_->fail_at(0, "the column ", shown(name(j)), " is named in ", option_key{"text"},
                      ", but is ignored or has another use");
    }
    if (const Index j = own_text.empty() ? absent : names_.find(own_text); j != absent && can_be_text(j))
      texts_.push_back(j);
  }

  [[gnu::cold]] void settle_labels() {
    if (!request_->wants_labels()) {
      for (column_use& use : uses_) {
        if (use.role != column_role::feature) use.role = column_role::ignored;
      }
      return;
    }
    std::vector<std::string> names;
    for (const Index j : with_role(column_role::label)) names.push_back(name(names_.find(name(j))));
    lines_->check_limit(std::ssize(names), request_->options.max_labels, "labels", "max-labels");
    if (request_->labels && !has_label_list() && request_->labels->size() != std::ssize(names)) {
      lines_->fail_at(0, "there are ", names.size(), " labels, but the training data had ", request_->labels->size());
    }
    label_schema_ = request_->labels ? *request_->labels : named_labels(std::move(names));
  }

  const line_reader* lines_;
  const read_request* request_;
  column_names<> names_;
  std::vector<column_use> uses_;
  std::vector<Index> nominal_;
  std::vector<Index> dates_;
  std::vector<Index> texts_;
  std::vector<Index> kept_;
  mark_columns marks_;
  Index feature_count_ = 0;
  schema label_schema_;
  std::vector<int> parents_;
};

}  // namespace multilabel::detail
