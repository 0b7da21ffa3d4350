#pragma once

#include <concepts>
#include <cstdint>
#include <utility>

#include <multilabel/chains/partial_chain.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/function_ref.hpp>

namespace multilabel {

/// Options of `position_search`.
struct position_search_options {
  /// How many equally spaced positions from 0 to 1 are tried.
  int positions = 100;
  /// The folds of the inner cross-validation.
  int folds = 3;
  /// Values of a measure that differ by no more than this share are tied. The default is below their sampling error,
  /// which would otherwise choose among dozens of equally good graphs.
  double margin = 0.01;
  /// With more training rows than this, the search uses a random sample of this many.
  Index max_rows = 6000;
  /// The most cells that the links of all candidates may read in one pass. Above it, the positions are halved until
  /// they fit or three are left, and then the densest graphs are left out.
  double max_cells = 2e9;
  /// Draws the sample and the inner folds.
  std::uint64_t seed = 0;

  friend void list_options(auto& list, position_search_options& options) {
    list("search-positions", options.positions, detail::between(2, 1e4), "positions that the search tries");
    list("search-folds", options.folds, detail::at_least(2), "inner folds of the search");
    list("search-margin", options.margin, detail::between(0, 1),
         "relative difference of a measure that is still a tie");
    list("search-max-rows", options.max_rows, detail::at_least(2), "most rows that the search uses");
    list("search-max-cells", options.max_cells, detail::above(0),
         "size of the search above which it tries fewer positions");
  }
};

/// A coupling policy with a position from 0 to 1, which `pcc_fs` can search for. A higher position couples some of the
/// pairs that a lower one does.
template <class Policy>
concept positioned_coupling = coupling_policy<Policy> && requires(const Policy& policy, double position) {
  { policy.with_position(position) } -> std::same_as<Policy>;
};

namespace detail {

/// The graph of a policy at a position.
using coupling_at = function_ref<coupling_matrix(double, const context&)>;

/// The position of the coupling threshold under which `chain` does best in cross-validation on these rows (Section 3.3
/// of the paper). The features are scaled. The graphs are those of `covariance_coupling`, unless `own` gives others.
MULTILABEL_ENGINE double search_position(const link_learner& learner, const partial_chain_options& chain,
                                         const position_search_options& options, const feature_view& all_x,
                                         const label_view& all_y, const context& run, const coupling_at* own = nullptr);

}  // namespace detail

/// A partial chain on `covariance_coupling`, with the position chosen by cross-validation on the training rows: the
/// best mean rank over Hamming loss, ranking loss, one-error, coverage and average precision wins, and a tie goes to
/// the sparser graph. The chosen position is `coupling().position()` of the model.
template <binary_learner Learner = logistic_regression<>>
class position_search {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  explicit position_search(position_search_options options = {}) : position_search(partial_chain<Learner>{}, options) {}

  /// The position of `chain` is not used.
  explicit position_search(partial_chain<Learner> chain, position_search_options options = {})
      : chain_(std::move(chain)), options_(detail::checked("position_search", options)) {}

  [[nodiscard]] const position_search_options& options() const { return options_; }

  [[nodiscard]] position_search with_seed(std::uint64_t seed) const {
    position_search copy(chain_.with_seed(seed), options_);
    copy.options_.seed = seed;
    return copy;
  }

  [[nodiscard]] partial_chain_model<Learner> fit(const feature_view& all_x, const label_view& all_y,
                                                 const context& caller = {}) const {
    const context run = detail::with_pool(caller);
    const auto [x, y] = detail::telling_rows(all_x, all_y, run);
    detail::signature columns = detail::training_signature(x, y, run);
    const fitted_columns scaler = detail::fit_input(x, chain_.options().scaler, run, y.weights());
    const context rest = detail::with_transformer(run, scaler);
    const double position = detail::search_position(*detail::adapted(chain_.learner()), chain_.options(), options_,
                                                    scaler.transform(x, run), y, rest);
    return detail::fit_partial_chain(chain_.learner(), covariance_coupling({.position = position}).fit(y, rest),
                                     chain_.options(), std::move(columns), scaler, x, y, rest);
  }

 private:
  partial_chain<Learner> chain_;
  position_search_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/methods/position_search_engine.hpp>
#endif
