#pragma once

#include <cstdint>
#include <span>

#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/options.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/transform/fitted_columns.hpp>

namespace multilabel {

/// How features are scaled, by the training rows. A constant feature becomes 0 under all but `none`.
enum class scaling : std::uint8_t {
  /// (x - minimum) / (maximum - minimum). New rows are not clipped.
  min_max,
  /// (x - mean) / standard deviation, with the divisor n.
  standard,
  /// The mid-rank share of x in its column, interpolated; a column with two values becomes 0 and 1.
  rank,
  /// They keep their values.
  none
};

namespace detail {

inline constexpr choices<4> scaling_names = one_of("min-max", "standard", "rank", "none");

/// Lists the option `scaler`, which every numeric method has.
template <class List>
void list_scaler(List& list, scaling& kind) {
  list("scaler", kind, scaling_names, "how features are scaled");
}

/// Encodes categories, fills missing cells with the column's mean, and scales. `weights` are positive, or none.
MULTILABEL_ENGINE fitted_columns fit_columns(const feature_view& x, scaling kind, bool counts_as_scaled,
                                             const context& run, std::span<const double> weights = {});

/// The same for a method's own use, without the empty columns of very wide, sparse features. Under rank scaling the
/// filled cells count among the values, and so get a rank of their own.
MULTILABEL_ENGINE fitted_columns fit_used_columns(const feature_view& x, scaling kind, const context& run,
                                                  std::span<const double> weights = {});

/// What a numeric method does first: `kind` of scaling, unless a scaler has already been at the features.
/// It too leaves out empty columns.
MULTILABEL_ENGINE fitted_columns fit_input(const feature_view& x, scaling kind, const context& run,
                                           std::span<const double> weights = {});

}  // namespace detail

/// Makes features numeric without scaling them. A nominal feature with more than two categories becomes a 0/1 column
/// for each, named `feature=category`; a missing cell becomes the mean of its column in the training rows, or 0 if the
/// feature has more than 100 categories. The result is sparse if nearly all of it is 0.
class category_encoder {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  template <class = void>
  [[nodiscard]] fitted_columns fit(const feature_view& all_x, const label_view& all_y, const context& run = {}) const {
    const auto [x, y] = detail::telling_rows(all_x, all_y, run);
    return detail::fit_columns(x, scaling::none, false, run, y.weights());
  }
};

/// Encodes as `category_encoder` does, then scales. A method that comes after it does not scale again.
class scaler {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  /// Throws `invalid_option` if `kind` is no value of its enum.
  explicit scaler(scaling kind = scaling::min_max) : kind_(kind) {
    const detail::option_checker check("scaler");
    detail::list_scaler(check, kind_);
  }

  /// How it scales.
  [[nodiscard]] scaling kind() const { return kind_; }

  template <class = void>
  [[nodiscard]] fitted_columns fit(const feature_view& all_x, const label_view& all_y, const context& run = {}) const {
    const auto [x, y] = detail::telling_rows(all_x, all_y, run);
    return detail::fit_columns(x, kind_, true, run, y.weights());
  }

 private:
  scaling kind_;
};

/// `scaler{scaling::min_max}`.
class min_max_scaler : public scaler {
 public:
  min_max_scaler() : scaler(scaling::min_max) {}
};

/// `scaler{scaling::standard}`.
class standard_scaler : public scaler {
 public:
  standard_scaler() : scaler(scaling::standard) {}
};

/// `scaler{scaling::rank}`.
class rank_scaler : public scaler {
 public:
  rank_scaler() : scaler(scaling::rank) {}
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/columns/scalers_engine.hpp>
#endif
