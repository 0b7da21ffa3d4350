#pragma once

#include <algorithm>
#include <bit>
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
    return area(width, 4 * sizeof(double) + 2 * sizeof(bit_word) * words_for(links));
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
    children_.assign(places, 0);
    for (const Index link : chain) {
      check_stop(run);
      scorer.score(link, sets_, count_, probabilities_.data(), run);
      choose_children();
      extend_sets(link);
    }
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
  /// A child on its way down a falling list, into which it goes behind those that are as likely. There is no branch, so
  /// that each lane can serve another row.
  template <class V>
  struct insertion {
    V weight;
    V child;
    V moved_weight = weight;
    V moved_child = child;

    /// Updates the next entry of the list.
    MULTILABEL_KERNEL void pass(V& entry_weight, V& entry_child) {
      const V old_weight = entry_weight;
      const V old_child = entry_child;
      entry_weight = if_less(old_weight, weight, moved_weight, old_weight);
      entry_child = if_less(old_weight, weight, moved_child, old_child);
      moved_weight = lesser(old_weight, weight);
      moved_child = if_less(old_weight, weight, old_child, child);
    }
  };

  /// Lists the likeliest children and their weights. A child is twice the place of its prefix in row 0, plus its value.
  /// A tie goes to the earlier prefix, and then to the value 1. Weights are relative to the likeliest prefix, so that
  /// no long product underflows.
  void choose_children() {
    const Index parents = std::exchange(count_, std::min(width_, 2 * count_));
    std::swap(weights_, parent_weights_);
    weights_.assign(count_ * rows_, -1);
    const double* const before = parent_weights_.data();
    const double* const probabilities = probabilities_.data();
    double* const weights = weights_.data();
    double* const children = children_.data();
    level_.run<double>([=, rows = rows_, count = count_]<class Pack>(Pack) {
      for (Index k = 0; k < parents; ++k) {
        for_each_pack<Pack>(rows, [&]<class V>(Index i, V) {
          const V weight = load_as<V>(before + k * rows + i) / load_as<V>(before + i);
          const V p = load_as<V>(probabilities + k * rows + i);
          const V q = 1.0 - p;
          const V zero = V{} + static_cast<double>(2 * k * rows);
          const V one = zero + 1.0;
          insertion<V> likelier{weight * greater(p, q), if_less(p, q, zero, one)};
          insertion<V> other{weight * lesser(p, q), if_less(p, q, one, zero)};
          for (Index entry = 0, end = std::min(2 * k + 2, count); entry < end; ++entry) {
            V entry_weight = load_as<V>(weights + entry * rows + i);
            V entry_child = load_as<V>(children + entry * rows + i);
            likelier.pass(entry_weight, entry_child);
            // The other has at most half of its prefix's weight, so it follows a child of that and of each earlier one.
            if (entry > k) other.pass(entry_weight, entry_child);
            store(weights + entry * rows + i, entry_weight);
            store(children + entry * rows + i, entry_child);
          }
        });
      }
    });
  }

  void extend_sets(Index link) {
    const Index rows = rows_;
    const Index count = count_;
    const double* const children = children_.data();
    for (Index first = 0; first < links_; first += word_bits) {
      const bit_word* const from = sets_.words_of(first);
      bit_word* const to = next_sets_.words_of(first);
      const bit_word added = first / word_bits == link / word_bits ? bit_at(link) : 0;
      for (Index k = 0; k < count; ++k) {
        for (Index i = 0; i < rows; ++i) {
          const auto child = static_cast<bit_word>(static_cast<Index>(children[k * rows + i]));
          to[k * rows + i] = from[child / 2 + i] | (added & (0 - child % 2));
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
  aligned_vector<double> weights_;
  aligned_vector<double> parent_weights_;
  aligned_vector<double> probabilities_;  // of the current link, for each prefix
  aligned_vector<double> children_;       // doubles, so that they share the kernel of the weights
};

}  // namespace multilabel::detail
