#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <multilabel/chains/chain_inference.hpp>
#include <multilabel/detail/base/parallel.hpp>
#include <multilabel/detail/methods/chain_beam.hpp>
#include <multilabel/detail/methods/f1_maximiser.hpp>

namespace multilabel::detail {

/// Throws `file_error` unless `order` lists one link for each label, and each link reads only earlier ones.
MULTILABEL_ENGINE void check_inference(const inference_settings& settings, const link_network& links,
                                       std::span<const Index> order) {
  const Index most = settings.kind == chain_inference::monte_carlo ? most_draws : most_width;
  expect_consistent(inference_names.has(settings.kind) && settings.effort >= 1 &&
                        (settings.kind == chain_inference::exact || settings.effort <= most),
                    "the inference of a chain");
  expect_consistent(links.size() == std::ssize(order) && order.size() == links.outputs().size(),
                    "the links of a chain");
  std::vector<bool> is_earlier(links.size());
  for (const Index label : order) {
    const Index link = links.outputs()[label];
    for (const Index input : links.inputs(link)) expect_consistent(is_earlier[input], "the order of a chain");
    expect_consistent(!is_earlier[link], "the order of a chain");
    is_earlier[link] = true;
  }
}

/// Finds the label sets of ranges of the rows of one view, and writes them to a prediction. All that it is given must
/// outlive it, and each thread needs its own.
template <class = void>
class set_finder {
 public:
  set_finder(const inference_settings& settings, const link_network& links, std::span<const Index> order,
             const feature_view& x, prediction& result, const context& run)
      : settings_(settings),
        order_(order),
        x_(&x),
        result_(&result),
        scorer_(make_prefix_scorer(access::wiring(links), x, run)),
        // A wider beam than there are sets would stay partly empty.
        beam_(std::min(settings.effort, Index{1} << std::min<Index>(links.size(), 32)), simd(run.instructions)) {
    for (const Index label : order) chain_.push_back(links.outputs()[label]);
  }

  /// A label's score is the share of the beam's weight that has it.
  void by_beam(Index begin, Index end, const context& run) {
    const Index rows = end - begin;
    scorer_->load(begin, end);
    beam_.search(*scorer_, chain_, rows, run);
    const double* const weights = beam_.weights();
    std::vector<double> totals(rows);
    for (Index k = 0; k < beam_.count(); ++k) {
      for (Index i = 0; i < rows; ++i) totals[i] += weights[k * rows + i];
    }
    for (Index step = 0; step < steps(); ++step) {
      double* const scores = &result_->scores(begin, order_[step]);
      int* const labels = &result_->labels(begin, order_[step]);
      beam_.weigh(chain_[step], scores);
      for (Index i = 0; i < rows; ++i) scores[i] /= totals[i];
      for (Index i = 0; i < rows; ++i) labels[i] = beam_.sets().has(i, chain_[step]) ? 1 : 0;
    }
    for (Index i = 0; i < rows && settings_.kind == chain_inference::beam_f1; ++i) maximise_f1(begin, i, rows);
  }

  /// The likeliest of each row's sets, of which set 0 is the greedy one and the others are drawn.
  void by_draws(Index begin, Index end, const context& run) {
    const Index rows = end - begin;
    const Index count = settings_.effort + 1;
    const Index places = count * rows;
    std::vector<random_stream> streams = streams_of(begin, end);
    std::vector<double> probabilities(steps() * places);
    std::vector<double> logs(places);
    scorer_->load(begin, end);
    sets_.reset(places, steps());
    for (Index step = 0; step < steps(); ++step) {
      check_stop(run);
      double* const p = &probabilities[step * places];
      scorer_->score(chain_[step], sets_, count, p, run);
      for (Index place = 0; place < places; ++place) {
        const bool value = place < rows ? p[place] >= 0.5 : streams[place % rows].uniform() < p[place];
        sets_.set(place, chain_[step], value);
        logs[place] += log_of(value, p[place]);
      }
    }
    for (Index i = 0; i < rows; ++i) {
      Index best = i;
      for (Index place = i; place < places; place += rows) best = logs[place] > logs[best] ? place : best;
      answer(begin + i, best, &probabilities[best], count * rows);
    }
  }

  /// Branch and bound, depth first and the likelier value first, so that the first set is the greedy one. A prefix is
  /// left once it is no likelier than the best set, since each further link only lowers it. False if the budget ends
  /// the search.
  bool exactly(Index row, const context& run) {
    constexpr Index between_polls = 1024;
    std::vector<double> p(steps());
    std::vector<double> logs(steps() + 1);  // of the current prefix of each length
    double best = -std::numeric_limits<double>::infinity();
    scorer_->load(row, row + 1);
    sets_.reset(1, steps());
    const auto take = [&](Index step, bool value) {
      sets_.set(0, chain_[step], value);
      logs[step + 1] = logs[step] + log_of(value, p[step]);
    };
    for (Index length = 0, extended = 0;;) {
      for (; length < steps() && logs[length] > best; ++length) {
        if (++extended > std::max(settings_.effort, steps())) return false;
        if (extended % between_polls == 0) check_stop(run);
        scorer_->score(chain_[length], sets_, 1, &p[length], run);
        take(length, p[length] >= 0.5);
      }
      if (logs[length] > best) {
        best = logs[length];
        answer(row, 0, p.data(), 1);
      }
      // Back to the last link that has only had its likelier value.
      while (length > 0 && sets_.has(0, chain_[length - 1]) != (p[length - 1] >= 0.5)) --length;
      if (length == 0) return true;
      take(length - 1, p[length - 1] < 0.5);
    }
  }

 private:
  [[nodiscard]] Index steps() const { return std::ssize(chain_); }

  static double log_of(bool value, double p) { return std::log(value ? p : 1 - p); }

  /// Gives `row` the set at `place`, whose links' probabilities lie `stride` apart.
  void answer(Index row, Index place, const double* probabilities, Index stride) {
    for (Index step = 0; step < steps(); ++step) {
      result_->scores(row, order_[step]) = probabilities[step * stride];
      result_->labels(row, order_[step]) = sets_.has(place, chain_[step]) ? 1 : 0;
    }
  }

  /// Replaces the likeliest set of row `begin + i` by the one with the greatest expected F1 over its beam.
  void maximise_f1(Index begin, Index i, Index rows) {
    std::vector<weighted_set> sets(beam_.count());
    for (Index k = 0; k < beam_.count(); ++k) {
      sets[k].weight = beam_.weights()[k * rows + i];
      for (Index step = 0; step < steps(); ++step) {
        if (beam_.sets().has(k * rows + i, chain_[step])) sets[k].labels.push_back(order_[step]);
      }
    }
    for (const Index label : sets[0].labels) result_->labels(begin + i, label) = 0;
    for (const Index label : best_f1_set(sets)) result_->labels(begin + i, label) = 1;
  }

  /// A stream for each row, from the seed and the row's cells, so that batches, threads and storage change nothing.
  /// Cells are rounded to 2^-24 first, since scaling may round a sparse row differently.
  [[nodiscard]] std::vector<random_stream> streams_of(Index begin, Index end) const {
    const auto hash = [](Index j, double cell) {
      return derive_seed(std::bit_cast<std::uint64_t>(std::round(cell * 0x1p24) + 0.0), j);  // adding turns -0 into 0
    };
    const std::span<const double> unstored = background(*x_);
    std::uint64_t empty_row = 0;
    for (Index j = 0; j < std::ssize(unstored); ++j) empty_row += hash(j, unstored[j]);
    std::vector<random_stream> streams;
    row_reader reader(*x_);
    for (Index i = begin; i < end; ++i) {
      std::uint64_t sum = empty_row;
      reader.stored(i).for_each(
          [&](Index j, double cell) { sum += hash(j, cell) - (unstored.empty() ? 0 : hash(j, unstored[j])); });
      streams.emplace_back(derive_seed(settings_.seed, static_cast<Index>(sum)));
    }
    return streams;
  }

  inference_settings settings_;
  std::span<const Index> order_;
  std::vector<Index> chain_;  // the links of those labels
  const feature_view* x_;
  prediction* result_;
  std::unique_ptr<prefix_scorer> scorer_;
  chain_beam<> beam_;
  prefix_table sets_;
};

MULTILABEL_ENGINE prediction infer_sets(const inference_settings& settings, const link_network& links,
                                        std::span<const Index> order, const feature_view& x, const context& run) {
  const Index labels = links.size();
  const bool is_exact = settings.kind == chain_inference::exact;
  const bool draws = settings.kind == chain_inference::monte_carlo;
  const Index sets = is_exact ? 1 : settings.effort + 1;
  Index inputs = 0;
  for (Index link = 0; link < labels; ++link) inputs += std::ssize(links.inputs(link));

  constexpr double cache_bytes = 1 << 18;
  const double row_bytes = chain_beam<>::row_bytes(sets, labels) + sizeof(double) * area(labels, draws ? sets + 2 : 2);
  const Index chunk = std::clamp<Index>(static_cast<Index>(cache_bytes / row_bytes), 1, is_exact ? 4 : 32);
  // The parents of a tree lie apart, and those of a full chain together.
  const Index tables = std::min(inputs, labels * groups_of(labels, 2 * parent_sums::links) + labels);
  loop shape{
      .count = groups_of(x.rows(), chunk),
      .work = data_of(x).stored * static_cast<double>(labels) / 8 + area(x.rows(), sets * (10 * labels + tables)),
      .step_bytes = row_bytes * static_cast<double>(chunk) + area(tables, sizeof(parent_sums))};
  const context inner = reserve_prediction(run, x.rows(), labels);
  require_memory(inner, shape.step_bytes, "the inference of a chain", "use a narrower beam, or fewer draws");

  prediction result{Eigen::MatrixXd(x.rows(), labels), Eigen::MatrixXi(x.rows(), labels)};
  std::vector<char> is_cut_short(is_exact ? x.rows() : 0);
  std::vector<std::optional<set_finder<>>> finders(worker_count(inner, shape));
  shape.count = x.rows();
  parallel_ranges(inner, shape, chunk, [&](Index begin, Index end, const worker& self) {
    std::optional<set_finder<>>& finder = finders[self.id];
    if (!finder) finder.emplace(settings, links, order, x, result, run);
    if (is_exact) {
      for (Index i = begin; i < end; ++i) is_cut_short[i] = finder->exactly(i, self.run) ? 0 : 1;
    } else if (draws) {
      finder->by_draws(begin, end, self.run);
    } else {
      finder->by_beam(begin, end, self.run);
    }
  });
  if (const Index count = std::count(is_cut_short.begin(), is_cut_short.end(), 1); count > 0) {
    warn_about(run, "exact inference", "cc: exact inference stopped after ", settings.effort, " prefixes on ", count,
               " of ", x.rows(), " rows, which get the likeliest set found so far; raise max-prefixes, or use a beam");
  }
  return result;
}

}  // namespace multilabel::detail
