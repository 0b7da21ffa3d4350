#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <multilabel/core/context.hpp>
#include <multilabel/core/dataset.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/files/byte_source.hpp>
#include <multilabel/io/read_options.hpp>

namespace multilabel {
namespace detail {

/// The rows of a file, as many at a time as are asked for.
class row_batches {
 public:
  virtual ~row_batches() = default;

  /// The next rows, until there are `most_rows` or they take `most_bytes`.
  virtual dataset read(Index most_rows, std::size_t most_bytes) = 0;

  dataset read_all() { return read(std::numeric_limits<Index>::max(), std::numeric_limits<std::size_t>::max()); }
};

/// Reads the header of a file. `features` and `labels` are the columns that its rows must have, or null.
MULTILABEL_ENGINE std::unique_ptr<row_batches> open_rows(const byte_source& source, const read_options& options,
                                                         const schema* features, const schema* labels,
                                                         const context& run);

/// The next `rows` rows of `table`, or fewer if they are very wide.
template <class = void>
dataset next_batch(row_batches& table, Index rows) {
  constexpr std::size_t most_bytes = 16U << 20U;
  if (rows < 1) fail<invalid_option>("batch_reader: a batch must have at least 1 row, not ", rows);
  return table.read(rows, most_bytes);
}

}  // namespace detail

/// Reads an ARFF, CSV, TSV, JSON Lines, fastText, LIBSVM or Extreme Classification file, told apart by name and
/// content. Throws `file_error` with the line and the mend; what is merely doubtful goes to `run` as a warning.
template <detail::readable Source>
dataset read_dataset(Source&& source, const read_options& options = {}, const context& run = {}) {
  return detail::open_rows(detail::byte_source(source), options, nullptr, nullptr, run)->read_all();
}

/// Reads labelled rows under the columns of the training data, which a data set or a model gives. Columns, categories
/// and labels match by name, in any order. Other columns are ignored, and an unseen category counts as missing.
/// Labels that the training data lack are kept apart, in `label_view::unseen`.
/// The options that gave the training cells their meaning hold again.
template <detail::readable Source>
dataset read_test_set(Source&& source, const schema& features, const schema& labels, const read_options& options = {},
                      const context& run = {}) {
  return detail::open_rows(detail::byte_source(source), options, &features, &labels, run)->read_all();
}

/// Gives the rows of a file in batches under a model's features, in memory that does not grow with the file.
/// Columns match as in `read_test_set`; labels are neither needed nor read.
class batch_reader {
 public:
  /// Reads the header, and so reports a missing column at once. A stream must outlive the reader.
  template <detail::readable Source>
  batch_reader(Source&& source, const schema& features, const read_options& options = {}, const context& run = {})
      : table_(detail::open_rows(detail::byte_source(source), options, &features, nullptr, run)) {}

  /// The next `rows` rows, or fewer if they are very wide or the last; nothing at the end. A batch owns its cells.
  template <class = void>
  [[nodiscard]] std::optional<feature_view> next(Index rows = 4096) {
    const dataset batch = detail::next_batch(*table_, rows);
    id_name_ = batch.id_name();
    ids_ = batch.ids();
    kept_ = batch.kept();
    return batch.rows() > 0 ? std::optional(batch.features()) : std::nullopt;
  }

  /// After `next`: the name of the id column that the options or the training data have; empty if the file has none.
  [[nodiscard]] const std::string& id_name() const { return id_name_; }
  /// After `next`: the cell of that column in each row of the batch.
  [[nodiscard]] const std::vector<std::string>& ids() const { return ids_; }
  /// After `next`: the columns that `keep` names, with the cells of the batch.
  [[nodiscard]] const std::vector<kept_column>& kept() const { return kept_; }

 private:
  std::unique_ptr<detail::row_batches> table_;
  std::string id_name_;
  std::vector<std::string> ids_;
  std::vector<kept_column> kept_;
};

/// Gives the rows of `read_test_set` in batches. With a `label_file` there is one batch, since a join needs all rows.
class test_set_reader {
 public:
  /// Reads the header. A stream must outlive the reader.
  template <detail::readable Source>
  test_set_reader(Source&& source, const schema& features, const schema& labels, const read_options& options = {},
                  const context& run = {})
      : table_(detail::open_rows(detail::byte_source(source), options, &features, &labels, run)) {}

  /// The next `rows` rows, or fewer if they are very wide, the last, or left out; nothing at the end.
  template <class = void>
  [[nodiscard]] std::optional<dataset> next(Index rows = 4096) {
    const dataset batch = detail::next_batch(*table_, rows);
    return batch.rows() > 0 || !batch.rows_left_out().empty() ? std::optional(batch) : std::nullopt;
  }

 private:
  std::unique_ptr<detail::row_batches> table_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/read/read_dataset_engine.hpp>
#endif
