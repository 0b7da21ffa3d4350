#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/links/chain_order.hpp>
#include <multilabel/detail/links/linked_model.hpp>
#include <multilabel/detail/models/near_miss.hpp>
#include <multilabel/learners/logistic_regression.hpp>

namespace multilabel {

/// The order in which the second stage of BR+ replaces the decisions of the first.
enum class br_plus_strategy : std::uint8_t {
  /// In each row, the label whose first probability is nearest to 0.5 goes first (Dyn).
  dynamic,
  /// The label with the fewest training rows goes first (Stat).
  rarest_first,
  /// As `order` or `shuffle` say (Ord).
  ordered,
  /// It replaces none (NU).
  no_update
};

/// Options of `br_plus`.
struct br_plus_options {
  /// How the first predictions are updated, and in which order.
  br_plus_strategy strategy = br_plus_strategy::dynamic;
  /// For the strategy `ordered`; empty for the order of the columns.
  std::vector<Index> order = {};
  /// Draws that order from the seed instead.
  bool shuffle = false;
  /// Draws the order, if it is shuffled.
  std::uint64_t seed = 0;
  /// How the features are scaled.
  scaling scaler = scaling::min_max;

  friend void list_options(auto& list, br_plus_options& options) {
    list("strategy", options.strategy, detail::one_of("dynamic", "rarest-first", "ordered", "no-update"),
         "the order in which the second stage replaces the first stage's decisions");
    detail::list_shuffle(list, options.shuffle);
    detail::list_scaler(list, options.scaler);
  }
};

namespace detail {

/// Link j is the first stage of label j, and the outputs are the second stage.
MULTILABEL_ENGINE network_design design_br_plus(const br_plus_options& options, const label_view& y,
                                                const context& run);

/// The scores of the strategy `dynamic`, from the links of `no_update`.
MULTILABEL_ENGINE Eigen::MatrixXd score_dynamically(const link_network& links, const feature_view& x,
                                                    const context& run);

}  // namespace detail

/// Two links for each label. The scores are the probabilities of the second.
template <binary_learner Learner = logistic_regression<>>
class br_plus_model : public detail::linked_model<Learner> {
 public:
  static constexpr std::string_view tag = "br-plus";

  /// A label is predicted at 0.5 or more.
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    if (!is_dynamic_) return detail::linked_model<Learner>::predict(x, run);
    return detail::thresholded(detail::score_dynamically(this->links(), this->scaler().transform(x, run), run));
  }

 private:
  friend detail::access;

  br_plus_model(detail::linked_parts<Learner> parts, bool is_dynamic)
      : detail::linked_model<Learner>(std::move(parts)), is_dynamic_(is_dynamic) {
    detail::expect_consistent(this->links().size() >= this->label_count(), "the links of BR+");
  }

  [[nodiscard]] auto fields() const { return std::tie(this->parts(), is_dynamic_); }

  // An order that changes with the row is no fixed network.
  void show(detail::model_parts& to) const {
    if (!is_dynamic_) detail::linked_model<Learner>::show(to);
  }

  bool is_dynamic_;
};

/// BR+ (Cherman, Metz and Monard, 2012): binary relevance, then a second link for each label that learns from the
/// features and the true values of all other labels; at prediction those are the latest decisions.
template <binary_learner Learner = logistic_regression<>>
class br_plus {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  explicit br_plus(br_plus_options options = {}) : br_plus(Learner{}, std::move(options)) {}

  explicit br_plus(Learner learner, br_plus_options options = {})
      : learner_(std::move(learner)), options_(detail::checked("br_plus", std::move(options))) {}

  [[nodiscard]] const br_plus_options& options() const { return options_; }

  [[nodiscard]] br_plus with_seed(std::uint64_t seed) const {
    br_plus copy(detail::reseeded(learner_, seed), options_);
    copy.options_.seed = seed;
    return copy;
  }

  [[nodiscard]] br_plus_model<Learner> fit(const feature_view& all_x, const label_view& all_y,
                                           const context& caller = {}) const {
    const context run = detail::with_pool(caller);
    const auto [x, y] = detail::telling_rows(all_x, all_y, run);
    detail::signature columns = detail::training_signature(x, y, run);
    const detail::network_design design = detail::design_br_plus(options_, y, run);
    return detail::access::make<br_plus_model<Learner>>(
        detail::fit_linked(learner_, design, std::move(columns), x, y, options_.scaler, run),
        options_.strategy == br_plus_strategy::dynamic);
  }

 private:
  Learner learner_;
  br_plus_options options_;
};

template <class Learner>
br_plus(Learner, br_plus_options = {}) -> br_plus<typename detail::nearly_binary<Learner>::type>;

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/methods/br_plus_engine.hpp>
#endif
