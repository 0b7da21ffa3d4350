#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

#include <multilabel/core/error.hpp>
#include <multilabel/core/index.hpp>
#include <multilabel/detail/base/access.hpp>

namespace multilabel {

/// The measures of metrics.hpp, where the function of the same name gives the formula.
enum class measure : std::uint8_t {
  hamming_loss,
  ranking_loss,
  one_error,
  coverage,
  average_precision,
  accuracy,
  exact_match,
  example_precision,
  example_recall,
  example_f1,
  micro_precision,
  micro_recall,
  micro_f1,
  macro_precision,
  macro_recall,
  macro_f1,
};

namespace detail {

inline constexpr auto measure_names = std::to_array<std::string_view>(
    {"hamming_loss", "ranking_loss", "one_error", "coverage", "average_precision", "accuracy", "exact_match",
     "example_precision", "example_recall", "example_f1", "micro_precision", "micro_recall", "micro_f1",
     "macro_precision", "macro_recall", "macro_f1"});

/// A weighted mean in the making.
struct running_mean {
  double sum = 0;
  double weight = 0;
  Index count = 0;

  void add(double value, double its_weight = 1) {
    sum += its_weight * value;
    weight += its_weight;
    ++count;
  }

  [[nodiscard]] double value() const { return weight > 0 ? sum / weight : std::numeric_limits<double>::quiet_NaN(); }
};

/// The value of each measure, and how many rows it counted.
class measure_table {
 public:
  struct entry {
    double value = std::numeric_limits<double>::quiet_NaN();
    Index rows = 0;
  };

  void set(measure which, double value, Index rows) {
    if (rows > 0) entries_.at(static_cast<std::size_t>(which)) = {value, rows};
  }
  void set(measure which, const running_mean& mean) { set(which, mean.value(), mean.count); }

  const entry& operator[](measure which) const { return entries_.at(static_cast<std::size_t>(which)); }

  /// The labels that the macro measures left out.
  [[nodiscard]] Index labels_left_out() const { return labels_left_out_; }
  void leave_out_labels(Index count) { labels_left_out_ += count; }

 private:
  Index labels_left_out_ = 0;
  std::array<entry, measure_names.size()> entries_;
};

}  // namespace detail

/// Every measure, in the order of the enum. Later releases may append some.
inline constexpr auto all_measures = [] {
  std::array<measure, detail::measure_names.size()> all{};
  for (std::size_t k = 0; k < all.size(); ++k) all[k] = static_cast<measure>(k);
  return all;
}();

/// The name as the enum spells it, such as "hamming_loss".
constexpr std::string_view measure_name(measure which) {
  return detail::measure_names.at(static_cast<std::size_t>(which));
}

/// The measure with that name. Throws `invalid_option`, with the valid names, if there is none.
inline measure measure_named(std::string_view name) {
  for (const measure which : all_measures) {
    if (measure_name(which) == name) return which;
  }
  detail::fail<invalid_option>("there is no measure '", name, "'; use one of ", detail::join(detail::measure_names));
}

/// False for Hamming loss, ranking loss, one-error and coverage.
constexpr bool higher_is_better(measure which) {
  switch (which) {  // without a default, so that the compiler asks for the direction of a new measure
    case measure::hamming_loss:
    case measure::ranking_loss:
    case measure::one_error:
    case measure::coverage:
      return false;
    case measure::average_precision:
    case measure::accuracy:
    case measure::exact_match:
    case measure::example_precision:
    case measure::example_recall:
    case measure::example_f1:
    case measure::micro_precision:
    case measure::micro_recall:
    case measure::micro_f1:
    case measure::macro_precision:
    case measure::macro_recall:
    case measure::macro_f1:
      break;
  }
  return true;
}

/// The value of every measure; NaN for one that counted no row.
class measure_values {
 public:
  /// Values that have counted no row.
  measure_values() = default;

  /// The value of one measure.
  double operator[](measure which) const { return table_[which].value; }
  /// How many rows the measure counted: a ranking measure may leave some out.
  [[nodiscard]] Index rows(measure which) const { return table_[which].rows; }
  /// How many labels the macro measures left out, as neither true nor predicted in any row. If that is all of them,
  /// those measures count no row.
  [[nodiscard]] Index labels_left_out() const { return table_.labels_left_out(); }

  [[nodiscard]] double hamming_loss() const { return (*this)[measure::hamming_loss]; }
  [[nodiscard]] double ranking_loss() const { return (*this)[measure::ranking_loss]; }
  [[nodiscard]] double one_error() const { return (*this)[measure::one_error]; }
  [[nodiscard]] double coverage() const { return (*this)[measure::coverage]; }
  [[nodiscard]] double average_precision() const { return (*this)[measure::average_precision]; }
  [[nodiscard]] double accuracy() const { return (*this)[measure::accuracy]; }
  [[nodiscard]] double exact_match() const { return (*this)[measure::exact_match]; }
  [[nodiscard]] double example_precision() const { return (*this)[measure::example_precision]; }
  [[nodiscard]] double example_recall() const { return (*this)[measure::example_recall]; }
  [[nodiscard]] double example_f1() const { return (*this)[measure::example_f1]; }
  [[nodiscard]] double micro_precision() const { return (*this)[measure::micro_precision]; }
  [[nodiscard]] double micro_recall() const { return (*this)[measure::micro_recall]; }
  [[nodiscard]] double micro_f1() const { return (*this)[measure::micro_f1]; }
  [[nodiscard]] double macro_precision() const { return (*this)[measure::macro_precision]; }
  [[nodiscard]] double macro_recall() const { return (*this)[measure::macro_recall]; }
  [[nodiscard]] double macro_f1() const { return (*this)[measure::macro_f1]; }

 private:
  friend detail::access;

  explicit measure_values(const detail::measure_table& table) : table_(table) {}

  detail::measure_table table_;
};

}  // namespace multilabel
