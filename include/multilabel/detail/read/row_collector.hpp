#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <multilabel/core/dataset.hpp>
#include <multilabel/detail/base/name_index.hpp>
#include <multilabel/detail/read/date_features.hpp>
#include <multilabel/detail/read/line_reader.hpp>
#include <multilabel/detail/read/remembered_options.hpp>
#include <multilabel/detail/read/row_parser.hpp>
#include <multilabel/detail/read/unknown_labels.hpp>
#include <multilabel/detail/views/row_source.hpp>

namespace multilabel::detail {

/// Storage that grows by blocks, so that what it holds is never copied and never moves.
template <class T>
class block_storage {
 public:
  /// The stored copy of `items`.
  const T* append(std::span<const T> items) {
    if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < items.size()) {
      blocks_.emplace_back().reserve(std::max(items.size(), std::clamp(size_, smallest_block, largest_block)));
    }
    std::vector<T>& block = blocks_.back();
    block.insert(block.end(), items.begin(), items.end());
    size_ += items.size();
    return block.data() + (block.size() - items.size());
  }

  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  static constexpr std::size_t smallest_block = 1U << 10U;
  static constexpr std::size_t largest_block = 1U << 20U;

  std::vector<std::vector<T>> blocks_;
  std::size_t size_ = 0;
};

/// The features of a file.
template <class = void>
class collected_rows final : public row_source {
 public:
  void add(const parsed_row& row) {
    const std::span<const double> values(values_.append(row.values), row.values.size());
    const bool is_dense = row.columns.size() < values.size();
    rows_.push_back({values, is_dense ? nullptr : columns_.append(row.columns)});
  }

  /// Rows without cells were taken for sparse ones.
  void make_dense() {
    for (feature_row& row : rows_) row.columns = nullptr;
  }

  feature_row read(Index i, row_buffer& /*buffer*/) const override { return rows_[i]; }

  [[nodiscard]] Index rows() const { return std::ssize(rows_); }
  [[nodiscard]] std::size_t cells() const { return values_.size(); }

  [[nodiscard]] std::size_t bytes() const {
    return values_.size() * sizeof(double) + columns_.size() * sizeof(int) + rows_.size() * sizeof(feature_row);
  }

 private:
  block_storage<double> values_;
  block_storage<int> columns_;
  std::vector<feature_row> rows_;
};

/// Makes a data set of parsed rows.
template <class = void>
class row_collector {
 public:
  /// `unseen` numbers the labels that the training data lack, in all batches of the file.
  row_collector(const line_reader& lines, const read_request& request, name_index& unseen)
      : lines_(&lines), request_(&request), unseen_(&unseen) {}

  [[nodiscard]] Index rows() const { return features_->rows(); }
  [[nodiscard]] std::size_t bytes() const {
    return features_->bytes() + (labels_.labels.size() + details_.unknown.labels.size()) * sizeof(int) + string_bytes_;
  }

  /// Takes the texts out of `row`.
  void add(parsed_row& row) {
    add_strings(row);
    add_unseen(row);
    add_details(row);
    features_->add(row);
    has_missing_ = has_missing_ || any_missing(row.values);
    labels_.labels.insert(labels_.labels.end(), row.labels.begin(), row.labels.end());
    labels_.end_row();
    if (bytes() >= next_memory_check_) {
      lines_->check_memory(static_cast<double>(bytes()) + area(rows(), sizeof(Index) * lists_of_rows()), row.line);
      next_memory_check_ = bytes() + bytes() / 16;
    }
  }

  /// `skipped` are the places of the rows that were left out.
  dataset finish(file_columns columns, std::vector<Index> skipped) && {
    if (!columns.background) features_->make_dense();
    order_labels(columns.label_positions);
    if (!details_.weights.empty()) details_.weights.resize(rows(), 1);
    details_.file = lines_->file().name();
    if (!details_.unseen.labels.empty()) details_.unseen.starts.resize(rows() + 1, details_.unseen.starts.back());
    if (unseen_->size() > 0) details_.unseen_names = std::make_shared<const std::vector<std::string>>(unseen_->names());
    kept_.resize(columns.kept.size());
    for (std::size_t k = 0; k < kept_.size(); ++k) {
      kept_[k].name = columns.kept[k];
      kept_[k].cells.resize(rows());
    }
    feature_data features{.source = features_,
                          .schema = std::move(columns.features),
                          .rows = rows(),
                          .stored = static_cast<double>(features_->cells()),
                          .background = columns.background,
                          .may_have_missing = has_missing_ || (columns.background && any_missing(*columns.background))};
    if (features.schema.has_text())
      features.texts = std::make_shared<const std::vector<std::string>>(std::move(texts_));
    features = date_features<>::expanded(std::move(features), columns.dates);
    features.schema = with_meanings(features.schema, *request_, columns);
    const label_view labels =
        access::with(access::make<label_view>(std::move(labels_), std::move(columns.labels)), std::move(details_));
    keyed_text objection = columns.has_label_columns ? review_blanks(labels, *lines_) : keyed_text{};
    return access::make<dataset>(labelled_rows{labels, std::move(columns.id_name), std::move(ids_), std::move(skipped),
                                               std::move(objection), std::move(kept_)},
                                 access::make<feature_view>(std::move(features)));
  }

 private:
  static bool any_missing(std::span<const double> values) {
    Index missing = 0;  // a count has no early exit, and so vectorizes
    for (const double value : values) missing += std::isnan(value) ? 1 : 0;
    return missing > 0;
  }

  void add_strings(parsed_row& row) {
    const auto store = [&](std::vector<std::string>& list, std::string text) {
      string_bytes_ += sizeof(std::string) + list.emplace_back(std::move(text)).size();
    };
    if (row.id) store(ids_, *row.id);
    for (auto& [feature, text] : row.texts) {
      const Index sparse_place =
          std::lower_bound(row.columns.begin(), row.columns.end(), feature) - row.columns.begin();
      row.values[row.columns.empty() ? feature : sparse_place] = static_cast<double>(texts_.size());
      store(texts_, std::move(text));
    }
    kept_.resize(std::max(kept_.size(), row.kept.size()));
    for (std::size_t k = 0; k < row.kept.size(); ++k) {
      kept_[k].cells.resize(rows());
      store(kept_[k].cells, std::move(row.kept[k]));
    }
  }

  void add_unseen(const parsed_row& row) {
    if (row.unseen.empty()) return;
    label_lists& lists = details_.unseen;
    lists.starts.resize(rows() + 1, lists.starts.back());
    for (const std::string& name : row.unseen) {
      if (unseen_->find(name) == name_index::absent) lines_->keep(2, name_index::bytes_per_name + name.size());
      lists.labels.push_back(unseen_->add(name));
    }
    const auto begin = lists.labels.begin() + lists.starts.back();
    std::sort(begin, lists.labels.end());
    lists.labels.erase(std::unique(begin, lists.labels.end()), lists.labels.end());
    lists.end_row();
  }

  void add_details(const parsed_row& row) {
    if (!request_->is_labelled()) return;
    details_.lines.push_back(row.line);
    if (row.group) details_.groups.push_back(*row.group);
    if (row.time) details_.times.push_back(*row.time);
    if (row.weight != 1 && !request_->options.ignore_weights) {
      if (row.weight > row_details::greatest_weight)
        lines_->fail_at(row.line, "the weight is above ", row_details::greatest_weight);
      details_.weights.resize(rows(), 1);
      details_.weights.push_back(row.weight);
    }
    if (row.unknown.empty()) return;
    label_lists& unknown = details_.unknown;
    unknown.starts.resize(rows() + 1, unknown.starts.back());
    unknown.labels.insert(unknown.labels.end(), row.unknown.begin(), row.unknown.end());
    unknown.end_row();
  }

  /// How many lists have a number for each row.
  [[nodiscard]] Index lists_of_rows() const {
    const auto count = [](const auto& list) { return list.empty() ? 0 : 1; };
    return 1 + count(details_.lines) + count(details_.groups) + count(details_.times) + count(details_.weights) +
           count(details_.unknown.labels) + count(details_.unseen.labels);
  }

  /// Gives the labels their final positions, and sorts those of each row without repeats.
  void order_labels(std::span<const int> positions) {
    label_lists& unknown = details_.unknown;
    const bool has_doubts = std::count(positions.begin(), positions.end(), row_details::all_labels) > 0;
    if (!unknown.labels.empty() || has_doubts) unknown.starts.resize(rows() + 1, unknown.starts.back());
    for (std::vector<int>* const labels : {&labels_.labels, &unknown.labels}) {
      for (int& label : *labels)
        label = positions.empty() || label == row_details::all_labels ? label : positions[label];
    }
    label_lists hidden;
    std::vector<int>& all = labels_.labels;
    Index kept = 0;
    for (Index i = 0; i < rows(); ++i) {
      const auto begin = all.begin() + std::exchange(labels_.starts[i], kept);
      auto end = all.begin() + labels_.starts[i + 1];
      std::sort(begin, end);
      end = std::unique(begin, end);
      if (unknown.rows() > 0) add_unknown(hidden, unknown[i], {begin, end});
      for (const int label : std::span(begin, std::remove(begin, end, row_details::all_labels))) all[kept++] = label;
    }
    labels_.starts.back() = kept;
    all.resize(kept);
    unknown = std::move(hidden);
  }

  /// Adds a row with those of the `unknown` labels that are not among its sorted `labels`.
  static void add_unknown(label_lists& lists, std::span<const int> unknown, std::span<const int> labels) {
    std::vector<int> own(unknown.begin(), unknown.end());
    if (!labels.empty() && labels.back() == row_details::all_labels) own.assign(1, row_details::all_labels);
    std::sort(own.begin(), own.end());
    own.erase(std::unique(own.begin(), own.end()), own.end());
    for (const int label : own) {
      if (label == row_details::all_labels || !std::binary_search(labels.begin(), labels.end(), label))
        lists.labels.push_back(label);
    }
    lists.end_row();
  }

  const line_reader* lines_;
  const read_request* request_;
  name_index* unseen_;
  std::shared_ptr<collected_rows<>> features_ = std::make_shared<collected_rows<>>();
  label_lists labels_;
  row_details details_;
  std::vector<std::string> ids_;
  std::vector<std::string> texts_;
  std::vector<kept_column> kept_;
  std::size_t string_bytes_ = 0;
  bool has_missing_ = false;
  std::size_t next_memory_check_ = 1U << 12U;
};

}  // namespace multilabel::detail
