#pragma once

#include <algorithm>
#include <numeric>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/core/label_view.hpp>
#include <multilabel/detail/base/name_index.hpp>
#include <multilabel/detail/base/parse_number.hpp>
#include <multilabel/detail/read/line_reader.hpp>
#include <multilabel/detail/read/row_parser.hpp>

namespace multilabel::detail {

/// Numbers the labels of a file whose rows list them by name. The request's labels are kept to, if it has some.
template <class = void>
class label_dictionary {
 public:
  label_dictionary(const line_reader& lines, const read_request& request) : lines_(&lines), request_(&request) {
    if (!request.labels) return;
    for (Index j = 0; j < request.labels->size(); ++j) {
      names_.add(request.labels->has_names() ? request.labels->name(j) : concat(j));
    }
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_.names(); }

  /// The number of the label `name`. One that the training data lack is `name_index::absent`, and the first is
  /// reported.
  int number(std::string_view name, Index line) {
    const Index known = names_.size();
    const int label = request_->labels ? names_.find(name) : names_.add(name);
    std::erase(doubtful_, label);
    if (label == known) lines_->keep(1, name_index::bytes_per_name + sizeof(column) + 2 * name.size());
    if (label != name_index::absent) {
      lines_->check_limit(label + 1, request_->options.max_labels, "labels", "max-labels");
    } else if (!std::exchange(has_warned_, true)) {
      lines_->warn_at(line, "the file has labels that the training data lack, such as ", shown(name),
                      "; they cannot be predicted, and count as missed");
    }
    return label;
  }

  /// Gives `row` the label `name`.
  void add(std::string_view name, parsed_row& row) {
    const int label = number(name, row.line);
    if (label == name_index::absent) {
      row.unseen.emplace_back(name);
    } else {
      row.labels.push_back(label);
    }
  }

  /// The same for a word such as NA that stands alone in a row. It says that the row's labels are unknown, unless the
  /// training data or another row, earlier or later, show that it is a label.
  void add_doubtful(std::string_view word, parsed_row& row) {
    if (names_.find(word) == name_index::absent) {
      if (request_->labels) {
        row.unknown.push_back(row_details::all_labels);
        return;
      }
      const int label = number(word, row.line);
      doubtful_.push_back(label);
    }
    row.labels.push_back(names_.find(word));
  }

  /// Sets the labels of `columns`: sorted, so that their order does not depend on that of the rows.
  [[gnu::cold]] void describe(file_columns& columns) const {
    if (request_->labels) {
      columns.labels = *request_->labels;
      return;
    }
    std::vector<std::tuple<Index, std::string_view, int>> order;
    for (int label = 0; label < names_.size(); ++label) {
      if (std::find(doubtful_.begin(), doubtful_.end(), label) != doubtful_.end()) continue;
      order.emplace_back(parse_integer(names()[label]).value_or(PTRDIFF_MAX), names()[label], label);
    }
    std::sort(order.begin(), order.end());
    std::vector<std::string> sorted;
    columns.label_positions.assign(names().size(), row_details::all_labels);
    for (const auto& [value, name, label] : order) {
      columns.label_positions[label] = static_cast<int>(sorted.size());
      sorted.emplace_back(name);
    }
    columns.labels = named_labels(std::move(sorted));
  }

 private:
  const line_reader* lines_;
  const read_request* request_;
  name_index names_;
  std::vector<int> doubtful_;
  bool has_warned_ = false;
};

}  // namespace multilabel::detail
