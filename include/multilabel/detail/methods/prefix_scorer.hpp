#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <memory>
#include <span>
#include <vector>

#include <multilabel/detail/base/bit_set.hpp>
#include <multilabel/detail/links/linear_links.hpp>
#include <multilabel/detail/links/link_wiring.hpp>

/// Asks the links of a chain about many prefixes of each row. A prefix is the set of the links that took the value 1.
namespace multilabel::detail {

/// Some prefixes for each of some rows. Prefix k of row i has the place k × rows + i, here and in all arrays beside it.
class prefix_table {
 public:
  /// Makes `places` empty sets.
  void reset(Index places, Index links) {
    places_ = places;
    words_.assign(places * words_for(links), 0);
  }

  /// The word with the bit of `link`, for each place.
  [[nodiscard]] const bit_word* words_of(Index link) const { return &words_[link / word_bits * places_]; }
  bit_word* words_of(Index link) { return &words_[link / word_bits * places_]; }

  [[nodiscard]] bool has(Index place, Index link) const { return (words_of(link)[place] & bit_at(link)) != 0; }
  void set(Index place, Index link, bool value) {
    bit_word& word = words_of(link)[place];
    word = value ? word | bit_at(link) : word & ~bit_at(link);
  }

 private:
  Index places_ = 0;
  std::vector<bit_word> words_;
};

/// Each thread needs its own.
class prefix_scorer {
 public:
  virtual ~prefix_scorer() = default;

  /// Takes up the rows `begin` to `end`.
  virtual void load(Index begin, Index end) = 0;
  /// Writes the probability of `link` given each of the first `count` prefixes of each of those rows.
  virtual void score(Index link, const prefix_table& prefixes, Index count, double* out, const context& run) = 0;
};

/// Asks links of any kind once for each prefix.
template <class = void>
class looped_prefix_scorer final : public prefix_scorer {
 public:
  looped_prefix_scorer(const link_wiring& wiring, const feature_view& x, const context& run)
      : wiring_(&wiring), scorer_(wiring.set->scorer(x, run)) {}

  void load(Index begin, Index end) override {
    rows_ = end - begin;
    state_.resize(rows_ * wiring_->set->size());
    scorer_->load(begin, end);
  }

  void score(Index link, const prefix_table& prefixes, Index count, double* out, const context& run) override {
    for (Index k = 0; k < count; ++k) {
      for (const Index input : wiring_->inputs[link]) {
        for (Index i = 0; i < rows_; ++i) state_[input * rows_ + i] = prefixes.has(k * rows_ + i, input) ? 1 : 0;
      }
      scorer_->score(link, std::span(wiring_->inputs).subspan(link, 1), state_.data(), out + k * rows_, run);
    }
  }

 private:
  const link_wiring* wiring_;
  std::unique_ptr<link_scorer> scorer_;
  Index rows_ = 0;
  std::vector<double> state_;
};

/// What four consecutive links add to the log odds of a linear link, for each of their sixteen values.
struct parent_sums {
  static constexpr Index links = 4;

  Index first = 0;
  std::array<double, 1U << links> of_bits = {};
};

/// Computes w·x once for a row. A prefix then adds the weights of its true parents, four at a time.
template <std::floating_point Scalar>
class linear_prefix_scorer final : public prefix_scorer {
 public:
  linear_prefix_scorer(const linear_links<Scalar>& set, const link_wiring& wiring, const feature_view& x, simd level)
      : level_(level), score_row_(row_scorer_of(set, x, level)), sums_(set.size()) {
    const auto& [table, intercepts, input_weights] = set.fields();
    for (Index link = 0; link < set.size(); ++link) {
      for (std::size_t e = 0; e < input_weights[link].size(); ++e) {
        add_parent(sums_[link], wiring.inputs[link][e], input_weights[link][e]);
      }
    }
  }

  void load(Index begin, Index end) override {
    rows_ = end - begin;
    margins_.resize(rows_ * sums_.size());
    for (Index i = 0; i < rows_; ++i) {
      const double* const row = score_row_(begin + i);
      for (Index link = 0; link < std::ssize(sums_); ++link) margins_[link * rows_ + i] = row[link];
    }
  }

  void score(Index link, const prefix_table& prefixes, Index count, double* out, const context& /*run*/) override {
    const Index places = count * rows_;
    for (Index k = 0; k < count; ++k) std::copy_n(&margins_[link * rows_], rows_, out + k * rows_);
    for (const parent_sums& sums : sums_[link]) {
      const bit_word* const words = prefixes.words_of(sums.first);
      const auto shift = static_cast<unsigned>(sums.first % word_bits);
#pragma GCC unroll 4
      for (Index place = 0; place < places; ++place) {
        out[place] += sums.of_bits[(words[place] >> shift) % sums.of_bits.size()];
      }
    }
    sigmoid(out, places, out, level_);
  }

 private:
  static row_scorer<Scalar> row_scorer_of(const linear_links<Scalar>& set, const feature_view& x, simd level) {
    const auto& [table, intercepts, input_weights] = set.fields();
    return {table, table.starting_sums(intercepts, background(x)), x, level};
  }

  static void add_parent(std::vector<parent_sums>& all, Index parent, double weight) {
    const Index first = parent - parent % parent_sums::links;
    if (all.empty() || all.back().first != first) all.push_back({.first = first});
    for (bit_word bits = 0; bits < all.back().of_bits.size(); ++bits) {
      if ((bits & bit_at(parent - first)) != 0) all.back().of_bits[bits] += weight;
    }
  }

  simd level_;
  row_scorer<Scalar> score_row_;
  std::vector<std::vector<parent_sums>> sums_;  // of each link
  Index rows_ = 0;
  std::vector<double> margins_;  // without any parent, link by link
};

/// Both `wiring` and `x` must outlive the result.
template <class = void>
std::unique_ptr<prefix_scorer> make_prefix_scorer(const link_wiring& wiring, const feature_view& x,
                                                  const context& run) {
  if (const auto* const set = dynamic_cast<const linear_links<float>*>(wiring.set.get())) {
    return std::make_unique<linear_prefix_scorer<float>>(*set, wiring, x, simd(run.instructions));
  }
  if (const auto* const set = dynamic_cast<const linear_links<double>*>(wiring.set.get())) {
    return std::make_unique<linear_prefix_scorer<double>>(*set, wiring, x, simd(run.instructions));
  }
  return std::make_unique<looped_prefix_scorer<>>(wiring, x, run);
}

}  // namespace multilabel::detail
