#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>

#include <multilabel/io/read_dataset.hpp>

/// What the fuzz targets of the readers demand: any bytes give an `error` or a sound data set, and the same bytes give
/// the same rows again when they are read under its columns.
namespace multilabel::testing {

inline void demand(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "violated: %s\n", what);
  std::abort();
}

/// The first byte of an input chooses among options, and the rest is the file.
struct fuzz_input {
  unsigned switches = 0;
  std::string_view file;

  fuzz_input(const std::uint8_t* data, std::size_t size) : file(reinterpret_cast<const char*>(data), size) {
    if (file.empty()) return;
    switches = data[0];
    file.remove_prefix(1);
  }

  [[nodiscard]] bool has(unsigned bit) const { return ((switches >> bit) & 1U) != 0; }
};

/// Limits under which no input is slow.
inline read_options small_limits() { return {.max_columns = 200, .max_labels = 100, .max_line_bytes = 2000}; }

inline void check_sound(const dataset& data) {
  const feature_view& x = data.features();
  const bool has_missing = detail::check_cells(detail::data_of(x), x.schema(), true);
  demand(!has_missing || detail::data_of(x).may_have_missing, "missing cells are announced");
  demand(data.id_name().empty() || std::ssize(data.ids()) == data.rows(), "each row has an id");
  const label_view& y = data.known_labels();
  detail::row_reader reader(x);
  for (Index i = 0; i < data.rows(); ++i) {
    const detail::feature_row row = reader.stored(i);
    demand(row.is_dense() != x.is_sparse(), "rows are all dense or all sparse");
    demand(!row.is_dense() || row.size() == x.cols(), "a dense row is full");
    Index previous = -1;
    row.for_each(
        [&](Index j, double /*value*/) { demand(std::exchange(previous, j) < j && j < x.cols(), "columns increase"); });
    previous = -1;
    for (const Index j : y.relevant(i)) demand(std::exchange(previous, j) < j && j < y.cols(), "labels increase");
    previous = -1;
    for (const Index j : detail::access::data(data).labels.unknown(i)) {
      demand(std::exchange(previous, j) < j && j < y.cols() && !y(i, j),
             "unknown labels increase, and are not relevant");
    }
  }
}

inline void check_same_rows(const feature_view& all, Index first, const feature_view& part) {
  demand(part.cols() == all.cols() && first + part.rows() <= all.rows(), "the shape is the same");
  const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  detail::row_reader expected(all);
  detail::row_reader actual(part);
  for (Index i = 0; i < part.rows(); ++i) {
    const std::span<const double> row = actual.dense(i);
    const std::span<const double> wanted = expected.dense(first + i);
    for (Index j = 0; j < all.cols(); ++j) {
      demand(all.schema().is_text(j) ? part.text(i, j) == all.text(first + i, j) : same(row[j], wanted[j]),
             "the cells are the same");
    }
  }
}

inline void check_reader(std::string_view file, const read_options& options) {
  const context run{.on_warning = [](const warning& note) { demand(!note.message().empty(), "a warning has a text"); }};
  const auto stream = [&] { return std::istringstream(std::string(file)); };
  std::optional<dataset> data;
  try {
    data = read_dataset(stream(), options, run);
  } catch (const file_error&) {
    return;
  } catch (const budget_exceeded&) {
    return;
  }
  check_sound(*data);
  const schema& features = data->features().schema();
  const dataset again = read_test_set(stream(), features, data->label_schema(), options, run);
  check_sound(again);
  if (!data->rows_left_out().empty()) return;  // an empty row is no row only in training
  demand(again.rows() == data->rows(), "the rows are as many");
  check_same_rows(data->features(), 0, again.features());
  demand(again.known_labels().counts() == data->known_labels().counts(), "the labels are the same");

  std::istringstream input = stream();
  batch_reader batches(input, features, options, run);
  Index rows = 0;
  for (; const auto batch = batches.next(2); rows += batch->rows()) check_same_rows(data->features(), rows, *batch);
  demand(rows == data->rows(), "the batches hold all rows");
}

/// The file need not fit the columns of a model.
inline void check_foreign_columns(std::string_view file, const read_options& options, const schema& features,
                                  const schema& labels) {
  try {
    check_sound(read_test_set(std::istringstream(std::string(file)), features, labels, options));
  } catch (const file_error&) {       // NOLINT(*-empty-catch): a refusal is a right answer
  } catch (const budget_exceeded&) {  // NOLINT(*-empty-catch)
  }
}

/// The columns of the seed files, in another order.
inline schema song_features() { return schema({{"genre", {"rock", "jazz"}}, {"tempo"}}); }
inline schema song_labels() { return detail::named_labels({"sad", "calm"}); }

}  // namespace multilabel::testing
