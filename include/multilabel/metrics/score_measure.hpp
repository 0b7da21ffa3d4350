#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <variant>

#include <multilabel/metrics/measure.hpp>

namespace multilabel {

/// The measures that need the scores of all rows at once, or the labels' frequencies, or that look at the top of a
/// ranking only. They cost more than a `measure`, and are computed by `evaluate_scores` and `assess`.
enum class score_measure : std::uint8_t {
  /// The chance that a row with a label scores above one without, a tie counting half; the mean over the labels that
  /// have both kinds of row.
  macro_auc,
  /// The same chance for any two cells.
  micro_auc,
  /// A label's precision at the score of each row that has it, averaged; the mean over the labels that some row has.
  macro_pr_auc,
  /// The mean over cells of -ln(the probability of what is true), which is taken to be 2^-52 at least.
  log_loss,
  /// The mean over cells of (score - truth)².
  brier,
  /// `precision_at` for k = 1.
  precision_at_1,
  /// `precision_at` for k = 3.
  precision_at_3,
  /// `precision_at` for k = 5.
  precision_at_5,
  /// `recall_at` for k = 5.
  recall_at_5,
  /// `ndcg_at` for k = 5.
  ndcg_at_5,
  /// `psp_at` for k = 5.
  psp_at_5,
};

namespace detail {

inline constexpr auto score_measure_names =
    std::to_array<std::string_view>({"macro_auc", "micro_auc", "macro_pr_auc", "log_loss", "brier", "precision_at_1",
                                     "precision_at_3", "precision_at_5", "recall_at_5", "ndcg_at_5", "psp_at_5"});

inline constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

/// `part` / `whole`, which is undefined for a whole of 0.
constexpr double ratio(double part, double whole) { return whole > 0 ? part / whole : undefined; }

using score_table = std::array<double, score_measure_names.size()>;

}  // namespace detail

/// A measure of either kind.
using any_measure = std::variant<measure, score_measure>;

/// Those of `all_measures`, then every `score_measure`. Later releases may append some.
inline constexpr auto all_figures = [] {
  std::array<any_measure, all_measures.size() + detail::score_measure_names.size()> all{};
  for (std::size_t k = 0; k < all.size(); ++k) {
    all[k] = k < all_measures.size() ? any_measure(all_measures[k])
                                     : any_measure(static_cast<score_measure>(k - all_measures.size()));
  }
  return all;
}();

/// The name as its enum spells it, such as "macro_auc".
constexpr std::string_view figure_name(any_measure which) {
  if (const measure* const plain = std::get_if<measure>(&which)) return measure_name(*plain);
  return detail::score_measure_names.at(static_cast<std::size_t>(std::get<score_measure>(which)));
}

/// The measure of either kind with that name. Throws `invalid_option`, with the valid names, if there is none.
template <class = void>
any_measure figure_named(std::string_view name) {
  for (const any_measure which : all_figures) {
    if (figure_name(which) == name) return which;
  }
  detail::fail<invalid_option>("there is no measure '", name, "'; use one of ", detail::join(detail::measure_names),
                               ", ", detail::join(detail::score_measure_names));
}

/// Whether a lower value is better.
constexpr bool is_loss(any_measure which) {
  if (const measure* const plain = std::get_if<measure>(&which)) return !higher_is_better(*plain);
  return which == any_measure(score_measure::log_loss) || which == any_measure(score_measure::brier);
}

/// The values of the measures of both kinds; NaN for one that is undefined.
class figures {
 public:
  /// All are undefined.
  figures() { scores_.fill(detail::undefined); }

  /// The value of one measure.
  double operator[](any_measure which) const {
    if (const measure* const plain = std::get_if<measure>(&which)) return values_[*plain];
    return scores_.at(static_cast<std::size_t>(std::get<score_measure>(which)));
  }

  /// Those of the first kind, with how many rows each counted.
  [[nodiscard]] const measure_values& values() const { return values_; }

 private:
  friend detail::access;

  figures(const measure_values& values, const detail::score_table& scores) : values_(values), scores_(scores) {}

  measure_values values_;
  detail::score_table scores_{};
};

}  // namespace multilabel
