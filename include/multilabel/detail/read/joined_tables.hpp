#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <multilabel/core/context.hpp>
#include <multilabel/core/dataset.hpp>
#include <multilabel/detail/base/indices.hpp>
#include <multilabel/detail/views/category_index.hpp>

/// Features from one table and labels from another.
namespace multilabel::detail {

/// For each row of `rows`, the row of `table` with the same id, or -1. A blank id matches none.
template <class = void>
[[gnu::cold]] std::vector<Index> match_by_id(const dataset& rows, const dataset& table, const std::string& file,
                                             const context& run) {
  category_index ids;
  std::vector<Index> row_of_id;
  for (Index i = 0; i < table.rows(); ++i) {
    const std::string& id = table.ids()[i];
    if (id.empty()) continue;
    if (ids.find(id) != name_index::absent) fail<file_error>(file, ": two rows have the id ", shown(id), "; keep one");
    ids.add(id);
    row_of_id.push_back(i);
  }
  std::vector<Index> matches;
  std::vector<std::string> unmatched;
  std::vector<bool> is_used(table.rows());
  for (const std::string& id : rows.ids()) {
    const int found = ids.find(id);
    if (matches.emplace_back(found == name_index::absent ? -1 : row_of_id[found]) < 0) {
      unmatched.push_back(id);
    } else {
      is_used[matches.back()] = true;
    }
  }
  if (rows.rows() > 0 && std::ssize(unmatched) == rows.rows()) {
    fail<file_error>(file, ": it has none of the ids of the features, such as ", shown_list(unmatched, 3));
  }
  if (!unmatched.empty())
    warn(run, file, ": it lacks the ids ", shown_list(unmatched, 3), ", whose labels are therefore unknown");
  if (const Index unused = std::count(is_used.begin(), is_used.end(), false); unused > 0) {
    warn(run, file, ": the features lack ", unused, " of its ", table.rows(), " ids; those rows are not used");
  }
  return matches;
}

/// For each row of `rows`, its place among the data rows of its file, which must be as many as those of `table`.
template <class = void>
[[gnu::cold]] std::vector<Index> match_by_position(const dataset& rows, const dataset& table, const std::string& file) {
  const std::vector<Index>& empty = rows.rows_left_out();
  std::vector<Index> places = indices(rows.rows() + std::ssize(empty));
  const Index all = std::ssize(places);
  std::erase_if(places, [&](Index place) { return std::binary_search(empty.begin(), empty.end(), place); });
  if (!table.rows_left_out().empty() || table.rows() > all || (!places.empty() && table.rows() <= places.back())) {
    fail<file_error>(file, ": it has ", table.rows(), " rows, but the features have ", all,
                     "; give both files the same rows, or match them by ", option_key{"id"});
  }
  return places;
}

template <class = void>
[[gnu::cold]] void check_labels_are_no_features(const dataset& rows, const dataset& table, const std::string& file) {
  const name_index label_names(table.label_schema().names());
  for (Index j = 0; rows.features().schema().has_names() && j < rows.features().cols(); ++j) {
    if (const std::string name = rows.features().schema().name(j); label_names.find(name) != name_index::absent) {
      fail<file_error>(file, ": the label ", shown(name), " is a feature too; name it in ", option_key{"id"},
                       ", or remove one");
    }
  }
}

/// The features of `rows` with the labels of `table`, which was read from `file`. Weights, groups and times may come
/// from either.
template <class = void>
[[gnu::cold]] dataset joined(const dataset& rows, const dataset& table, const std::string& file, const context& run) {
  check_labels_are_no_features(rows, table, file);
  const bool has_ids = !rows.id_name().empty() && !table.id_name().empty();
  const std::vector<Index> matches =
      has_ids ? match_by_id(rows, table, file, run) : match_by_position(rows, table, file);
  labelled_rows whole = access::data(rows);
  const label_view& y = access::data(table).labels;
  const row_details& theirs = details_of(y);
  row_details details = details_of(whole.labels);
  const bool takes_groups = details.groups.empty() && !theirs.groups.empty();
  const bool takes_times = details.times.empty() && !theirs.times.empty();
  const bool takes_weights = details.weights.empty();
  details.file = file;
  details.lines.clear();
  details.unseen_names = theirs.unseen_names;
  label_lists labels;
  for (const Index match : matches) {
    if (match < 0 && (takes_groups || takes_times)) {
      fail<file_error>(file, ": it has the groups or times, and so needs a row for every id of the features");
    }
    if (match < 0) {
      details.unknown.labels.push_back(row_details::all_labels);
    } else {
      labels.labels.insert(labels.labels.end(), y.relevant(match).begin(), y.relevant(match).end());
      details.unseen.labels.insert(details.unseen.labels.end(), y.unseen(match).begin(), y.unseen(match).end());
      if (y.has_unknown()) {
        details.unknown.labels.insert(details.unknown.labels.end(), theirs.unknown[match].begin(),
                                      theirs.unknown[match].end());
      }
    }
    labels.end_row();
    details.unknown.end_row();
    details.unseen.end_row();
    details.lines.push_back(match < 0 || theirs.lines.empty() ? 0 : theirs.lines[match]);
    if (takes_groups) details.groups.push_back(theirs.groups[match]);
    if (takes_times) details.times.push_back(theirs.times[match]);
    if (takes_weights) details.weights.push_back(match < 0 ? 1 : y.weight(match));
  }
  whole.labels = access::with(access::make<label_view>(std::move(labels), y.schema()), std::move(details));
  whole.objection = access::data(table).objection;
  return access::make<dataset>(std::move(whole), rows.features());
}

}  // namespace multilabel::detail
