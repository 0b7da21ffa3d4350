#include "peers.hpp"

#include <algorithm>
#include <set>

#include <multilabel/validation/assessment.hpp>

#include "../layout.hpp"
#include "../text.hpp"
#include "summary.hpp"

namespace multilabel::cli::comparison {

std::vector<named_text> folds_files(const study_data& set) {
  const dataset& data = set.data;
  const bool has_ids = !data.ids().empty();
  std::string header = has_ids ? "row," + csv_cell(data.id_name()) : "row";
  std::vector<std::string> lines(data.rows());
  for (Index i = 0; i < data.rows(); ++i) {
    lines[i] = concat(data.place_in_file(i), has_ids ? ',' + csv_cell(data.ids()[i]) : "");
  }
  std::vector<std::string> numbers(data.rows());
  bool numbers_suffice = data.rows_left_out().empty();
  for (Index fold = 0; fold < set.splits.size(); ++fold) {
    header += concat(",fold_", fold);
    std::vector<std::string_view> parts(data.rows());
    for (const Index i : set.splits.training_rows(fold)) parts[i] = "train";
    for (const Index i : set.splits.test_rows(fold)) {
      parts[i] = "test";
      numbers_suffice = numbers_suffice && numbers[i].empty();
      numbers[i] = concat(fold);
    }
    for (Index i = 0; i < data.rows(); ++i) {
      lines[i] += concat(',', parts[i]);
      numbers_suffice = numbers_suffice && !parts[i].empty();
    }
  }
  std::vector<named_text> files{{set.name + ".csv", header + '\n' + join(lines, "\n") + '\n'}};
  if (numbers_suffice && !has_name(numbers, "")) files.push_back({set.name + ".txt", join(numbers, "\n") + '\n'});
  return files;
}

std::vector<std::string> peer_methods(const std::vector<sheet>& peers, const std::vector<std::string>& datasets) {
  std::vector<std::string> names;
  for (const sheet& peer : peers) {
    for (const sheet::row& row : peer.rows) {
      const std::string_view name = peer.field(row, "method");
      if (has_name(datasets, peer.field(row, "dataset")) && !has_name(names, name)) names.emplace_back(name);
    }
  }
  return names;
}

void check_peer(const sheet& peer, const std::vector<std::string>& datasets, const std::vector<std::string>& methods,
                const context& run) {
  for (const sheet::row& row : peer.rows) {
    if (!has_name(methods, peer.field(row, "method"))) continue;
    fail<file_error>(peer.place(row), ": the study has a method ", shown(peer.field(row, "method")),
                     " of its own; give one of the two another name");
  }
  const std::vector<std::string> theirs = names_in(peer, "dataset");
  std::vector<std::string> lacking = datasets;
  std::erase_if(lacking, [&](const std::string& name) { return has_name(theirs, name); });
  if (lacking.size() == datasets.size()) {
    fail<file_error>(peer.name, ": no row is on a data set of the study; in its column 'dataset', write ",
                     shown_list(datasets));
  }
  if (lacking.empty() || !run.on_warning) return;
  run.on_warning(
      warning(concat(peer.name, ": no row is on ", shown_list(lacking),
                     ", where a method without a figure ranks last; its column 'dataset' has ", shown_list(theirs))));
}

std::vector<std::string> shared_measures(std::vector<std::string> header, const std::vector<sheet>& peers) {
  if (peers.empty()) return {};
  for (const sheet& peer : peers) {
    std::erase_if(header, [&](const std::string& column) { return !has_name(peer.header, column); });
  }
  std::vector<std::string> names;
  for (const measure_figures& each : choose_measures(header, {})) names.push_back(each.name);
  return names;
}

void include_peer(const sheet& peer, sheet& results) {
  std::set<std::string> datasets;
  std::set<std::string> folds;
  for (const sheet::row& row : results.rows) {
    datasets.emplace(results.field(row, "dataset"));
    folds.insert(concat(results.field(row, "dataset"), '\0', results.field(row, "fold")));
  }
  for (const sheet::row& row : peer.rows) {
    const std::string_view dataset = peer.field(row, "dataset");
    if (!datasets.contains(std::string(dataset))) continue;
    std::string_view fold = peer.field(row, "fold");
    const auto is_ours = [&] { return folds.contains(concat(dataset, '\0', fold)); };
    // A data frame writes fold 1 as 1.0 if a mean leaves a gap in that column.
    if (!is_ours() && fold.size() > 2 && fold.ends_with(".0")) fold.remove_suffix(2);
    if (!fold.empty() && !is_ours()) {
      fail<file_error>(peer.place(row), ": the study has no fold ", shown(fold), " of ", shown(dataset),
                       "; number the folds from 0 as --write-folds does, or give one mean without a fold");
    }
    sheet::row& added = results.rows.emplace_back(sheet::row{.fields = {}, .line = row.line, .file = peer.name});
    for (const std::string& column : results.header) {
      const std::string_view field = column == "fold" ? fold : peer.field(row, column);
      added.fields.emplace_back(column == "release" ? "" : field);  // a peer may well be another release
    }
  }
}

}  // namespace multilabel::cli::comparison
