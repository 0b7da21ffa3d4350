#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/coupling/covariance_coupling.hpp>
#include <multilabel/detail/links/linked_model.hpp>
#include <multilabel/detail/links/nearly_coupling.hpp>
#include <multilabel/detail/links/policy_order.hpp>
#include <multilabel/learners/logistic_regression.hpp>

namespace multilabel {

/// What a link passes on to the links that read it.
enum class chain_feedback : std::uint8_t {
  /// Its probability.
  probability,
  /// Its decision, 0 or 1.
  label,
  /// Its probability, but during training that for rows it did not learn from, so that later links see errors like
  /// those on new rows. They come from a `held_out_learner` or `kernel_ridge` itself, else from five inner folds.
  held_out
};

/// When the output of a link can be read.
enum class chain_update : std::uint8_t {
  /// At once, as in the paper.
  sequential,
  /// In the next round. The order of the labels then has no effect, and a round is fitted as one batch.
  simultaneous
};

namespace detail {

/// Lists the options that every method on the partial chain has.
template <class List, class Options>
void list_rounds(List& list, Options& options) {
  list("rounds", options.rounds, between(1, 1000), "passes over the labels");
  list("feedback", options.feedback, one_of("probability", "label", "held-out"), "what a link passes on");
  list("update", options.update, one_of("sequential", "simultaneous"), "whether links read this round or the last");
  list_shuffle(list, options.shuffle);
  list_scaler(list, options.scaler);
}

}  // namespace detail

/// Options of `partial_chain`.
struct partial_chain_options {
  /// How many times each label is learned: the paper's T.
  int rounds = 3;
  /// What a link passes on to the links that read it.
  chain_feedback feedback = chain_feedback::probability;
  /// Whether a link reads the outputs of this round or of the last.
  chain_update update = chain_update::sequential;
  /// The labels in the order of the chain; empty for that of the columns.
  std::vector<Index> order = {};
  /// Draws the order from the seed instead.
  bool shuffle = false;
  /// Draws the order, if it is shuffled.
  std::uint64_t seed = 0;
  /// How the features are scaled.
  scaling scaler = scaling::min_max;

  friend void list_options(auto& list, partial_chain_options& options) { detail::list_rounds(list, options); }
};

/// The links of all rounds. The scores are the probabilities of the last round.
template <binary_learner Learner = logistic_regression<>>
class partial_chain_model : public detail::linked_model<Learner> {
 public:
  static constexpr std::string_view tag = "partial-chain";

  /// Which labels read each other.
  [[nodiscard]] const coupling_matrix& coupling() const { return coupling_; }

 private:
  friend detail::access;

  partial_chain_model(detail::linked_parts<Learner> parts, coupling_matrix coupling)
      : detail::linked_model<Learner>(std::move(parts)), coupling_(std::move(coupling)) {
    detail::expect_consistent(coupling_.size() == this->label_count(), "the size of a coupling matrix");
  }

  [[nodiscard]] auto fields() const { return std::tie(this->parts(), coupling_); }

  coupling_matrix coupling_;
};

namespace detail {

inline link_feed feed_of(chain_feedback feedback) {
  if (feedback == chain_feedback::held_out) return link_feed::held_out;
  return feedback == chain_feedback::label ? link_feed::decision : link_feed::probability;
}

/// Refuses the plan of a chain on `coupling` if there is no room for it, and returns the context beside `coupling`.
[[nodiscard]] inline context reserve_coupling(const context& run, const coupling_matrix& coupling, int rounds) {
  const context inner = holding(run, area(coupling.count(), sizeof(Index)), "the coupled labels");
  require_memory(
      inner, area(rounds, coupling.count()) * sizeof(Index) + area(rounds, coupling.size()) * sizeof(link_plan::node),
      "the plan of the links", "couple fewer labels, or use fewer rounds");
  return inner;
}

/// The two loops of Algorithm 3 of the paper. Adds the links of a partial chain to `design`, and each label's last link
/// to its outputs. `uses_starts` tells whether the learner gains from starting at another link.
template <class = void>
void design_partial_chain(network_design& design, const coupling_matrix& coupling, const partial_chain_options& options,
                          bool uses_starts) {
  const std::vector<Index> order = chain_order(options, coupling.size());
  // The link behind each column of the paper's matrix C (Eq. 12). C starts as zeros, which tell a learner nothing, so a
  // label without a link is left out.
  std::vector<Index> latest(coupling.size(), link_plan::none);
  for (int round = 0; round < options.rounds; ++round) {
    const std::vector<Index> last_round = latest;
    const std::vector<Index>& state = options.update == chain_update::sequential ? latest : last_round;
    for (const Index j : order) {
      std::vector<Index> inputs;  // the columns of C for the labels that j is coupled to (Eq. 14)
      for (const Index k : coupling.inputs(j)) {
        if (state[k] != link_plan::none) inputs.push_back(state[k]);
      }
      inputs.shrink_to_fit();
      // The link without inputs is cheap, being fitted beside all the others, and spares this one most iterations.
      Index start = latest[j];
      if (start == link_plan::none && !inputs.empty() && uses_starts) start = design.plan.add(j);
      latest[j] = design.plan.add(j, std::move(inputs), start);
    }
  }
  for (const Index link : latest) design.outputs.push_back(link);
  design.feed = feed_of(options.feedback);
}

/// Warns of a parent that is never read. From the second round on, all are.
template <class = void>
void check_rounds(const coupling_matrix& coupling, const partial_chain_options& options, const label_view& y,
                  const context& run) {
  if (options.rounds > 1) return;
  warn_of_lost_parents(coupling, chain_order(options, y.cols()), options.update == chain_update::sequential, y.schema(),
                       "use more rounds, or sequential updates with the parents first", run);
}

/// Algorithm 3: fits the chain to the features `scaler.transform(x)`. `columns` are those of `x` and `y`.
template <binary_learner Learner>
partial_chain_model<Learner> fit_partial_chain(const Learner& learner, coupling_matrix coupling,
                                               const partial_chain_options& options, signature columns,
                                               const fitted_columns& scaler, const feature_view& x, const label_view& y,
                                               const context& run) {
  const std::unique_ptr<const link_learner> links = adapted(learner);
  const context inner = reserve_coupling(run, coupling, options.rounds);
  network_design design;
  design_partial_chain(design, coupling, options, links->uses_starts);
  return access::make<partial_chain_model<Learner>>(
      linked_parts<Learner>{std::move(columns), scaler,
                            fit_network(*links, design, scaler.transform(x, run), y, inner)},
      std::move(coupling));
}

}  // namespace detail

/// The iterative partial classifier chain of PCC-FS. In each round, each label is learned from the features and the
/// latest outputs, on the training rows, of the labels that it is coupled to. With one round, it warns of a parent that
/// comes too late to be read.
template <binary_learner Learner = logistic_regression<>, coupling_policy Coupling = covariance_coupling,
          label_order_policy Order = detail::order_from_options>
class partial_chain {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  explicit partial_chain(partial_chain_options options = {})
      : partial_chain(Learner{}, Coupling{}, std::move(options)) {}

  explicit partial_chain(Learner learner, Coupling coupling = Coupling{}, partial_chain_options options = {})
      : partial_chain(std::move(learner), std::move(coupling), Order{}, std::move(options)) {}

  /// With the default options.
  partial_chain(Learner learner, Coupling coupling, Order order)
    requires(!std::same_as<Order, detail::order_from_options>)
      : partial_chain(std::move(learner), std::move(coupling), std::move(order), partial_chain_options{}) {}

  partial_chain(Learner learner, Coupling coupling, Order order, partial_chain_options options)
      : learner_(std::move(learner)),
        coupling_(std::move(coupling)),
        order_(std::move(order)),
        options_(detail::checked("partial_chain", std::move(options))) {}

  /// What fits the links.
  [[nodiscard]] const Learner& learner() const { return learner_; }
  [[nodiscard]] const partial_chain_options& options() const { return options_; }

  /// The seed changes the order only under `shuffle`.
  [[nodiscard]] partial_chain with_seed(std::uint64_t seed) const {
    partial_chain copy(detail::reseeded(learner_, seed), detail::reseeded(coupling_, seed),
                       detail::reseeded(order_, seed), options_);
    copy.options_.seed = seed;
    return copy;
  }

  [[nodiscard]] partial_chain_model<Learner> fit(const feature_view& all_x, const label_view& all_y,
                                                 const context& caller = {}) const {
    const context run = detail::with_pool(caller);
    const auto [x, y] = detail::telling_rows(all_x, all_y, run);
    detail::signature columns = detail::training_signature(x, y, run);
    coupling_matrix coupling = detail::fit_coupling(coupling_, y, run);
    partial_chain_options ordered = options_;
    ordered.order = detail::fit_order(order_, options_, y, run);
    ordered.shuffle = false;
    detail::check_rounds(coupling, ordered, y, run);
    const fitted_columns scaler = detail::fit_input(x, options_.scaler, run, y.weights());
    return detail::fit_partial_chain(learner_, std::move(coupling), ordered, std::move(columns), scaler, x, y,
                                     detail::with_transformer(run, scaler));
  }

 private:
  Learner learner_;
  Coupling coupling_;
  Order order_;
  partial_chain_options options_;
};

template <class Learner, class Coupling = covariance_coupling>
partial_chain(Learner, Coupling = {}, partial_chain_options = {})
    -> partial_chain<typename detail::nearly_binary_and_coupling<Learner, Coupling>::type, Coupling>;

}  // namespace multilabel
