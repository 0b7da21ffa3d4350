#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <multilabel/core/label_view.hpp>
#include <multilabel/detail/base/aligned_vector.hpp>
#include <multilabel/detail/kernels/sigmoid.hpp>
#include <multilabel/detail/trees/gradient_tile.hpp>

namespace multilabel::detail {

/// The state of one booster: for each row and label, the odds that it gives to the truth, with a minus where the label
/// is absent. With s the sign of such a number z, the residual y - p is 1 / (z + s), and a step of the log odds is a
/// multiplication. So no cell needs an exponential. An unknown cell is infinite, and has no residual.
///
/// The labels stand in tiles of eight, and a tile has all its rows together.
template <class = void>
class label_odds {
 public:
  static constexpr Index lanes = gradient_tile::lanes;

  /// G = sum of (y - p) and H = sum of p (1 - p), for the labels of a tile.
  template <std::floating_point Real>
  struct sums {
    std::array<Real, lanes> g = {};
    std::array<Real, lanes> h = {};
  };

  static double bytes(Index rows, Index labels) { return sizeof(float) * area(rows, round_up(labels, lanes)); }

  label_odds(const label_view& y, std::span<const float> log_odds, simd level)
      : rows_(y.rows()),
        labels_(y.cols()),
        tiles_(groups_of(y.cols(), lanes)),
        level_(level),
        odds_(tiles_ * rows_ * lanes, certain) {
    for (Index j = 0; j < y.cols(); ++j) {
      const float absent = -std::exp(-log_odds[j]);
      for (Index i = 0; i < rows_; ++i) odds_[place(i, j)] = absent;
    }
    for (Index i = 0; i < rows_; ++i) {
      for (const int j : y.relevant(i)) odds_[place(i, j)] = -1 / odds_[place(i, j)];
      for (const int j : y.unknown(i)) odds_[place(i, j)] = certain;
    }
  }

  [[nodiscard]] Index tiles() const { return tiles_; }

  /// Writes the tiles of `rows`: at most seven `labels`, and a count, each times `unit` and the row's weight.
  void write_gradients(std::span<const Index> labels, std::span<const int> rows, const float* weights, float unit,
                       gradient_tile* out) const {
    if (std::ssize(labels) == labels_) {  // they are the first tile as it is
      write_tiles(rows, weights, unit, out, [odds = odds_.data()](Index /*k*/, Index i) { return odds + i * lanes; });
      return;
    }
    constexpr Index block = 256;
    std::array<float, block * lanes> gathered;  // NOLINT(*-member-init)
    gathered.fill(certain);
    for (Index begin = 0; begin < std::ssize(rows); begin += block) {
      const std::span<const int> part = rows.subspan(begin, std::min(block, std::ssize(rows) - begin));
      for (Index l = 0; l < std::ssize(labels); ++l) {
        const float* const column = &odds_[place(0, labels[l])];
        for (Index k = 0; k < std::ssize(part); ++k) gathered[k * lanes + l] = column[part[k] * lanes];
      }
      write_tiles(part, weights, unit, out,
                  [odds = gathered.data()](Index k, Index /*i*/) { return odds + k * lanes; });
    }
  }

  /// The weighted sums of each of the `leaves`, for the labels of `tile`.
  [[nodiscard]] std::vector<sums<double>> leaf_sums(Index tile, const std::uint8_t* leaf_of, Index leaves,
                                                    const float* weights) const {
    constexpr Index block = 4096;  // of rows: few enough to be summed in floats
    std::vector<sums<double>> totals(leaves);
    // Neighbouring rows often share a leaf. With two sums for each, they need not wait for each other.
    std::vector<sums<float>> partial;
    for (Index begin = 0; begin < rows_; begin += block) {
      partial.assign(2 * leaves, {});
      level_.run<float>([=, end = std::min(rows_, begin + block), odds = &odds_[place(0, tile * lanes)],
                         own = partial.data()]<class Pack>(Pack) {
        for (Index i = begin; i < end; ++i) {
          sums<float>& sum = own[2 * leaf_of[i] + (i & 1)];
#pragma GCC unroll 2
          for (Index l = 0; l < lanes; l += Pack::size) {
            with_residual<Pack>(odds + i * lanes + l, [&, weight = weights[i]](const Pack& g, const Pack& h) {
              store(&sum.g[l], load_as<Pack>(&sum.g[l]) + g * weight);
              store(&sum.h[l], load_as<Pack>(&sum.h[l]) + h * weight);
            });
          }
        }
      });
      for (Index k = 0; k < 2 * leaves; ++k) {
        for (Index l = 0; l < lanes; ++l) totals[k / 2].g[l] += partial[k].g[l];
        for (Index l = 0; l < lanes; ++l) totals[k / 2].h[l] += partial[k].h[l];
      }
    }
    return totals;
  }

  /// Adds to each row's log odds in `tile` the eight `steps` of its leaf.
  void shift(Index tile, const std::uint8_t* leaf_of, std::span<const float> steps) {
    std::vector<float> factors(2 * steps.size());
    level_.run<float>([=, rows = rows_, odds = &odds_[place(0, tile * lanes)], up = factors.data(),
                       down = factors.data() + steps.size()]<class Pack>(Pack) {
      for (Index k = 0; k < std::ssize(steps); k += Pack::size) {
        const Pack factor = clamped_exp(load_as<Pack>(&steps[k]), broadcast<Pack>(60.0F));
        store(up + k, factor);
        store(down + k, 1 / factor);
      }
      // Odds that underflow would lose their sign.
      const auto least = broadcast<Pack>(1e-30F);
      for (Index i = 0; i < rows; ++i) {
        const Index leaf = leaf_of[i] * lanes;
#pragma GCC unroll 2
        for (Index l = 0; l < lanes; l += Pack::size) {
          const auto z = load_as<Pack>(odds + i * lanes + l);
          store(odds + i * lanes + l, if_less(z, Pack{}, lesser(z * load_as<Pack>(down + leaf + l), Pack{} - least),
                                              greater(z * load_as<Pack>(up + leaf + l), least)));
        }
      }
    });
  }

  /// The log loss of `rows`, with the weights of `y`.
  [[nodiscard]] double log_loss(std::span<const Index> rows, const label_view& y) const {
    double loss = 0;
    for (const Index i : rows) {
      // One logarithm serves 32 labels. Each factor is at most 10^9, so that their product cannot overflow.
      for (Index first = 0; first < tiles_; first += 4) {
        std::array<float, lanes> factors{1, 1, 1, 1, 1, 1, 1, 1};
        for (Index tile = first; tile < std::min(tiles_, first + 4); ++tile) {
          const float* const odds = &odds_[place(i, tile * lanes)];
          for (Index l = 0; l < lanes; ++l) factors[l] *= 1 + 1 / (std::abs(odds[l]) + 1e-9F);
        }
        double product = 1;
        for (const float factor : factors) product *= factor;
        loss += y.weight(i) * std::log(product);
      }
    }
    return loss;
  }

 private:
  static constexpr float certain = std::numeric_limits<float>::infinity();

  [[nodiscard]] Index place(Index i, Index j) const { return (j / lanes * rows_ + i) * lanes + j % lanes; }

  /// Calls `use(y - p, p (1 - p))`.
  template <a_pack Pack, class Use>
  MULTILABEL_KERNEL static void with_residual(const float* odds, const Use& use) {
    const auto z = load_as<Pack>(odds);
    const Pack sign = if_less(z, Pack{}, Pack{} - 1.0F, Pack{} + 1.0F);
    const Pack g = 1 / (z + sign);
    use(g, g * (sign - g));
  }

  /// `odds_of(k, rows[k])` points to a row's eight numbers.
  template <std::invocable<Index, Index> Odds>
  void write_tiles(std::span<const int> rows, const float* weights, float unit, gradient_tile* out,
                   Odds odds_of) const {
    static constexpr std::array<float, lanes> counted{0, 0, 0, 0, 0, 0, 0, 1};
    level_.run<float>([=]<class Pack>(Pack) {
      for (Index k = 0; k < std::ssize(rows); ++k) {
        const Index i = rows[k];
        const float scale = weights[i] * unit;
#pragma GCC unroll 2
        for (Index l = 0; l < lanes; l += Pack::size) {
          with_residual<Pack>(odds_of(k, i) + l, [&](const Pack& g, const Pack& h) {
            store(&out[i].g[l], (g * scale).template cast<std::int32_t>());
            store(&out[i].h[l], ((h + load_as<Pack>(&counted[l])) * scale).template cast<std::int32_t>());
          });
        }
      }
    });
  }

  Index rows_;
  Index labels_;
  Index tiles_;
  simd level_;
  aligned_vector<float> odds_;
};

}  // namespace multilabel::detail
