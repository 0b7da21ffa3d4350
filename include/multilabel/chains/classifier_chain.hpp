#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/chains/chain_inference.hpp>
#include <multilabel/coupling/structured_coupling.hpp>
#include <multilabel/detail/links/linked_model.hpp>
#include <multilabel/detail/links/nearly_coupling.hpp>
#include <multilabel/detail/links/policy_order.hpp>
#include <multilabel/detail/methods/chain_design.hpp>
#include <multilabel/learners/logistic_regression.hpp>

namespace multilabel {

/// Which earlier labels a link of a classifier chain reads.
enum class chain_structure : std::uint8_t {
  /// All of them.
  full,
  /// Its parent under `chow_liu_coupling`, whose root is the first label of the order.
  tree,
  /// Its parents under `trellis_coupling`, likewise.
  trellis
};

/// The built-in orders of a classifier chain: that of the columns, and those of the policies with these names.
enum class chain_ordering : std::uint8_t { columns, entropy, most_frequent_first, least_frequent_first };

/// Options of `classifier_chain`.
struct classifier_chain_options {
  /// The labels in the order of the chain; empty for that of the columns.
  std::vector<Index> order = {};
  /// Draws the order from the seed instead.
  bool shuffle = false;
  /// Draws the order, if it is shuffled, and the sets of `monte_carlo`.
  std::uint64_t seed = 0;
  /// How the features are scaled.
  scaling scaler = scaling::min_max;
  /// How a label set is found.
  chain_inference inference = chain_inference::greedy;
  /// How many prefixes `beam` and `beam_f1` keep.
  Index width = 10;
  /// How many sets `monte_carlo` draws.
  Index draws = 10;
  /// How many prefixes of one row `exact` may extend. The default always suffices for 16 labels.
  Index max_prefixes = 65'536;
  /// The parents of each label, unless a coupling policy is given.
  chain_structure structure = chain_structure::full;
  /// The order of the labels, unless `order`, `shuffle` or an order policy is given. Its key is `order`.
  chain_ordering ordering = chain_ordering::columns;

  friend void list_options(auto& list, classifier_chain_options& options) {
    detail::list_shuffle(list, options.shuffle);
    detail::list_scaler(list, options.scaler);
    list("inference", options.inference, detail::inference_names, "how a label set is found");
    list("width", options.width, detail::between(1, detail::most_width), "prefixes that a beam keeps");
    list("draws", options.draws, detail::between(1, detail::most_draws), "label sets that monte-carlo draws");
    list("max-prefixes", options.max_prefixes, detail::at_least(1), "most prefixes of a row that exact extends");
    list("structure", options.structure, detail::one_of("full", "tree", "trellis"),
         "which earlier labels a link reads");
    list("order", options.ordering, detail::one_of("columns", "entropy", "most-frequent-first", "least-frequent-first"),
         "the order of the labels");
  }
};

namespace detail {

/// The default of a chain's coupling policy, which leaves the parents to the option `structure`.
struct coupling_from_options : full_coupling {};

inline inference_settings inference_of(const classifier_chain_options& options) {
  switch (options.inference) {
    case chain_inference::greedy:
      return {};
    case chain_inference::exact:
      return {options.inference, options.max_prefixes};
    case chain_inference::monte_carlo:
      return {options.inference, options.draws, options.seed};
    default:
      return {options.inference, options.width};
  }
}

}  // namespace detail

/// A link for each label, and the way to find a label set with them.
template <binary_learner Learner = logistic_regression<>>
class classifier_chain_model : public detail::linked_model<Learner> {
 public:
  static constexpr std::string_view tag = "cc";

  /// `chain_inference` says what the scores are.
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    if (is_greedy()) return detail::linked_model<Learner>::predict(x, run);
    return detail::infer_sets(inference_, this->links(), order_, this->scaler().transform(x, run), run);
  }

  /// How it finds a label set.
  [[nodiscard]] chain_inference inference() const { return inference_.kind; }
  /// Whether a prediction is just the probabilities and decisions of `links()`.
  [[nodiscard]] bool is_greedy() const { return inference() == chain_inference::greedy; }
  /// The labels in the order of the chain.
  [[nodiscard]] const std::vector<Index>& order() const { return order_; }

 private:
  friend detail::access;

  classifier_chain_model(detail::linked_parts<Learner> parts, std::vector<Index> order,
                         detail::inference_settings settings)
      : detail::linked_model<Learner>(std::move(parts)), order_(std::move(order)), inference_(settings) {
    detail::expect_consistent(detail::all_below(order_, this->label_count()), "the order of a chain");
    if (!is_greedy()) detail::check_inference(inference_, this->links(), order_);
  }

  [[nodiscard]] auto fields() const {
    return std::tuple_cat(std::tie(this->parts(), order_), detail::since<4>(inference_));
  }

  /// Whoever replays the links gets the greedy set.
  void show(detail::model_parts& to) const {
    if (is_greedy()) detail::linked_model<Learner>::show(to);
  }

  std::vector<Index> order_;
  detail::inference_settings inference_;
};

/// Learns each label from the features and the true values of its parents: all labels before it (Read, Pfahringer,
/// Holmes and Frank, 2011), or those of them that `Coupling` names. A parent that does not read its child is moved
/// ahead of it, unless the option `order` lists the labels.
template <binary_learner Learner = logistic_regression<>, coupling_policy Coupling = detail::coupling_from_options,
          label_order_policy Order = detail::order_from_options>
class classifier_chain {
  static constexpr bool has_own_coupling = !std::same_as<Coupling, detail::coupling_from_options>;
  static constexpr bool has_own_order = !std::same_as<Order, detail::order_from_options>;

 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  explicit classifier_chain(classifier_chain_options options = {}) : classifier_chain(Learner{}, std::move(options)) {}

  explicit classifier_chain(Learner learner, classifier_chain_options options = {})
      : classifier_chain(std::move(learner), Coupling{}, Order{}, std::move(options)) {}

  classifier_chain(Learner learner, Coupling coupling, classifier_chain_options options = {})
    requires(!std::same_as<Coupling, detail::coupling_from_options>)
      : classifier_chain(std::move(learner), std::move(coupling), Order{}, std::move(options)) {}

  /// With the default options.
  classifier_chain(Learner learner, Coupling coupling, Order order)
    requires(!std::same_as<Order, detail::order_from_options>)
      : classifier_chain(std::move(learner), std::move(coupling), std::move(order), classifier_chain_options{}) {}

  classifier_chain(Learner learner, Coupling coupling, Order order, classifier_chain_options options)
      : learner_(std::move(learner)),
        coupling_(std::move(coupling)),
        order_(std::move(order)),
        options_(detail::checked("classifier_chain", std::move(options))) {
    if (has_own_coupling && options_.structure != chain_structure::full) refuse_twice("structure", "a coupling policy");
    if (options_.ordering == chain_ordering::columns) return;
    if (has_own_order) refuse_twice("order", "an order policy");
    if (options_.shuffle) refuse_twice("order", "'shuffle'");
    if (!options_.order.empty()) refuse_twice("order", "a list of labels");
  }

  [[nodiscard]] const classifier_chain_options& options() const { return options_; }

  /// The seed matters under `shuffle` and `monte_carlo`, and to policies that take one.
  [[nodiscard]] classifier_chain with_seed(std::uint64_t seed) const {
    classifier_chain copy(detail::reseeded(learner_, seed), detail::reseeded(coupling_, seed),
                          detail::reseeded(order_, seed), options_);
    copy.options_.seed = seed;
    return copy;
  }

  [[nodiscard]] classifier_chain_model<Learner> fit(const feature_view& all_x, const label_view& all_y,
                                                    const context& caller = {}) const {
    const context run = detail::with_pool(caller);
    const auto [x, y] = detail::telling_rows(all_x, all_y, run);
    detail::signature columns = detail::training_signature(x, y, run);
    std::vector<Index> order = wanted_order(y, run);
    const std::optional<coupling_matrix> parents = fit_parents(y, order[0], run);
    if (parents) {
      if (options_.order.empty()) order = detail::parents_first(*parents, order);
      detail::warn_of_lost_parents(*parents, order, true, y.schema(), "put parents first, and let them form no cycle",
                                   run);
    }
    const detail::network_design design = detail::design_chain(order, parents ? &*parents : nullptr, run);
    return detail::access::make<classifier_chain_model<Learner>>(
        detail::fit_linked(learner_, design, std::move(columns), x, y, options_.scaler, run), std::move(order),
        detail::inference_of(options_));
  }

 private:
  [[noreturn]] static void refuse_twice(std::string_view key, std::string_view rival) {
    detail::fail<invalid_option>("classifier_chain: option ", detail::option_key{key}, " is set beside ", rival,
                                 "; keep one of them");
  }

  [[nodiscard]] std::vector<Index> wanted_order(const label_view& y, const context& run) const {
    switch (options_.ordering) {
      case chain_ordering::entropy:
        return entropy_order::order(y);
      case chain_ordering::most_frequent_first:
        return most_frequent_first::order(y);
      case chain_ordering::least_frequent_first:
        return least_frequent_first::order(y);
      default:
        return detail::fit_order(order_, options_, y, run);
    }
  }

  /// Nothing if each label reads all the earlier ones.
  [[nodiscard]] std::optional<coupling_matrix> fit_parents(const label_view& y, Index root, const context& run) const {
    if constexpr (has_own_coupling) return detail::fit_coupling(coupling_, y, run);
    if (options_.structure == chain_structure::tree) return chow_liu_coupling({.root = root}).fit(y, run);
    if (options_.structure == chain_structure::trellis) return trellis_coupling({.root = root}).fit(y, run);
    return std::nullopt;
  }

  Learner learner_;
  Coupling coupling_;
  Order order_;
  classifier_chain_options options_;
};

template <class Learner, class Coupling>
classifier_chain(Learner, Coupling, classifier_chain_options = {})
    -> classifier_chain<typename detail::nearly_binary_and_coupling<Learner, Coupling>::type, Coupling>;

template <class Learner>
classifier_chain(Learner, classifier_chain_options = {})
    -> classifier_chain<typename detail::nearly_binary<Learner>::type>;

}  // namespace multilabel
