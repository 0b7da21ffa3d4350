#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include <multilabel/core/context.hpp>
#include <multilabel/core/feature_view.hpp>
#include <multilabel/detail/columns/column_summary.hpp>

/// Finds a code such as -999, or an outlier, that lies so far from the rest of its column that linear scaling leaves
/// the rest nearly constant. It goes by the empty gap between them, which a merely long tail does not have.
namespace multilabel::detail {

/// The least few distinct values of a column, increasing, with the number of cells that hold each.
struct least_values {
  static constexpr int size = 4;
  static constexpr double unseen = std::numeric_limits<double>::infinity();

  std::array<double, size> values{unseen, unseen, unseen, unseen};
  std::array<double, size> cells{};

  void add(double value, double count) {
    if (value > values.back()) return;
    int place = 0;
    while (values[place] < value) ++place;
    if (values[place] != value) {
      std::copy_backward(values.begin() + place, values.end() - 1, values.end());
      std::copy_backward(cells.begin() + place, cells.end() - 1, cells.end());
      values[place] = value;
      cells[place] = 0;
    }
    cells[place] += count;
  }

  /// The cells that hold one of the first `count` values.
  [[nodiscard]] double cells_of_first(int count) const {
    double sum = 0;
    for (int k = 0; k < count; ++k) sum += cells[k];
    return sum;
  }
};

/// 99, -999, 9999 and so on, which commonly stand for a missing cell.
inline bool looks_like_a_code(double value) {
  double nines = 99;
  while (nines < std::abs(value)) nines = 10 * nines + 9;
  return nines == std::abs(value);
}

/// Both ends of a column.
template <class = void>
class column_ends {
 public:
  /// Notes `count` cells that hold `value`, unless it is missing.
  void add(double value, double count) {
    if (std::isnan(value)) return;
    low_.add(value, count);
    high_.add(-value, count);
    known_ += count;
    zeros_ += value == 0 ? count : 0;
  }

  /// A value that squeezes the rest of the column, alone or with a few others.
  [[nodiscard]] std::optional<double> far_value() const {
    for (int below = 0; below < least_values::size; ++below) {
      for (int above = below == 0 ? 1 : 0; above < least_values::size; ++above) {
        if (are_far(below, above)) return below > 0 ? low_.values[0] : -high_.values[0];
      }
    }
    return std::nullopt;
  }

 private:
  /// Whether the `below` least and the `above` greatest values are far from the rest.
  [[nodiscard]] bool are_far(int below, int above) const {
    constexpr double fewest_varied = 8;     // cells, to show how wide the rest is
    constexpr double most_outliers = 0.25;  // of the cells; more are a cluster, unless they hold a code
    // The least gaps, in widths of the rest. A column that mostly holds one value is like the counts of a rare word,
    // where one great count is ordinary.
    constexpr double gap_to_code = 5;
    constexpr double gap_to_outlier = 30;
    constexpr double gap_to_count = 500;

    const double width = -high_.values[above] - low_.values[below];
    if (!(width > 0)) return false;
    const double rest = known_ - low_.cells_of_first(below) - high_.cells_of_first(above);
    const bool rest_spans_zero = low_.values[below] < 0 && high_.values[above] < 0;
    const double commonest = std::max({low_.cells[below], high_.cells[above], rest_spans_zero ? zeros_ : 0});
    if (rest - commonest < fewest_varied) return false;

    const auto is_far = [&](const least_values& end, int count) {
      if (count == 0) return true;
      const double gap = (end.values[count] - end.values[count - 1]) / width;
      if (looks_like_a_code(end.values[count - 1])) return gap >= gap_to_code;
      return end.cells_of_first(count) <= most_outliers * known_ &&
             gap >= (2 * commonest >= rest ? gap_to_count : gap_to_outlier);
    };
    return is_far(low_, below) && is_far(high_, above);
  }

  least_values low_;
  least_values high_;  // of the negated cells
  double known_ = 0;
  double zeros_ = 0;
};

/// The columns of `x` that hold more than two values. The others, which are most columns of wide data, have no rest.
template <class = void>
std::vector<Index> columns_of_many_values(const feature_view& x, const column_summary& summary) {
  const auto is_inside = [&](Index j, double value) { return value > summary.low[j] && value < summary.high[j]; };
  std::vector<std::uint8_t> has_inner(x.cols());
  row_reader reader(x);
  for (Index i = 0; i < x.rows(); ++i) {
    reader.stored(i).for_each([&](Index j, double value) {
      if (is_inside(j, value)) has_inner[j] = 1;
    });
  }
  std::vector<Index> columns;
  for (Index j = 0; j < x.cols(); ++j) {
    if (x.schema().kind(j) == column_kind::term) continue;  // which no scaler squeezes
    if (has_inner[j] != 0 || (x.is_sparse() && is_inside(j, background(x)[j]))) columns.push_back(j);
  }
  return columns;
}

/// Warns of the first column of `x` that a far value squeezes, and tells whether there are more.
template <class = void>
void warn_of_far_values(const feature_view& x, const column_summary& summary, const context& run) {
  if (!run.on_warning) return;
  const std::vector<Index> columns = columns_of_many_values(x, summary);
  if (columns.empty()) return;
  std::vector<int> place(x.cols(), -1);
  for (int k = 0; k < std::ssize(columns); ++k) place[columns[k]] = k;
  std::vector<column_ends<>> ends(columns.size());
  std::vector<Index> unstored(columns.size(), x.rows());
  row_reader reader(x);
  for (Index i = 0; i < x.rows(); ++i) {
    reader.stored(i).for_each([&](Index j, double value) {
      if (place[j] < 0) return;
      ends[place[j]].add(value, 1);
      --unstored[place[j]];
    });
  }
  std::vector<std::pair<Index, double>> found;
  for (std::size_t k = 0; k < columns.size(); ++k) {
    if (unstored[k] > 0) ends[k].add(background(x)[columns[k]], static_cast<double>(unstored[k]));
    if (const std::optional<double> value = ends[k].far_value()) found.emplace_back(columns[k], *value);
  }
  if (found.empty()) return;
  warn_about(run, "far values", "the value ", found[0].second, " in column '", x.schema().name(found[0].first),
             "' lies so far from the rest that scaling squeezes them into a sliver",
             found.size() > 1 ? concat(" (", found.size(), " columns are like this)") : "",
             "; if it stands for a missing cell, read it as one (--missing), and else use scaler=rank");
}

}  // namespace multilabel::detail
