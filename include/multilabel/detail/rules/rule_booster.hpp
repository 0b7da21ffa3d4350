#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <multilabel/detail/base/ordering.hpp>
#include <multilabel/detail/rules/conjunction.hpp>
#include <multilabel/detail/rules/moved_cut.hpp>
#include <multilabel/detail/rules/residuals.hpp>
#include <multilabel/detail/trees/split_search.hpp>
#include <multilabel/rules/rule.hpp>

namespace multilabel::detail {

struct boosting_settings {
  Index conditions = 3;
  Index labels_per_rule = 3;
  double rate = 0.5;
  double penalty = 3;
  Index min_cover = 5;
  /// The most tiles in a histogram (32 MB). With more, rules are grown from a shortlist a quarter of this size.
  Index max_tiles = 1 << 19;
  Index rules_per_shortlist = 50;
  /// With twice as many rows or more, conditions are first searched in a sample of at least this size.
  Index least_sample = 1 << 16;
};

/// The condition that the rows on the chosen side of a split meet.
inline condition condition_of(const feature_bins& bins, const split_choice& side) {
  const Index j = bins.feature;
  if (!bins.is_nominal) return {j, side.is_complement ? relation::greater : relation::at_most, bins.cuts[side.split]};
  if (bins.bins == 2) return {j, relation::equal, side.is_complement ? 1.0 : 0.0};
  return {j, side.is_complement ? relation::not_equal : relation::equal, static_cast<double>(side.split)};
}

/// Grows one rule after another, each on the residuals of those before it. The histogram of all rows is kept up to
/// date, so that a rule's first condition costs only a scan.
///
/// With very many rows, a sample shows the best conditions nearly as well. They are searched there, while a rule's
/// labels and weights come from all rows. Once a rule gains much less on those than the sample promised, the search has
/// begun to fit noise, and the sample is doubled.
template <class Table = binned_rows<>>
class rule_booster {
 public:
  /// About how much memory boosting takes, apart from the rows that it is given.
  static double bytes(const feature_view& x, Index labels, std::span<const feature_bins> features,
                      const boosting_settings& settings) {
    double cell_bytes = 0;
    double slots = 0;
    for (const feature_bins& each : features) {
      cell_bytes += 4.5 * static_cast<double>(each.stored) + (each.has_column(x.rows()) ? area(x.rows(), 1) : 0);
      slots += static_cast<double>(each.slots());
    }
    // There are two histograms. With a shortlist the second is a quarter as large, and the rows are binned in parts.
    const double tiles = slots * static_cast<double>(tiles_for(labels));
    const double share = std::min(1.0, static_cast<double>(settings.max_tiles) / std::max(1.0, tiles));
    const double histograms = (share < 1 ? 1.25 : 2) * share * tiles * sizeof(gradient_tile);
    const double bins =
        area(x.cols(), sizeof(feature_bins)) + area(std::ssize(features), sizeof(feature_bins) + 72) + 16 * slots;
    return residuals<>::bytes(x.rows(), labels) + std::min(1.0, 2 * share) * cell_bytes + histograms + bins +
           area(x.rows(), sizeof(gradient_tile) + 20);
  }

  /// Borrows `x` and `run`.
  rule_booster(const feature_view& x, const label_view& y, std::vector<feature_bins> features,
               const boosting_settings& settings, const context& run)
      : x_(x),
        run_(run),
        settings_(settings),
        features_(std::move(features)),
        state_(y, run),
        tiles_(tiles_for(y.cols())),
        criterion_{.labels = y.cols(),
                   .labels_per_rule = std::min(settings.labels_per_rule, y.cols()),
                   .least_gain = 1e-12 * state_.unit()} {
    draw_sample(std::bit_floor(static_cast<std::size_t>(std::max<Index>(1, x.rows() / settings.least_sample))));
    Index tiles = 0;
    for (const feature_bins& each : features_) tiles += each.slots() * tiles_;
    has_shortlist_ = tiles > settings_.max_tiles;
    load(has_shortlist_ ? shortlist() : features_);
  }

  /// The rule without conditions that gives each label its prior log odds.
  [[nodiscard]] rule_data baseline() const {
    rule_data data{.kind = rule_kind::additive, .weights = state_.priors()};
    for (int label = 0; label < criterion_.labels; ++label) data.labels.push_back(label);
    count_rows(data, sample_);
    count_rows(data, others_);
    return data;
  }

  /// The next rule, or none if no condition has a gain.
  std::optional<rule_data> next() {
    rule_data data{.kind = rule_kind::additive};
    double gain = 0;
    for (;; double_sample()) {
      data.conditions = search();
      if (!data.conditions.empty() && covers_enough()) gain = weigh(data);
      if (gain > 0) break;
      if (stride_ == 1) return {};
    }
    ++age_;
    count_rows(data, cover_);
    count_rows(data, others_cover_);
    apply(data);
    if (stride_ > 1 && gain < least_share_kept * static_cast<double>(stride_) * sample_gain_) double_sample();
    return data;
  }

  /// The rows of the last rule.
  [[nodiscard]] bit_set cover() const {
    bit_set rows(words_for(x_.rows()));
    for (const std::vector<int>* part : {&cover_, &others_cover_}) {
      for (const int i : *part) rows[i / word_bits] |= bit_at(i);
    }
    return rows;
  }

  /// Whoever moves the log odds calls `resume` before the next rule.
  residuals<>& state() { return state_; }
  void resume() { sum_rows(root_, sample_); }

  void set_penalty(double penalty) {
    settings_.penalty = penalty;
    criterion_.penalty = penalty * state_.unit() / static_cast<double>(stride_);
  }

  /// How many rows the conditions are searched in.
  [[nodiscard]] Index sample_size() const { return std::ssize(sample_); }

 private:
  /// A rule must gain this share of what the sample promised, or the sample is too small.
  static constexpr double least_share_kept = 0.7;

  /// Takes one row in `stride`, spread evenly by Weyl's sequence, so that no order of the rows can bias the sample.
  void draw_sample(std::size_t stride) {
    // The fraction of √2. The golden ratio would pick the rows whose residuals are all rounded the same way.
    constexpr std::uint32_t root_of_two = 0x6a09e667;
    stride_ = static_cast<Index>(stride);
    sample_.clear();
    others_.clear();
    for (int i = 0; i < x_.rows(); ++i) {
      (static_cast<std::uint32_t>(i) * root_of_two <= UINT32_MAX / stride ? sample_ : others_).push_back(i);
    }
    // Sums over the sample are that much smaller.
    set_penalty(settings_.penalty);
    criterion_.min_cover = groups_of(state_.counted(static_cast<double>(settings_.min_cover)), stride_);
  }

  /// A search in all rows has seen to that already.
  [[nodiscard]] bool covers_enough() const {
    if (stride_ == 1) return true;
    double weight = 0;
    for (const std::vector<int>* rows : {&cover_, &others_cover_}) {
      for (const int i : *rows) weight += state_.weight(i);
    }
    return weight >= static_cast<double>(settings_.min_cover);
  }

  void double_sample() {
    draw_sample(stride_ / 2);
    sum_rows(root_, sample_);
    age_ = settings_.rules_per_shortlist;  // a shortlist from the smaller sample is out of date
  }

  /// `grow`, on a new shortlist if it is time for one.
  std::vector<condition> search() {
    std::vector<condition> body;
    if (!has_shortlist_ || age_ < settings_.rules_per_shortlist) body = grow();
    if (body.empty() && has_shortlist_ && age_ > 0) {
      load(shortlist());
      body = grow();
    }
    return body;
  }

  void sum_rows(gradient_histogram<>& histogram, std::span<const int> rows) const {
    histogram.clear(table_->slots(), tiles_);
    histogram.add(*table_, rows, 0, tiles_, [&](Index tile, Index k) { return state_.at(tile, rows[k]); }, run_);
  }

  void load(std::vector<feature_bins> features) {
    table_.emplace(x_, std::move(features), run_);
    sum_rows(root_, sample_);
    age_ = 0;
  }

  /// The features whose best single condition has the highest gain now. All are tried, a histogram's worth at a time.
  std::vector<feature_bins> shortlist() {
    std::vector<double> gains(features_.size());
    for (Index first = 0, last = 0; first < std::ssize(features_); first = last) {
      for (Index tiles = 0; last < std::ssize(features_) && tiles < settings_.max_tiles; ++last) {
        tiles += features_[last].slots() * tiles_;
      }
      load({features_.begin() + first, features_.begin() + last});
      parallel_ranges(run_, {.count = last - first}, 64, [&](Index begin, Index end, const worker& /*self*/) {
        split_scanner<> scanner(*table_, root_, criterion_);
        for (Index f = begin; f < end; ++f) {
          split_choice best;
          scanner.scan(f, 0, best);
          gains[first + f] = best.gain;
        }
      });
    }
    const std::vector<Index> order = by_decreasing(gains);
    std::vector<bool> is_listed(features_.size());
    for (Index k = 0, tiles = 0; k < std::ssize(order) && 4 * tiles < settings_.max_tiles; ++k) {
      is_listed[order[k]] = true;
      tiles += features_[order[k]].slots() * tiles_;
    }
    std::vector<feature_bins> listed;
    for (std::size_t f = 0; f < features_.size(); ++f) {
      if (is_listed[f]) listed.push_back(features_[f]);
    }
    return listed;
  }

  /// Adds the best condition while one raises the gain, and leaves the rule's rows in the two covers.
  std::vector<condition> grow() {
    std::vector<split_choice> choices;
    cover_ = sample_;
    sample_gain_ = 0;
    for (Index depth = 0; depth < settings_.conditions; ++depth) {
      if (depth > 0) sum_cover(depth == 1 ? root_ : branch_);
      const split_choice best = best_split(*table_, depth == 0 ? root_ : branch_, criterion_, sample_gain_, run_);
      if (best.feature < 0) break;
      sample_gain_ = best.gain;
      narrow(choices.emplace_back(best), cover_);
    }
    if (stride_ > 1 && choices.size() > 1) revisit(choices);
    std::vector<condition> body;
    others_cover_ = others_;
    for (const split_choice& choice : choices) {
      add_condition(body, condition_of(table_->features()[choice.feature], choice));
      narrow(choice, others_cover_);
    }
    return body;
  }

  /// An early cut was chosen without the later conditions. Moving it afterwards makes up for the noise of the sample.
  void revisit(std::vector<split_choice>& choices) {
    for (split_choice& moved : choices) {
      cover_ = sample_;
      for (const split_choice& other : choices) {
        if (&other != &moved) narrow(other, cover_);
      }
      moved.gain = sample_gain_;
      moved = moved_cut(moved, cover_, *table_, state_, criterion_);
      sample_gain_ = moved.gain;
    }
    narrow(choices.back(), cover_);
  }

  /// Moves the rows that fail a condition from `cover` to `dropped_`.
  void narrow(const split_choice& choice, std::vector<int>& cover) {
    const feature_bins& bins = table_->features()[choice.feature];
    std::vector<std::uint8_t> verdicts(bins.bins + 1);  // a table has no branch to mispredict
    for (Index bin = 0; bin <= bins.bins; ++bin)
      verdicts[bin] = bins.passes(bin, choice.split, choice.is_complement) ? 1 : 0;
    passes_.resize(cover.size());
    const loop shape{.count = std::ssize(cover), .work = 10.0 * static_cast<double>(cover.size())};
    parallel_ranges(run_, shape, 4096, [&](Index begin, Index end, const worker& /*self*/) {
      for (Index k = begin; k < end; ++k) passes_[k] = verdicts[table_->bin(cover[k], choice.feature)];
    });
    dropped_.resize(cover.size());
    std::size_t kept = 0;
    for (std::size_t k = 0; k < cover.size(); ++k) {
      cover[kept] = dropped_[k - kept] = cover[k];
      kept += passes_[k];
    }
    dropped_.resize(cover.size() - kept);
    cover.resize(kept);
  }

  /// Makes `branch_` the histogram of the cover: afresh, or from its parent's if fewer rows have left than stayed.
  void sum_cover(const gradient_histogram<>& parent) {
    if (cover_.size() <= dropped_.size()) {
      sum_rows(branch_, cover_);
      return;
    }
    if (&parent != &branch_) branch_ = parent;
    const auto negated = [&](Index tile, Index k) { return gradient_tile{} - state_.at(tile, dropped_[k]); };
    branch_.add(*table_, dropped_, 0, tiles_, negated, run_);
  }

  /// Gives the labels of largest gain a damped Newton step each, and returns their gain.
  double weigh(rule_data& data) const {
    constexpr Index lanes = gradient_tile::lanes;
    constexpr double largest_weight = 2;
    std::vector<gradient_tile> sums(tiles_);
    const loop shape{.count = tiles_, .work = 4 * area(tiles_, std::ssize(cover_) + std::ssize(others_cover_))};
    parallel_for(run_, shape, [&](Index tile, const worker& /*self*/) {
      gradient_tile sum;
      for (const int i : cover_) sum += state_.at(tile, i);
      for (const int i : others_cover_) sum += state_.at(tile, i);
      sums[tile] = sum;
    });
    const split_criterion on_all{.penalty = settings_.penalty * state_.unit()};
    std::vector<double> gains(criterion_.labels);
    for (Index label = 0; label < criterion_.labels; ++label)
      gains[label] = on_all.gain(sums[label / lanes], label % lanes);
    double total = 0;
    for (Index k = 0; k < criterion_.labels_per_rule; ++k) {
      const Index label = std::max_element(gains.begin(), gains.end()) - gains.begin();
      if (gains[label] == 0) break;
      total += std::exchange(gains[label], 0);
      const gradient_tile& sum = sums[label / lanes];
      const double step = sum.g[label % lanes] / (sum.h[label % lanes] + on_all.penalty);
      data.labels.push_back(static_cast<int>(label));
      data.weights.push_back(std::clamp(settings_.rate * step, -largest_weight, largest_weight));
    }
    return total;
  }

  /// Counts those of `rows` in which the rule's first label is known.
  void count_rows(rule_data& data, std::span<const int> rows) const {
    data.rows = x_.rows();
    for (const int i : rows) {
      if (!state_.is_known(i, data.labels[0])) continue;
      ++data.covered;
      data.correct += state_.has_label(i, data.labels[0]) == (data.weights[0] > 0) ? 1 : 0;
    }
  }

  /// Moves the covered rows' log odds, and the root histogram with them. Only the tiles of the rule's labels change.
  void apply(const rule_data& data) {
    const loop others{.count = std::ssize(others_cover_),
                      .work = 30 * area(std::ssize(others_cover_), std::ssize(data.labels))};
    parallel_ranges(run_, others, 2048, [&](Index begin, Index end, const worker& /*self*/) {
      for (std::size_t l = 0; l < data.labels.size(); ++l) {
        state_.shift(data.labels[l], data.weights[l], std::span(others_cover_).subspan(begin, end - begin));
      }
    });
    std::vector<bool> is_done(tiles_);
    changes_.resize(std::max(changes_.size(), cover_.size()));
    for (const int first_label : data.labels) {
      const Index tile = first_label / gradient_tile::lanes;
      if (is_done[tile]) continue;
      is_done[tile] = true;
      const loop shape{.count = std::ssize(cover_), .work = 30.0 * static_cast<double>(cover_.size())};
      parallel_ranges(run_, shape, 2048, [&](Index begin, Index end, const worker& /*self*/) {
        for (Index k = begin; k < end; ++k) changes_[k] = state_.at(tile, cover_[k]);
        for (std::size_t l = 0; l < data.labels.size(); ++l) {
          if (data.labels[l] / gradient_tile::lanes != tile) continue;
          state_.shift(data.labels[l], data.weights[l], std::span(cover_).subspan(begin, end - begin));
        }
        for (Index k = begin; k < end; ++k) changes_[k] = state_.at(tile, cover_[k]) - changes_[k];
      });
      root_.add(*table_, cover_, tile, 1, [&](Index /*tile*/, Index k) { return changes_[k]; }, run_);
    }
  }

  const feature_view& x_;
  const context& run_;
  boosting_settings settings_;
  std::vector<feature_bins> features_;
  residuals<> state_;
  Index tiles_;
  split_criterion criterion_;
  Index stride_ = 1;
  std::vector<int> sample_;
  std::vector<int> others_;

  bool has_shortlist_ = false;
  Index age_ = 0;  // of the table, in rules
  std::optional<Table> table_;
  gradient_histogram<> root_;
  gradient_histogram<> branch_;
  double sample_gain_ = 0;
  std::vector<int> cover_;  // within the sample
  std::vector<int> others_cover_;
  std::vector<std::uint8_t> passes_;
  std::vector<int> dropped_;
  std::vector<gradient_tile> changes_;
};

}  // namespace multilabel::detail
