#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/detail/base/indices.hpp>
#include <multilabel/detail/base/words.hpp>
#include <multilabel/detail/models/accepted_rows.hpp>
#include <multilabel/detail/views/label_totals.hpp>

namespace multilabel::detail {

MULTILABEL_ENGINE std::string place_of_row(const label_view& y, Index i) {
  const row_details& details = details_of(y);
  return details.lines.empty() || details.lines[i] == 0 ? concat("fit: row ", i, ": ")
                                                        : concat(details.file, ", line ", details.lines[i], ": ");
}

MULTILABEL_ENGINE void check_rows(std::string_view method, const label_view& y, bool takes_unknown,
                                  bool takes_weights) {
  const auto cannot_use = [&](std::string_view what, std::string_view declaration) {
    const std::string who = method.empty() ? concat("a part of your own that lacks ", declaration) : shown(method);
    return concat(", and ", who, " cannot use ", what, "; use a method that can (", methods_for_any_rows, "), or set ");
  };
  for (Index i = 0; i < y.rows(); ++i) {
    if (!takes_unknown && !y.unknown(i).empty()) {
      fail<invalid_input>(place_of_row(y, i), "the label ", shown(y.schema().name(y.unknown(i)[0])), " is unknown",
                          cannot_use("unknown labels", "accepts_unknown_labels"), option_key{"drop-unknown"},
                          " to leave out such rows");
    }
    if (!takes_weights && y.weight(i) != 1) {
      fail<invalid_input>(place_of_row(y, i), "the weight is ", y.weight(i), cannot_use("weights", "accepts_weights"),
                          option_key{"ignore-weights"}, " to count every row once");
    }
  }
}

/// `y`, in which each label that no row knows is absent. Otherwise its probability would be a half, and be predicted.
MULTILABEL_ENGINE label_view without_unheard_labels(const label_view& y, const context& run) {
  const std::vector<double> known = label_totals(y).known;
  std::vector<std::string> names;
  for (Index j = 0; j < y.cols(); ++j) {
    if (known[j] == 0) names.push_back(y.schema().name(j));
  }
  if (names.empty()) return y;
  warn_about(run, "unheard labels", "no training row knows the labels ", shown_list(names), "; they count as absent");
  row_details details = details_of(y);
  details.unknown = {};
  for (Index i = 0; i < y.rows(); ++i) {
    for (const int j : y.unknown(i)) {
      if (known[j] != 0) details.unknown.labels.push_back(j);
    }
    details.unknown.end_row();
  }
  return access::with(y, std::move(details));
}

MULTILABEL_ENGINE std::vector<Index> telling_places(const label_view& y) {
  std::vector<Index> rows;
  for (Index i = 0; i < y.rows(); ++i) {
    if (y.weight(i) != 0 && (!y.has_unknown() || std::ssize(y.unknown(i)) < y.cols())) rows.push_back(i);
  }
  return rows;
}

MULTILABEL_ENGINE std::pair<feature_view, label_view> telling_rows(const feature_view& x, const label_view& y,
                                                                   const context& run) {
  if (x.rows() != y.rows() || (!y.has_unknown() && y.weights().empty())) return {x, y};
  const std::vector<Index> rows = telling_places(y);
  double total = 0;
  for (const Index i : rows) total += y.weight(i);
  if (rows.empty())
    fail<invalid_input>("fit: each row has the weight 0 or no known label, so none can be learned from");
  if (const double mean = total / static_cast<double>(rows.size()); mean < 0.1) {
    warn_about(run, "small weights", "the weights average ", rounded(mean, 2),
               ", and a weight counts rows, so the penalties will outweigh the data; scale the weights to a mean of 1");
  }
  if (std::ssize(rows) == y.rows()) return {x, without_unheard_labels(y, run)};
  return {x.select_rows(rows), without_unheard_labels(y.select_rows(rows), run)};
}

}  // namespace multilabel::detail
