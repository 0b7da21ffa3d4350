#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

#include <multilabel/core/index.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/function_ref.hpp>
#include <multilabel/detail/base/options.hpp>

namespace multilabel {

/// How many training rows of one class have one value of a feature.
class value_tally {
 public:
  /// `count` rows of that class have `value`.
  value_tally(double value, int class_index, int count) : value_(value), class_index_(class_index), count_(count) {}

  /// The value of the feature.
  [[nodiscard]] double value() const { return value_; }
  /// The class, from 0.
  [[nodiscard]] int class_index() const { return class_index_; }
  /// The number of rows.
  [[nodiscard]] int count() const { return count_; }

 private:
  double value_;
  int class_index_;
  int count_;
};

/// Cuts one numeric feature into intervals. `cuts` is given at least one tally, sorted by value and then class, without
/// the missing cells. It returns the fitted form: finite cut points in increasing order, or none to drop the feature.
/// It may be called from several threads at once.
template <class Discretizer>
concept discretizer =
    std::copy_constructible<Discretizer> && requires(const Discretizer& policy, std::span<const value_tally> tallies) {
      { policy.cuts(tallies) } -> std::same_as<std::vector<double>>;
    };

namespace detail {

/// A discretizer as the engines take it. It is called once for each numeric feature.
using cut_function = function_ref<std::vector<double>(std::span<const value_tally>)>;

/// What a `cut_function` refers to. It borrows `policy`.
template <discretizer Policy>
auto cuts_by(const Policy& policy) {
  return [&policy](std::span<const value_tally> tallies) { return policy.cuts(tallies); };
}

MULTILABEL_ENGINE std::vector<double> bayesian_cuts(std::span<const value_tally> tallies);
MULTILABEL_ENGINE std::vector<double> mdl_cuts(std::span<const value_tally> tallies);
MULTILABEL_ENGINE std::vector<double> equal_frequency_cuts(std::span<const value_tally> tallies, Index bins);
MULTILABEL_ENGINE std::vector<double> equal_width_cuts(std::span<const value_tally> tallies, Index bins);

}  // namespace detail

/// Wu's (1996) Bayesian discretizer as KEEL has it. The leaders at a value v are the classes c that maximise
/// n(c, v) (n(c) + 1). It cuts wherever they change, except between the two largest values. It does not smooth, so on
/// real numbers nearly every change of class gets a cut.
class bayesian_discretizer {
 public:
  /// The cut points of one feature, increasing.
  [[nodiscard]] static std::vector<double> cuts(std::span<const value_tally> tallies) {
    return detail::bayesian_cuts(tallies);
  }
};

/// Fayyad and Irani's (1993) discretizer: splits at the least class entropy (the lowest such point), again and again,
/// while a split shortens the description of the classes by more than it takes to describe the split.
class mdl_discretizer {
 public:
  /// The cut points of one feature, increasing.
  [[nodiscard]] static std::vector<double> cuts(std::span<const value_tally> tallies) {
    return detail::mdl_cuts(tallies);
  }
};

/// Options of `equal_frequency_discretizer` and `equal_width_discretizer`.
struct bin_options {
  /// The most intervals of a feature.
  Index bins = 16;

  friend void list_options(auto& list, bin_options& options) {
    list("bins", options.bins, detail::between(2, 65536), "the most intervals of a numeric feature");
  }
};

/// Intervals with about equally many rows: cuts just above the values at the positions ceil(i n / bins). A feature with
/// no more values than bins is cut between all of them.
class equal_frequency_discretizer {
 public:
  explicit equal_frequency_discretizer(bin_options options = {})
      : options_(detail::checked("equal_frequency_discretizer", options)) {}

  [[nodiscard]] const bin_options& options() const { return options_; }

  /// The cut points of one feature, increasing.
  [[nodiscard]] std::vector<double> cuts(std::span<const value_tally> tallies) const {
    return detail::equal_frequency_cuts(tallies, options_.bins);
  }

 private:
  bin_options options_;
};

/// Intervals of equal width between the least and the greatest value.
class equal_width_discretizer {
 public:
  explicit equal_width_discretizer(bin_options options = {})
      : options_(detail::checked("equal_width_discretizer", options)) {}

  [[nodiscard]] const bin_options& options() const { return options_; }

  /// The cut points of one feature, increasing.
  [[nodiscard]] std::vector<double> cuts(std::span<const value_tally> tallies) const {
    return detail::equal_width_cuts(tallies, options_.bins);
  }

 private:
  bin_options options_;
};

/// The built-in discretizers, for a choice at run time. `preset` leaves the choice to the learner.
enum class cut_method : std::uint8_t { preset, bayesian, mdl, equal_frequency, equal_width };

namespace detail {

inline constexpr auto cut_method_names = one_of("preset", "bayesian", "mdl", "equal-frequency", "equal-width");

/// The discretizer that a learner's options name; as a policy it stands for "the one in the options".
class named_discretizer {
 public:
  named_discretizer() = default;
  named_discretizer(cut_method method, Index bins) : method_(method), bins_{bins} {}

  [[nodiscard]] std::vector<double> cuts(std::span<const value_tally> tallies) const {
    switch (method_) {
      case cut_method::bayesian:
        return bayesian_cuts(tallies);
      case cut_method::equal_frequency:
        return equal_frequency_cuts(tallies, bins_.bins);
      case cut_method::equal_width:
        return equal_width_cuts(tallies, bins_.bins);
      default:
        return mdl_cuts(tallies);
    }
  }

 private:
  cut_method method_ = cut_method::preset;
  bin_options bins_;
};

/// The discretizer in force: a policy that the caller gave, else the one that the options name, else `fallback`.
template <discretizer Policy>
Policy chosen_discretizer(const Policy& policy, cut_method method, Index bins, cut_method fallback) {
  if constexpr (std::same_as<Policy, named_discretizer>) {
    return {method == cut_method::preset ? fallback : method, bins};
  } else {
    if (method != cut_method::preset) {
      fail<invalid_option>("option 'discretizer' is set, but the learner was given a discretizer too; drop one");
    }
    return policy;
  }
}

}  // namespace detail
}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/columns/discretizers_engine.hpp>
#endif
