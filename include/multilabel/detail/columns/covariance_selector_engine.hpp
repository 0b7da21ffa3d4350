#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <mutex>
#include <numeric>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include <multilabel/detail/archive/opaque_codec.hpp>
#include <multilabel/detail/base/parallel.hpp>
#include <multilabel/detail/columns/column_steps.hpp>
#include <multilabel/detail/kernels/vector_ops.hpp>
#include <multilabel/detail/views/label_totals.hpp>
#include <multilabel/transform/covariance_selector.hpp>

namespace multilabel {
namespace detail {

/// The scores of the features that a selection reads, and where those stand among all features.
struct selection_scores {
  /// The same for all features, made when a caller first asks, since there may be millions.
  struct widened {
    std::mutex turn;
    std::vector<double> scores;
    std::vector<Index> kept;
  };

  std::vector<double> scores;
  /// Both are blank if it reads all.
  used_columns among = {};
  schema all_columns = {};
  std::shared_ptr<widened> all = std::make_shared<widened>();

  [[nodiscard]] auto fields() const { return std::tuple_cat(std::tie(scores), since<2>(among), since<2>(all_columns)); }
};

MULTILABEL_INSTANTIATE(struct codec<opaque<selection_scores>>);

}  // namespace detail

MULTILABEL_ENGINE fitted_selection::fitted_selection(fitted_columns columns,
                                                     detail::opaque<detail::selection_scores> scores)
    : columns_(std::move(columns)), scores_(std::move(scores)) {
  const auto* const select = steps().steps.empty() ? nullptr : std::get_if<detail::select_step>(&steps().steps.back());
  const Index count = std::ssize(scores_->scores);
  detail::expect_consistent(
      select != nullptr && detail::all_below(select->kept(), count) &&
          (scores_->among.are_all() || scores_->among.outputs(scores_->all_columns.size()) == count),
      "the kept features");
  for (const Index j : select->kept()) scores_->all->kept.push_back(scores_->among.original(j));
}

MULTILABEL_ENGINE feature_view fitted_selection::apply(const feature_view& x, const context& run) const {
  if (scores_->among.are_all() || x.cols() == columns_.input_schema().size()) return columns_.transform(x, run);
  return columns_.transform(scores_->among.view(detail::conform(x, scores_->all_columns, run)), run);
}

MULTILABEL_ENGINE const schema& fitted_selection::all_columns() const {
  return scores_->among.are_all() ? columns_.input_schema() : scores_->all_columns;
}

MULTILABEL_ENGINE const std::vector<double>& fitted_selection::all_scores() const {
  const auto& [scores, among, columns, all] = *scores_;
  if (among.are_all()) return scores;
  const std::scoped_lock lock(all->turn);
  if (!all->scores.empty()) return all->scores;
  all->scores.resize(columns.size());
  for (Index j = 0; j < std::ssize(scores); ++j) all->scores[among.original(j)] = scores[j];
  return all->scores;
}

MULTILABEL_ENGINE const std::vector<Index>& fitted_selection::kept_places() const { return scores_->all->kept; }

namespace detail {

/// Σ |cov(feature, label)| over the labels `first` to `last`, for each feature, each over the rows that know the label.
MULTILABEL_ENGINE std::vector<double> covariance_sums(const feature_view& x, const label_view& y,
                                                      const label_totals& totals, Index first, Index last) {
  // Row 0 sums over all rows, row 1 + k over those with label first + k, and row 1 + labels + k over those in which it
  // is unknown. The background cancels out.
  const Index cols = x.cols();
  const Index labels = last - first;
  std::vector<double> sums((1 + (y.has_unknown() ? 2 : 1) * labels) * cols);
  const std::span<const double> unstored = background(x);
  row_reader reader(x);
  for (Index i = 0; i < x.rows(); ++i) {
    const feature_row row = reader.stored(i);
    const auto add_to = [&, weight = y.weight(i)](Index k) {
      double* const sum = sums.data() + k * cols;
      if (row.is_dense()) {
        add_scaled(sum, weight, row.values.data(), cols);
      } else {
        row.for_each([=](Index j, double value) { sum[j] += weight * (value - unstored[j]); });
      }
    };
    add_to(0);
    for (const int label : y.relevant(i)) {
      if (label >= first && label < last) add_to(1 + label - first);
    }
    for (const int label : y.unknown(i)) {
      if (label >= first && label < last) add_to(1 + labels + label - first);
    }
  }
  std::vector<double> total(cols);
  for (Index k = 0; k < labels; ++k) {
    const double share = totals.with[first + k] / totals.known[first + k];
    const double divisor = std::max(1.0, totals.known[first + k] - 1);
    for (Index j = 0; j < cols; ++j) {
      const double known = sums[j] - (y.has_unknown() ? sums[(1 + labels + k) * cols + j] : 0);
      total[j] += std::abs(sums[(1 + k) * cols + j] - share * known) / divisor;
    }
  }
  return total;
}

/// Each feature's IeC (Eq. 5 of the PCC-FS paper): the mean over the labels of |cov(feature, label)|, with the divisor
/// n - 1.
MULTILABEL_ENGINE std::vector<double> covariance_scores(const feature_view& x, const label_view& y,
                                                        const context& run) {
  const Index group = std::max<Index>(8, 2'000'000 / (x.cols() + 1));  // labels whose sums fit in 16 MB
  std::vector<std::vector<double>> parts(groups_of(y.cols(), group));
  const loop shape{
      .count = y.cols(),
      .work = data_of(x).stored * static_cast<double>(parts.size()),
      .step_bytes = sizeof(double) * area((y.has_unknown() ? 2 : 1) * std::min(group, y.cols()) + 1, x.cols())};
  const double parts_bytes = sizeof(double) * area(std::ssize(parts), x.cols());
  require_memory(run, parts_bytes + shape.step_bytes, "the covariance of features and labels",
                 "use fewer features or labels");
  const label_totals totals(y);
  parallel_ranges(holding(run, parts_bytes, "covariances"), shape, group, [&](Index first, Index last, const worker&) {
    parts[first / group] = covariance_sums(x, y, totals, first, last);
  });
  std::vector<double> scores(x.cols());
  const auto divisor = static_cast<double>(y.cols());
  for (const std::vector<double>& part : parts) add_scaled(scores.data(), 1 / divisor, part.data(), x.cols());
  return scores;
}

/// Eq. 6: a feature is dropped if μ - IeC > sigmas × σ, where μ and σ are the mean and the deviation of all IeC.
/// Besides `scores`, those include `zeros` features whose IeC is 0.
MULTILABEL_ENGINE
select_step drop_low_scores(const std::vector<double>& scores, Index zeros, double sigmas) {
  constexpr double rounding = 1e-12;  // keeps equal scores from being told apart
  const auto count = static_cast<double>(std::ssize(scores) + zeros);
  const double mean = std::accumulate(scores.begin(), scores.end(), 0.0) / count;
  double squares = static_cast<double>(zeros) * mean * mean;
  for (const double score : scores) squares += (score - mean) * (score - mean);
  const double least = mean - sigmas * std::sqrt(squares / std::max(1.0, count - 1)) - rounding * mean;
  std::vector<std::uint8_t> keeps(scores.size());
  for (std::size_t j = 0; j < scores.size(); ++j) keeps[j] = scores[j] < least ? 0 : 1;
  return select_step(std::move(keeps));
}

MULTILABEL_ENGINE fitted_selection select_by_covariance(const feature_view& x, const label_view& y, double sigmas,
                                                        const context& run, const fitted_columns* scaler) {
  const bool is_ready =
      data_of(x).is_scaled && !data_of(x).may_have_missing && !has_nominal(x.schema()) && !x.schema().has_text();
  const fitted_columns encoder =
      is_ready ? unchanged(x.schema()) : fit_columns(x, scaling::none, false, run, y.weights());
  const used_columns among = scaler != nullptr ? access::steps(*scaler).used : used_columns();
  std::vector<double> scores = covariance_scores(encoder.transform(x, run), y, run);
  require_memory(run, area(std::ssize(scores), sizeof(column) + 32), "naming the selected features",
                 "use fewer features");
  select_step select = drop_low_scores(scores, among.unused(), sigmas);
  schema kept = encoder.output_schema().select(select.kept());
  column_steps steps = access::steps(encoder);
  steps.steps.emplace_back(std::move(select));
  return access::make<fitted_selection>(
      access::make<fitted_columns>(x.schema(), std::move(kept), opaque(std::move(steps)), false),
      opaque(selection_scores{std::move(scores), among, among.are_all() ? schema() : scaler->input_schema()}));
}

}  // namespace detail

}  // namespace multilabel
