#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <functional>
#include <span>
#include <vector>

#include <multilabel/detail/base/bit_set.hpp>
#include <multilabel/detail/base/parallel.hpp>
#include <multilabel/rules/rule.hpp>

namespace multilabel::detail {

/// For each rule, which rows of a block of at most 64 meet its conditions: bit k stands for the block's row k.
using rule_matches = std::span<const bit_word>;

/// Tests rules on 64 rows at a time, without a branch on the data.
template <class Less = std::less<>>
class rule_matcher {
 public:
  /// For `rules`, followed by `more`.
  explicit rule_matcher(std::span<const rule_data> rules, std::span<const rule_data> more = {}) {
    for (const std::span<const rule_data> part : {rules, more}) {
      for (const rule_data& data : part) {
        for (const condition& test : data.conditions) tests_.push_back(test);
        ends_.push_back(std::ssize(tests_));
      }
    }
    for (const condition& test : tests_) features_.push_back(test.feature());
    std::sort(features_.begin(), features_.end(), Less{});
    features_.erase(std::unique(features_.begin(), features_.end()), features_.end());
    for (condition& test : tests_) test = {place(test.feature()), test.relation(), test.value()};
  }

  /// Calls `visit(begin, end, matches)` for each block of rows, on several threads. `x` has the model's schema.
  template <std::invocable<Index, Index, rule_matches> Visit>
  void for_each_block(const feature_view& x, const context& run, const Visit& visit) const {
    const double work = static_cast<double>(x.rows()) * static_cast<double>(tests_.size()) + data_of(x).stored;
    parallel_ranges(run, {.count = x.rows(), .work = work}, 8 * word_bits, [&](Index first, Index last, const worker&) {
      row_reader reader(x);
      std::vector<double> cells;
      bit_set matches(ends_.size());
      for (Index begin = first; begin < last; begin += word_bits) {
        const Index rows = std::min(word_bits, last - begin);
        gather(reader, background(x), begin, rows, cells);
        match(cells, rows, matches);
        visit(begin, begin + rows, matches);
      }
    });
  }

  /// The matches of the first row of `x`.
  [[nodiscard]] bit_set first_row(const feature_view& x) const {
    bit_set result;
    for_each_block(x, {}, [&](Index, Index, rule_matches matches) { result.assign(matches.begin(), matches.end()); });
    return result;
  }

  [[nodiscard]] Index features() const { return std::ssize(features_); }
  [[nodiscard]] Index rules() const { return std::ssize(ends_); }

  /// The same without allocating, if there are as many `cells` as `features()` and as many `matches` as `rules()`.
  void match_row(row_reader& reader, std::span<const double> unstored, std::vector<double>& cells,
                 std::span<bit_word> matches) const {
    gather(reader, unstored, 0, 1, cells);
    for (Index r = 0, t = 0; r < rules(); t = ends_[r++]) {
      while (t < ends_[r] && tests_[t].holds(cells[tests_[t].feature()])) ++t;
      matches[r] = t == ends_[r] ? 1 : 0;
    }
  }

 private:
  [[nodiscard]] Index place(Index feature) const {
    return std::lower_bound(features_.begin(), features_.end(), feature) - features_.begin();
  }

  /// Copies the tested features of a block into `cells`, one feature after another.
  void gather(row_reader& reader, std::span<const double> unstored, Index begin, Index rows,
              std::vector<double>& cells) const {
    const Index used = std::ssize(features_);
    cells.resize(used * rows);
    for (Index f = 0; f < used && !unstored.empty(); ++f) std::fill_n(&cells[f * rows], rows, unstored[features_[f]]);
    for (Index k = 0; k < rows; ++k) {
      const feature_row row = reader.stored(begin + k);
      if (row.is_dense()) {
        for (Index f = 0; f < used; ++f) cells[f * rows + k] = row.values[features_[f]];
        continue;
      }
      Index f = 0;
      row.for_each([&](Index j, double value) {
        while (f < used && features_[f] < j) ++f;
        if (f < used && features_[f] == j) cells[f * rows + k] = value;
      });
    }
  }

  template <relation Relation>
  static bit_word passing(const double* cells, Index rows, double value) {
    bit_word bits = 0;
    for (Index k = 0; k < rows; ++k) bits |= bit_word{condition(0, Relation, value).holds(cells[k])} << bit_word(k);
    return bits;
  }

  void match(std::span<const double> cells, Index rows, std::span<bit_word> matches) const {
    using enum relation;
    constexpr std::array kernels{passing<greater>, passing<at_least>, passing<less>,
                                 passing<at_most>, passing<equal>,    passing<not_equal>};
    for (Index r = 0; r < std::ssize(ends_); ++r) {
      bit_word bits = range_word(0, 0, rows);
      for (Index t = r == 0 ? 0 : ends_[r - 1]; t < ends_[r] && bits != 0; ++t) {
        const condition& test = tests_[t];
        bits &= kernels[static_cast<std::size_t>(test.relation())](&cells[test.feature() * rows], rows, test.value());
      }
      matches[r] = bits;
    }
  }

  std::vector<Index> features_;   // those that some rule tests, increasing
  std::vector<condition> tests_;  // with positions in `features_` for features
  std::vector<Index> ends_;       // of each rule's tests
};

/// The first rule that row `k` of a block matches, in a list that ends with a default.
inline Index first_match(rule_matches matches, Index k) {
  Index r = 0;
  while ((matches[r] & bit_at(k)) == 0) ++r;
  return r;
}

/// Zeros, after a check that they fit in memory.
template <class Prediction = prediction>
Prediction empty_prediction(Index rows, Index labels, const context& run) {
  require_prediction(run, rows, labels);
  Prediction result;
  result.scores.setZero(rows, labels);
  result.labels.setZero(rows, labels);
  return result;
}

}  // namespace multilabel::detail
