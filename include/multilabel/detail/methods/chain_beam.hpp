#pragma once

#include <algorithm>
#include <bit>
#include <limits>
#include <span>
#include <utility>

#include <multilabel/detail/base/aligned_vector.hpp>
#include <multilabel/detail/methods/prefix_scorer.hpp>

namespace multilabel::detail {

/// The beam search of a chain, for many rows side by side. Its arrays have the layout of a `prefix_table`.
template <class = void>
class chain_beam {
 public:
  static double row_bytes(Index width, Index links) {
    return area(width, 3 * sizeof(double) + 2 * sizeof(bit_word) * words_for(links));
  }

  chain_beam(Index width, simd level)
      : width_(width), child_mask_(std::bit_ceil(2 * static_cast<bit_word>(width)) - 1), level_(level) {}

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
    for (const Index link : chain) {
      check_stop(run);
      scorer.score(link, sets_, count_, probabilities_.data(), run);
      choose_children();
      extend_sets(link);
    }
    for (double& weight : weights_) weight = untagged(weight, child_mask_);
  }

  /// How many sets each row has. The likeliest is the first.
  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] const prefix_table& sets() const { return sets_; }
  /// Within a row, in proportion to the probabilities.
  [[nodiscard]] const double* weights() const { return weights_.data(); }

  /// Writes, for each row, the weight of the sets that have `link`.
  void weigh(Index link, double* out) const {
    const auto shift = static_cast<unsigned>(link % word_bits);
    std::fill_n(out, rows_, 0);
    level_.run<double>(
        [=, rows = rows_, count = count_, words = sets_.words_of(link), all = weights()]<class Pack>(Pack) {
          for (Index k = 0; k < count; ++k) {
            for (Index i = 0; i < rows; ++i) {
              const bit_word mask = 0 - ((words[k * rows + i] >> shift) & 1U);  // a branch would be mispredicted
              out[i] += std::bit_cast<double>(std::bit_cast<bit_word>(all[k * rows + i]) & mask);
            }
          }
        });
  }

 private:
  /// Stands for a weight of 0, since a processor may be set to drop the bits of smaller numbers.
  static constexpr double least_weight = std::numeric_limits<double>::min();

  /// `weight` with the inverted number of its `child` as its last bits. One comparison then moves both, and a tie goes
  /// to the lower number.
  template <class V>
  MULTILABEL_KERNEL static V tagged(const V& weight, bit_word mask, Index child) {
    return with_bits(greater(weight, broadcast<V>(least_weight)), mask, mask - child);
  }

  template <class V>
  MULTILABEL_KERNEL static V untagged(const V& weight, bit_word mask) {
    return with_bits(weight, mask, 0) - least_weight;
  }

  /// A child on its way down a falling list. There is no branch, so that each lane can serve another row.
  template <class V>
  struct insertion {
    V child;
    V moved = child;  // the child, or the entry before if that had to make way

    /// What the next `entry` of the list becomes.
    MULTILABEL_KERNEL V pass(const V& entry) {
      const V result = greater(moved, entry);
      moved = lesser(entry, child);
      return result;
    }
  };

  /// Lists the tagged weights of the likeliest children. A child's number is twice that of its prefix, plus 1 for the
  /// value 0. Weights are relative to the likeliest prefix, so that no long product underflows.
  void choose_children() {
    const Index parents = std::exchange(count_, std::min(width_, 2 * count_));
    std::swap(weights_, parent_weights_);
    weights_.assign(count_ * rows_, 0);
    const double* const before = parent_weights_.data();
    const double* const probabilities = probabilities_.data();
    double* const weights = weights_.data();
    level_.run<double>([=, rows = rows_, count = count_, mask = child_mask_]<class Pack>(Pack) {
      for (Index k = 0; k < parents; ++k) {
        for_each_pack<Pack>(rows, [&]<class V>(Index i, V) {
          const V weight = untagged(load_as<V>(before + k * rows + i), mask) / untagged(load_as<V>(before + i), mask);
          const V p = load_as<V>(probabilities + k * rows + i);
          const V one = tagged(weight * p, mask, 2 * k);
          const V zero = tagged(weight * (1.0 - p), mask, 2 * k + 1);
          insertion<V> likelier{greater(one, zero)};
          insertion<V> other{lesser(zero, one)};
          for (Index place = 0, end = std::min(2 * k + 2, count); place < end; ++place) {
            V entry = likelier.pass(load_as<V>(weights + place * rows + i));
            // The other has at most half of its prefix's weight, so it follows a child of that and of each earlier one.
            if (place > k) entry = other.pass(entry);
            store(weights + place * rows + i, entry);
          }
        });
      }
    });
  }

  void extend_sets(Index link) {
    const Index rows = rows_;
    const Index count = count_;
    const bit_word mask = child_mask_;
    const double* const weights = weights_.data();
    for (Index first = 0; first < links_; first += word_bits) {
      const bit_word* const from = sets_.words_of(first);
      bit_word* const to = next_sets_.words_of(first);
      const bit_word added = first / word_bits == link / word_bits ? bit_at(link) : 0;
      for (Index k = 0; k < count; ++k) {
        for (Index i = 0; i < rows; ++i) {
          const bit_word child = ~std::bit_cast<bit_word>(weights[k * rows + i]) & mask;
          to[k * rows + i] = from[child / 2 * rows + i] | (added & (child % 2 - 1));
        }
      }
    }
    std::swap(sets_, next_sets_);
  }

  Index width_;
  bit_word child_mask_;  // the bits that can number the children of a full beam
  simd level_;
  Index rows_ = 0;
  Index links_ = 0;
  Index count_ = 0;
  prefix_table sets_;
  prefix_table next_sets_;
  aligned_vector<double> weights_;
  aligned_vector<double> parent_weights_;
  aligned_vector<double> probabilities_;  // of the current link, for each prefix
};

}  // namespace multilabel::detail
