#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <multilabel/core/dataset.hpp>
#include <multilabel/detail/base/indices.hpp>
#include <multilabel/detail/read/line_reader.hpp>

/// What is done about the unknown labels of a file once all its rows are read.
namespace multilabel::detail {

/// Many tables mark a label that applies and leave the others blank. Read as unknown, those would teach that it always
/// applies. Warns of such labels; or if all are such, returns why they cannot be used.
template <class = void>
[[gnu::cold]] keyed_text review_blanks(const label_view& y, const line_reader& lines) {
  if (!y.has_unknown()) return {};
  const std::vector<Index> positives = y.counts();
  std::vector<Index> blanks(y.cols());
  Index first = -1;
  for (Index i = 0; i < y.rows(); ++i) {
    for (const int j : y.unknown(i)) ++blanks[j];
    if (first < 0 && !y.unknown(i).empty()) first = i;
  }
  std::vector<std::string> suspects;
  bool has_no = false;
  for (Index j = 0; j < y.cols(); ++j) {
    has_no = has_no || positives[j] + blanks[j] < y.rows();
    if (blanks[j] > 0 && positives[j] > 0 && positives[j] + blanks[j] == y.rows())
      suspects.push_back(y.schema().name(j));
  }
  const keyed_text advice = keyed("if a blank means no, set ", option_key{"yes"}, " to the mark, such as 1");
  if (!has_no) {
    return keyed(lines.place(details_of(y).lines[first]), "the label ", shown(y.schema().name(y.unknown(first)[0])),
                 " is unknown, and no label cell says no; ", advice, "; or set ", option_key{"drop-unknown"});
  }
  if (!suspects.empty())
    lines.warn_at(0, "no cell says no for the labels ", shown_list(suspects), ", and their blanks are unknown; ",
                  advice);
  return {};
}

/// `data` without the rows in which a label is unknown, which a warning counts.
template <class = void>
[[gnu::cold]] dataset without_unknown_rows(const dataset& data, const context& run) {
  const labelled_rows& all = access::data(data);
  const std::vector<Index> dropped = data.rows_with_unknown_labels();
  if (dropped.empty()) return data;
  const row_details& details = details_of(all.labels);
  warn(run, details.file, ": left out ", dropped.size(), " of ", data.rows(), " rows for their unknown labels",
       details.lines[dropped[0]] > 0 ? concat(", the first on line ", details.lines[dropped[0]]) : "");
  std::vector<Index> kept;
  std::vector<Index> places;
  auto empty = all.left_out.begin();
  for (Index place = 0, i = 0; place < data.rows() + std::ssize(all.left_out); ++place) {
    if (empty != all.left_out.end() && *empty == place) {
      places.push_back(*empty++);
    } else if (all.labels.unknown(i++).empty()) {
      kept.push_back(i - 1);
    } else {
      places.push_back(place);
    }
  }
  const dataset chosen = data.select_rows(kept);
  labelled_rows rest = access::data(chosen);
  rest.left_out = std::move(places);
  return access::make<dataset>(std::move(rest), chosen.features());
}

}  // namespace multilabel::detail
