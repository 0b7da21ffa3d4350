#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include <multilabel/core/label_view.hpp>

namespace multilabel {

namespace detail {

MULTILABEL_ENGINE std::shared_ptr<const row_details> settled(row_details details, Index rows, Index labels) {
  const auto check_size = [&](Index size, const char* what) {
    if (size != 0 && size != rows) fail<invalid_input>("labels: there are ", rows, " rows but ", size, " ", what);
  };
  check_size(std::ssize(details.weights), "weights");
  check_size(std::ssize(details.groups), "groups");
  check_size(std::ssize(details.times), "times");
  bool are_ones = true;
  for (Index i = 0; i < std::ssize(details.weights); ++i) {
    const double weight = details.weights[i];
    if (std::isnan(weight) || weight < 0 || weight > row_details::greatest_weight) {
      fail<invalid_input>("labels: row ", i, " has the weight ", weight, "; a weight is a number from 0 to ",
                          row_details::greatest_weight);
    }
    are_ones = are_ones && weight == 1;
  }
  for (Index i = 0; i < std::ssize(details.times); ++i) {
    if (!std::isfinite(details.times[i])) fail<invalid_input>("labels: the time of row ", i, " is not a finite number");
  }
  const std::vector<int>& unknown = details.unknown.labels;
  details.every_label.resize(std::count(unknown.begin(), unknown.end(), row_details::all_labels) > 0 ? labels : 0);
  std::iota(details.every_label.begin(), details.every_label.end(), 0);
  if (unknown.empty()) details.unknown = {};
  if (details.unseen.labels.empty()) details.unseen = {};
  if (are_ones) details.weights = std::vector<double>();
  if (unknown.empty() && are_ones) details.lines = std::vector<Index>();
  return std::make_shared<const row_details>(std::move(details));
}

MULTILABEL_ENGINE row_details select_details(const row_details& all, std::span<const Index> chosen) {
  return {.unknown = all.unknown.labels.empty() ? label_lists() : all.unknown.select(chosen),
          .weights = select_values(all.weights, chosen),
          .groups = select_values(all.groups, chosen),
          .times = select_values(all.times, chosen),
          .lines = select_values(all.lines, chosen),
          .file = all.file,
          .unseen = all.unseen.labels.empty() ? label_lists() : all.unseen.select(chosen),
          .unseen_names = all.unseen_names};
}

}  // namespace detail

MULTILABEL_ENGINE label_view label_view::rows_at(std::span<const Index> chosen) const {
  detail::check_positions(chosen, rows(), "row");
  return label_view(lists_->select(chosen), schema_).with(detail::select_details(*details_, chosen));
}

MULTILABEL_ENGINE label_view label_view::labels_at(std::span<const Index> chosen) const {
  multilabel::schema names = schema_.select(chosen);
  detail::label_lists subset;
  detail::row_details details = *details_;
  details.unknown = details.unseen = {};
  for (Index i = 0; i < rows(); ++i) {
    for (int k = 0; k < names.size(); ++k) {
      if ((*this)(i, chosen[k])) subset.labels.push_back(k);
      if (!is_known(i, chosen[k])) details.unknown.labels.push_back(k);
    }
    subset.end_row();
    details.unknown.end_row();
  }
  return label_view(std::move(subset), std::move(names)).with(std::move(details));
}

MULTILABEL_ENGINE label_view label_view::hiding(const label_view& cells) const {
  if (cells.rows() != rows() || cells.cols() != cols()) {
    detail::fail<invalid_input>("labels: they are ", rows(), " x ", cols(), " but the unknown cells are ", cells.rows(),
                                " x ", cells.cols());
  }
  detail::label_lists known;
  detail::row_details details = *details_;
  details.unknown = {};
  for (Index i = 0; i < rows(); ++i) {
    for (const int j : relevant(i)) {
      if (!cells(i, j)) known.labels.push_back(j);
    }
    known.end_row();
    std::set_union(unknown(i).begin(), unknown(i).end(), cells.relevant(i).begin(), cells.relevant(i).end(),
                   std::back_inserter(details.unknown.labels));
    details.unknown.end_row();
  }
  return label_view(std::move(known), schema_).with(std::move(details));
}

}  // namespace multilabel
