#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include <multilabel/detail/base/ordering.hpp>
#include <multilabel/detail/methods/prefix_scorer.hpp>

namespace multilabel::detail {

/// The beam search of a chain, for many rows side by side. Its arrays have the layout of a `prefix_table`.
template <class = void>
class chain_beam {
 public:
  static double row_bytes(Index width, Index links) {
    return area(width, 5 * sizeof(double) + 2 * sizeof(Index) + 2 * sizeof(bit_word) * words_for(links));
  }

  chain_beam(Index width, simd level) : width_(width), level_(level) {}

  /// Finds the beams of the `rows` that `scorer` has loaded. `chain` are the links in their order.
  void search(prefix_scorer& scorer, std::span<const Index> chain, Index rows, const context& run) {
    rows_ = rows;
    links_ = std::ssize(chain);
    count_ = 1;
    const Index places = width_ * rows;
    sets_.reset(places, links_);
    next_sets_.reset(places, links_);
    weights_.assign(places, 1);
    probabilities_.resize(places);
    children_.resize(2 * places + tile);
    ranks_.resize(2 * places + tile);
    ranked_.resize(2 * places);
    for (const Index link : chain) {
      check_stop(run);
      scorer.score(link, sets_, count_, probabilities_.data(), run);
      extend();
      rank_children();
      keep_likeliest(link);
    }
  }

  /// How many sets each row has. The likeliest is the first.
  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] const prefix_table& sets() const { return sets_; }
  /// Within a row, in proportion to the probabilities.
  [[nodiscard]] const double* weights() const { return weights_.data(); }

 private:
  /// The rows that are ranked at once. The last tile of an array runs over its end.
  static constexpr Index tile = 16;

  /// Prefix k has the children 2k, with the value 1, and 2k + 1. Their weights are relative to the likeliest prefix, so
  /// that no long product underflows.
  void extend() {
    const double* const weights = weights_.data();
    const double* const probabilities = probabilities_.data();
    double* const children = children_.data();
    level_.run<double>([=, rows = rows_, count = count_]<class Pack>(Pack) {
      for_each_pack<Pack>(rows, [&]<class V>(Index i, V) {
        const V scale = 1.0 / load_as<V>(weights + i);
        for (Index k = 0; k < count; ++k) {
          const V weight = scale * load_as<V>(weights + k * rows + i);
          const V p = load_as<V>(probabilities + k * rows + i);
          store(children + 2 * k * rows + i, weight * p);
          store(children + (2 * k + 1) * rows + i, weight * (1.0 - p));
        }
      });
    });
  }

  /// Lists each row's children in `ranked_`, the likeliest first and the earlier on a tie.
  void rank_children() {
    constexpr Index most_to_count = 64;  // up to here, comparing all pairs without a branch beats sorting
    const Index rows = rows_;
    const Index count = 2 * count_;
    if (count <= most_to_count) {
      count_ranks(count);
      for (Index k = 0; k < count; ++k) {
        for (Index i = 0; i < rows; ++i) ranked_[static_cast<Index>(ranks_[k * rows + i]) * rows + i] = k;
      }
      return;
    }
    std::vector<double> own(count);
    for (Index i = 0; i < rows; ++i) {
      for (Index k = 0; k < count; ++k) own[k] = children_[k * rows + i];
      const std::vector<Index> order = by_decreasing(own);
      for (Index k = 0; k < count; ++k) ranked_[k * rows + i] = order[k];
    }
  }

  /// A child's rank is its number, less the earlier ones that it beats, plus the later ones that beat it.
  void count_ranks(Index count) {
    level_.run<double>([count, rows = rows_, children = children_.data(), ranks = ranks_.data()]<class Pack>(Pack) {
      constexpr Index packs = 4;
      static_assert(packs * Pack::size <= tile);
      const auto one = broadcast<Pack>(1.0);
      // What a tile writes beyond its rows is overwritten by the next child.
      for (Index k = 0; k < count; ++k) {
        for (Index i = 0; i < rows; i += packs * Pack::size) {
          const auto at = [&](Index child, Index p) { return child * rows + i + p * Pack::size; };
          std::array<Pack, packs> own{};
          std::array<Pack, packs> rank{};
          for (Index p = 0; p < packs; ++p) own[p] = load_as<Pack>(children + at(k, p));
          for (Index other = 0; other < k; ++other) {
#pragma GCC unroll 4
            for (Index p = 0; p < packs; ++p)
              rank[p] = rank[p] - if_less(load_as<Pack>(children + at(other, p)), own[p], one, Pack{});
          }
          for (Index other = k + 1; other < count; ++other) {
#pragma GCC unroll 4
            for (Index p = 0; p < packs; ++p)
              rank[p] += if_less(own[p], load_as<Pack>(children + at(other, p)), one, Pack{});
          }
          for (Index p = 0; p < packs; ++p) store(ranks + at(k, p), rank[p] + static_cast<double>(k));
        }
      }
    });
  }

  void keep_likeliest(Index link) {
    const Index rows = rows_;
    const Index count = count_ = std::min(width_, 2 * count_);
    const Index* const ranked = ranked_.data();
    for (Index k = 0; k < count; ++k) {
      for (Index i = 0; i < rows; ++i) weights_[k * rows + i] = children_[ranked[k * rows + i] * rows + i];
    }
    for (Index first = 0; first < links_; first += word_bits) {
      const bit_word* const from = sets_.words_of(first);
      bit_word* const to = next_sets_.words_of(first);
      const bit_word added = first / word_bits == link / word_bits ? bit_at(link) : 0;
      for (Index k = 0; k < count; ++k) {
        for (Index i = 0; i < rows; ++i) {
          const auto child = static_cast<bit_word>(ranked[k * rows + i]);
          to[k * rows + i] = from[child / 2 * rows + i] | added * (1 - child % 2);
        }
      }
    }
    std::swap(sets_, next_sets_);
  }

  Index width_;
  simd level_;
  Index rows_ = 0;
  Index links_ = 0;
  Index count_ = 0;
  prefix_table sets_;
  prefix_table next_sets_;
  std::vector<double> weights_;
  std::vector<double> probabilities_;  // of the current link, for each prefix
  std::vector<double> children_;       // their weights
  std::vector<double> ranks_;
  std::vector<Index> ranked_;
};

}  // namespace multilabel::detail
