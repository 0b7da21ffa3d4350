#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <span>
#include <vector>

#include <multilabel/core/context.hpp>
#include <multilabel/detail/base/bit_set.hpp>
#include <multilabel/detail/base/random.hpp>
#include <multilabel/detail/kernels/simd.hpp>
#include <multilabel/detail/views/float_rows.hpp>

namespace multilabel::detail {

/// Rows for a `hinge_solver`, with their columns numbered afresh. The weight of a column that one row has follows from
/// that row's dual variable, so the solver neither stores nor reads it. In text, most columns are such.
struct hinge_rows {
  /// Column 0 is the constant 1.
  float_rows shared;
  /// Under their original columns.
  float_rows lone;
  /// The original of each shared column but the constant.
  std::vector<int> originals;
  /// For each row, the squared length of its shared cells, and of its lone ones.
  std::vector<std::array<float, 2>> squares;

  /// The `chosen` rows of `all`. `places` has a 0 for each column, and is left so.
  hinge_rows(const float_rows& all, std::span<const int> chosen, std::vector<int>& places) {
    constexpr int seen_once = -1;
    std::size_t cells = chosen.size();
    std::size_t columns = 0;
    for (const int i : chosen) {
      cells += all[i].size();
      for (const float_cell& cell : all[i]) {
        int& place = places[cell.column];
        if (place == seen_once) {
          originals.push_back(cell.column);
          place = static_cast<int>(originals.size());
        } else if (place == 0) {
          place = seen_once;
          ++columns;
        }
      }
    }
    lone.cells.resize(columns - originals.size() + 1);
    shared.cells.resize(cells - (columns - originals.size()) + 1);
    Index in_shared = 0;
    Index in_lone = 0;
    for (const int i : chosen) {
      shared.cells[in_shared++] = {0, 1};
      for (const float_cell& cell : all[i]) {  // writes both, to spare a branch that is hard to predict
        const int place = places[cell.column];
        shared.cells[in_shared] = {place, cell.value};
        lone.cells[in_lone] = cell;
        in_shared += place > 0 ? 1 : 0;
        in_lone += place > 0 ? 0 : 1;
      }
      shared.starts.push_back(in_shared);
      lone.starts.push_back(in_lone);
      squares.push_back({static_cast<float>(squared_length(shared[rows() - 1])),
                         static_cast<float>(squared_length(lone[rows() - 1]))});
    }
    shared.cells.pop_back();
    lone.cells.pop_back();
    for (const int column : originals) places[column] = 0;
    for (const float_cell& cell : lone.cells) places[cell.column] = 0;
  }

  [[nodiscard]] Index rows() const { return shared.rows(); }
};

/// When a `hinge_solver` stops: after so many passes, or once the projected gradients of each lane lie this close.
struct hinge_limits {
  int passes;
  double tolerance;
};

/// Minimises |w|²/2 + Σ c_i max(0, 1 - y_i w·x_i)² for several targets y = ±1 on the same rows, one in each lane, by
/// dual coordinate descent (Hsieh, Chang, Lin, Keerthi and Sundararajan, 2008). With D = 1/(2c), a step on a row is
///
///     G = y w·x - 1 + D α,    α' = max(0, α - G / (|x|² + D)),    w += (α' - α) y x.
template <class = void>
class hinge_solver {
 public:
  /// The weights of a column fill one cache line.
  static constexpr Index lanes = 16;

  /// Starts from w = 0, with every cost 0. `x` must outlive it.
  void start(const hinge_rows& x) {
    x_ = &x;
    assign_zeros(weights_, (x.originals.size() + 1) * lanes);
    assign_zeros(states_, x.rows() * 2 * lanes);
  }

  /// For the lanes of row `i`: y D, or 0 where the row does not count.
  std::span<float> targets(Index i) { return {states_.data() + (2 * i + 1) * lanes, lanes}; }

  /// The entry of `targets` for a row of that class and cost.
  static float target(bool is_positive, double cost) {
    return cost > 0 ? static_cast<float>(std::clamp(0.5 / cost, 1e-30, 1e30) * (is_positive ? 1 : -1)) : 0;
  }

  /// Goes on from where it is, on the first `rows` rows.
  void solve(Index rows, const hinge_limits& limits, random_stream& random, const context& run) {
    const simd instructions(run.instructions);
    std::vector<Index> active = indices(rows);
    const auto idle = static_cast<float>(limits.tolerance * limits.tolerance / 16);
    gradient_range last;
    for (int pass = 0; pass < limits.passes; ++pass) {
      check_stop(run);
      random.shuffle(active);
      gradient_range range;
      active.resize(
          instructions.run<float>([this, order = std::span(active), before = &last, now = &range, idle]<class Pack>(
                                      Pack) { return this->template sweep<Pack>(order, *before, *now, idle); }));
      last = range;
      if (range.width() > limits.tolerance) continue;
      if (std::ssize(active) == rows) return;
      // Only the active rows have converged; those that were set aside must be looked at again.
      active = indices(rows);
      last = {};
    }
  }

  /// Calls `visit(column, lane, weight)` for each weight that is larger than `least`, but the constant's.
  template <std::invocable<int, Index, float> Visit>
  void for_each_weight(float least, const Visit& visit) const {
    for (std::size_t k = 0; k < x_->originals.size(); ++k) {
      const float* const weights = weights_.data() + (k + 1) * lanes;
      for_each_larger(weights, least, [&](Index lane) { visit(x_->originals[k], lane, weights[lane]); });
    }
    for (Index i = 0; i < x_->rows(); ++i) {
      const float* const duals = states_.data() + 2 * i * lanes;
      // No lone cell is larger than their length.
      for_each_larger(duals, least / std::sqrt(x_->squares[i][1] + 1e-30F), [&](Index lane) {
        const float factor = std::copysign(duals[lane], duals[lanes + lane]);
        for (const float_cell& cell : x_->lone[i]) {
          if (std::abs(factor * cell.value) > least) visit(cell.column, lane, factor * cell.value);
        }
      });
    }
  }

  [[nodiscard]] float intercept(Index lane) const { return weights_[lane]; }

 private:
  /// The least and the greatest projected gradient of a pass in each lane, or 0.
  struct gradient_range {
    std::array<float, lanes> low{};
    std::array<float, lanes> high{};

    [[nodiscard]] float width() const {
      float widest = 0;
      for (Index lane = 0; lane < lanes; ++lane) widest = std::max(widest, high[lane] - low[lane]);
      return widest;
    }
  };

  /// Calls `visit` with each lane whose entry of `values` is larger in size than `least`. They are few, and so are
  /// first found without a branch, as a sum of powers of two.
  template <std::invocable<Index> Visit>
  static void for_each_larger(const float* values, float least, const Visit& visit) {
    using four = narrow_pack<float>;
    const four zero{};
    four powers{{1, 2, 4, 8}};
    four sum{};
#pragma GCC unroll 4
    for (Index lane = 0; lane < lanes; lane += four::size, powers = powers * 16.0F) {
      const auto own = load_as<four>(values + lane);
      sum += if_less(broadcast<four>(least), greater(own, zero - own), powers, zero);
    }
    const bit_word larger = static_cast<unsigned>(sum_of_lanes(sum));
    for_each_bit({&larger, 1}, visit);
  }

  template <a_pack Pack>
  using lane_packs = std::array<Pack, lanes / Pack::size>;

  template <a_pack Pack>
  MULTILABEL_KERNEL static void add_cell(lane_packs<Pack>& sums, const float* weights, const float_cell& cell) {
    const float* const own = weights + lanes * cell.column;
#pragma GCC unroll 8
    for (std::size_t p = 0; p < sums.size(); ++p) sums[p] += load_as<Pack>(own + p * Pack::size) * cell.value;
  }

  /// w·x, in two sums that do not wait for each other.
  template <a_pack Pack>
  MULTILABEL_KERNEL static lane_packs<Pack> margins(const float* weights, std::span<const float_cell> row) {
    lane_packs<Pack> even{};
    lane_packs<Pack> odd{};
    for (std::size_t k = 0; k + 1 < row.size(); k += 2) {
      add_cell<Pack>(even, weights, row[k]);
      add_cell<Pack>(odd, weights, row[k + 1]);
    }
    if (row.size() % 2 == 1) add_cell<Pack>(even, weights, row.back());
#pragma GCC unroll 8
    for (std::size_t p = 0; p < even.size(); ++p) even[p] += odd[p];
    return even;
  }

  template <a_pack Pack>
  MULTILABEL_KERNEL static void add_row(float* weights, std::span<const float_cell> row,
                                        const lane_packs<Pack>& steps) {
    for (const float_cell cell : row) {
      float* const own = weights + lanes * cell.column;
#pragma GCC unroll 8
      for (std::size_t p = 0; p < steps.size(); ++p) {
        store(own + p * Pack::size, load_as<Pack>(own + p * Pack::size) + steps[p] * cell.value);
      }
    }
  }

  /// A step on each row of `order`. A row is set aside if in every lane its α is 0 and its gradient is above the
  /// greatest projected one of the `last` pass. The others move to the front of `order`, and their number is returned.
  /// A row whose squared projected gradients add up to at most `idle` is not worth the writes of a step.
  template <a_pack Pack>
  MULTILABEL_KERNEL std::size_t sweep(std::span<Index> order, const gradient_range& last, gradient_range& range,
                                      float idle) {
    const Pack zero{};
    const auto one = broadcast<Pack>(1.0F);
    const auto far = broadcast<Pack>(1e30F);
    float* const weights = weights_.data();
    std::size_t kept = 0;
    for (std::size_t k = 0; k < order.size(); ++k) {
      fetch_ahead(order, k);
      const Index i = order[k];
      const std::span<const float_cell> row = x_->shared[i];
      float* const state = states_.data() + 2 * lanes * i;
      const auto [shared_square, lone_square] = x_->squares[i];
      lane_packs<Pack> steps = margins<Pack>(weights, row);
      lane_packs<Pack> duals{};
      Pack slopes{};
      Pack needed{};
#pragma GCC unroll 8
      for (std::size_t p = 0; p < steps.size(); ++p) {
        const std::size_t lane = p * Pack::size;
        const auto dual = load_as<Pack>(state + lane);
        const auto signed_diagonal = load_as<Pack>(state + lanes + lane);
        const Pack sign = if_less(signed_diagonal, zero, zero - one, one);
        // The lone cells add α times their squared length to y w·x. Where a row does not count, α stays at 0.
        const Pack diagonal = sign * signed_diagonal + lone_square;
        const Pack gradient = if_less(zero, sign * signed_diagonal, sign * steps[p] - one + diagonal * dual, far);
        const Pack projected = if_less(zero, dual, gradient, lesser(gradient, zero));
        store(&range.low[lane], lesser(projected, load_as<Pack>(&range.low[lane])));
        store(&range.high[lane], greater(projected, load_as<Pack>(&range.high[lane])));
        const auto bound = load_as<Pack>(&last.high[lane]);
        needed += dual + if_less(if_less(zero, bound, bound, far * 0.5F), gradient, zero, one);
        duals[p] = greater(dual - gradient / (diagonal + shared_square), zero);
        steps[p] = (duals[p] - dual) * sign;
        slopes += projected * projected;
      }
      if (sum_of_lanes(slopes) > idle) {
#pragma GCC unroll 8
        for (std::size_t p = 0; p < duals.size(); ++p) store(state + p * Pack::size, duals[p]);
        add_row<Pack>(weights, row, steps);
      }
      order[kept] = i;
      kept += sum_of_lanes(needed) > 0 ? 1 : 0;
    }
    return kept;
  }

  /// The order is random, so the processor cannot guess what comes after row `k`.
  MULTILABEL_KERNEL void fetch_ahead(std::span<const Index> order, std::size_t k) const {
    if (k + 4 >= order.size()) return;
    prefetch(&x_->shared.starts[order[k + 4]]);
    const Index i = order[k + 2];
    prefetch(&x_->squares[i]);
    prefetch(&states_[2 * lanes * i]);
    prefetch(&states_[2 * lanes * i + lanes]);
    const std::span<const float_cell> row = x_->shared[i];
    constexpr std::size_t cells_of_line = cache_line / sizeof(float_cell);
    for (std::size_t at = 0; at < std::min(row.size(), 8 * cells_of_line); at += cells_of_line) prefetch(&row[at]);
  }

  const hinge_rows* x_ = nullptr;
  aligned_vector<float> weights_;  // [column][lane]
  aligned_vector<float> states_;   // for each row, the lanes' α and then their targets
};

}  // namespace multilabel::detail
