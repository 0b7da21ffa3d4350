#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/chains/position_search.hpp>
#include <multilabel/detail/composing/composed_model.hpp>
#include <multilabel/detail/models/near_miss.hpp>
#include <multilabel/transform/covariance_selector.hpp>
#include <multilabel/transform/scalers.hpp>

namespace multilabel {

/// Options of `pcc_fs`.
struct pcc_fs_options {
  /// Where the coupling threshold lies between the least and the greatest |cov| of two labels: 0 couples all pairs, 1
  /// only the strongest. Without a value, it is searched for. Another coupling policy may give it another meaning.
  std::optional<double> position = {};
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
  /// Draws the order, and the rows and folds of the search; `search.seed` is not used.
  std::uint64_t seed = 0;
  /// How the features are scaled.
  scaling scaler = scaling::min_max;
  /// A feature is dropped if its covariance with the labels is more than this many standard deviations below the mean.
  double sigmas = 1;
  /// How the position is searched for, if it is not given.
  position_search_options search = {};

  friend void list_options(auto& list, pcc_fs_options& options) {
    list("position", options.position, detail::between(0, 1).or_word("search"),
         "coupling threshold, from all pairs (0) to the strongest (1)");
    detail::list_rounds(list, options);
    detail::list_sigmas(list, options.sigmas);
    list_options(list, options.search);
  }
};

namespace detail {

template <binary_learner Learner, fitted_transformer Selection>
using pcc_fs_stages = scaled_model<pipeline_model<Selection, partial_chain_model<Learner>>>;

}  // namespace detail

/// The fitted scaler, selection and chain. The scores are probabilities, and a label is predicted at 0.5 or more.
template <binary_learner Learner = logistic_regression<>, fitted_transformer Selection = fitted_selection>
class pcc_fs_model : public detail::composed_model<detail::pcc_fs_stages<Learner, Selection>> {
 public:
  static constexpr std::string_view tag = "pcc-fs";

  /// What encodes and scales the features.
  [[nodiscard]] const fitted_columns& scaler() const { return this->inner().template stage<0>(); }
  /// The fitted selector. The built-in one has the kept features by name in `output_schema()`, by place in `kept()`.
  [[nodiscard]] const Selection& selection() const { return this->inner().template stage<1>(); }
  /// The binary models on the kept features, and how they read each other.
  [[nodiscard]] const link_network& links() const { return this->inner().template stage<2>().links(); }
  /// Which labels read each other.
  [[nodiscard]] const coupling_matrix& coupling() const { return this->inner().template stage<2>().coupling(); }
  /// The position that was given or found. Throws `invalid_input` if the coupling policy had none.
  [[nodiscard]] double position() const {
    if (!coupling().position()) detail::fail<invalid_input>("the coupling policy of this model has no position");
    return *coupling().position();
  }

 private:
  friend detail::access;
  explicit pcc_fs_model(detail::pcc_fs_stages<Learner, Selection> stages)
      : pcc_fs_model::composed_model(std::move(stages)) {}
};

/// Partial classifier chains with feature selection (Wang, Wang, Wan and Han, Entropy 22(10), 2020): a scaler, a
/// `Selector`, and a `partial_chain` on `Coupling`. The defaults are the paper's. A `positioned_coupling` is moved to
/// the option `position`, or searched if that is not set; any other policy is used as it is.
template <binary_learner Learner = logistic_regression<>, transformer Selector = covariance_selector,
          coupling_policy Coupling = covariance_coupling>
class pcc_fs {
  static constexpr bool has_papers_selector = std::same_as<Selector, covariance_selector>;
  static constexpr bool has_papers_coupling = std::same_as<Coupling, covariance_coupling>;

 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  explicit pcc_fs(pcc_fs_options options = {}) : pcc_fs(Learner{}, std::move(options)) {}

  explicit pcc_fs(Learner learner, pcc_fs_options options = {})
      : pcc_fs(std::move(learner), Selector{}, Coupling{}, std::move(options)) {}

  /// `sigmas` may be set on a `covariance_selector` or in the options.
  pcc_fs(Learner learner, Selector selector, Coupling coupling, pcc_fs_options options = {})
      : learner_(std::move(learner)),
        selector_(std::move(selector)),
        coupling_(std::move(coupling)),
        options_(detail::checked("pcc_fs", std::move(options))) {
    constexpr double usual = covariance_selector_options{}.sigmas;
    double sigmas = usual;
    if constexpr (has_papers_selector) {
      sigmas = selector_.options().sigmas == usual ? options_.sigmas : selector_.options().sigmas;
    }
    if (options_.sigmas != usual && options_.sigmas != sigmas) {
      detail::fail<invalid_option>("pcc_fs: option 'sigmas' does not apply to the selector that is given; drop it");
    }
    options_.sigmas = sigmas;
    if (!positioned_coupling<Coupling> && options_.position) {
      detail::fail<invalid_option>("pcc_fs: option 'position' is set, but the coupling policy has no with_position");
    }
  }

  [[nodiscard]] const pcc_fs_options& options() const { return options_; }

  [[nodiscard]] pcc_fs with_seed(std::uint64_t seed) const {
    pcc_fs copy(detail::reseeded(learner_, seed), detail::reseeded(selector_, seed), detail::reseeded(coupling_, seed),
                options_);
    copy.options_.seed = seed;
    return copy;
  }

  [[nodiscard]] pcc_fs_model<Learner, model_t<Selector>> fit(const feature_view& all_x, const label_view& all_y,
                                                             const context& caller = {}) const {
    const context run = detail::with_pool(caller);
    const auto [x, y] = detail::telling_rows(all_x, all_y, run);
    detail::training_signature(x, y, run);

    // Scale each feature to [0, 1] (Section 3.2).
    const fitted_columns scaler = detail::fit_input(x, options_.scaler, run, y.weights());
    const feature_view scaled = scaler.transform(x, run);
    context rest = detail::with_transformer(run, scaler);

    // Select the features that covary with the labels (Eq. 5 and 6).
    const model_t<Selector> selection = select(scaled, y, scaler, rest);
    const feature_view selected = selected_by(selection, scaled, run);
    rest = detail::with_transformer(rest, selection);

    // Couple the labels that covary with each other (Eq. 9 and 10).
    coupling_matrix coupling = couple(selected, y, rest);

    // Learn each label from the features and the labels that it is coupled to, round after round (Algorithm 3).
    partial_chain_model<Learner> chain =
        detail::fit_partial_chain(learner_, std::move(coupling), chain_options(), {selected.schema(), y.schema()},
                                  detail::unchanged(selected.schema()), selected, y, rest);

    return detail::access::make<pcc_fs_model<Learner, model_t<Selector>>>(
        detail::staged(x.schema(), scaler, detail::staged(scaled.schema(), selection, std::move(chain))));
  }

 private:
  [[nodiscard]] partial_chain_options chain_options() const {
    return {.rounds = options_.rounds,
            .feedback = options_.feedback,
            .update = options_.update,
            .order = options_.order,
            .shuffle = options_.shuffle,
            .seed = options_.seed};
  }

  [[nodiscard]] model_t<Selector> select(const feature_view& x, const label_view& y,
                                         [[maybe_unused]] const fitted_columns& scaler, const context& run) const {
    if constexpr (has_papers_selector) {
      return detail::select_by_covariance(x, y, options_.sigmas, run, &scaler);
    } else {
      detail::check_accepted<Selector>(y);
      return selector_.fit(x, y, run);
    }
  }

  static feature_view selected_by(const model_t<Selector>& selection, const feature_view& x, const context& run) {
    feature_view selected = detail::checked_transform(selection, x, run);
    if constexpr (!has_papers_selector) {
      if (detail::has_nominal(selected.schema())) {
        detail::fail<invalid_input>("pcc_fs: the selector gave a nominal feature; it must give numbers");
      }
      detail::check_cells(detail::data_of(selected), selected.schema(), false);
    }
    return selected;
  }

  [[nodiscard]] coupling_matrix couple(const feature_view& x, const label_view& y, const context& run) const {
    if constexpr (has_papers_coupling) {
      return Coupling::with_position(position_for(x, y, nullptr, run)).fit(y, run);
    } else if constexpr (positioned_coupling<Coupling>) {
      const auto fit_at = [&](double position, const context& share) {
        const coupling_matrix graph = detail::fit_coupling(coupling_.with_position(position), y, share);
        return detail::access::make<coupling_matrix>(std::get<0>(detail::access::fields(graph)),
                                                     std::optional(position));
      };
      const detail::coupling_at graphs = fit_at;
      return fit_at(position_for(x, y, &graphs, run), run);
    } else {
      coupling_matrix graph = detail::fit_coupling(coupling_, y, run);
      detail::check_rounds(graph, chain_options(), y, run);
      return graph;
    }
  }

  [[nodiscard]] double position_for(const feature_view& x, const label_view& y, const detail::coupling_at* graphs,
                                    const context& run) const {
    if (options_.position) return *options_.position;
    position_search_options how = options_.search;
    how.seed = options_.seed;
    return detail::search_position(*detail::adapted(learner_), chain_options(), how, x, y, run, graphs);
  }

  Learner learner_;
  Selector selector_;
  Coupling coupling_;
  pcc_fs_options options_;
};

template <class Learner>
pcc_fs(Learner, pcc_fs_options = {}) -> pcc_fs<typename detail::nearly_binary<Learner>::type>;

}  // namespace multilabel
