#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/compose/voting.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/models/model_parts.hpp>
#include <multilabel/detail/models/near_miss.hpp>
#include <multilabel/label_sets/fitted_powerset.hpp>
#include <multilabel/learners/softmax_regression.hpp>
#include <multilabel/transform/scalers.hpp>

namespace multilabel {

/// Options of `rakel`.
struct rakel_options {
  /// The labels of a member, or all if there are fewer.
  int subset_size = 3;
  /// How many models vote. Without a value, twice the number of labels. Never more than there are subsets.
  std::optional<int> members = {};
  /// Splits the labels into groups instead (RAkELd), which fixes the number of members.
  bool disjoint = false;
  /// How the members that have a label are combined.
  voting vote = voting::mixed;
  /// The least vote that predicts a label. Without a value, that which gives the training rows their label cardinality.
  std::optional<double> min_vote = 0.5;
  /// Draws the subsets of the labels.
  std::uint64_t seed = 0;
  /// How the features are scaled.
  scaling scaler = scaling::min_max;

  friend void list_options(auto& list, rakel_options& options) {
    list("subset-size", options.subset_size, detail::at_least(1), "labels of each member");
    list("members", options.members, detail::between(1, 1e6).or_word("automatic"),
         "models in the ensemble; automatic is twice the labels");
    list("disjoint", options.disjoint, detail::yes_or_no, "split the labels into groups instead of drawing subsets");
    detail::list_voting(list, options);
    detail::list_scaler(list, options.scaler);
  }
};

namespace detail {

/// The labels of each member.
MULTILABEL_ENGINE std::vector<std::vector<Index>> draw_subsets(const rakel_options& options, Index labels,
                                                               const context& run);

}  // namespace detail

/// Label powerset models of a few labels each, which vote on the labels that they have.
template <multiclass_learner Learner = softmax_regression<>>
class rakel_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "rakel";

  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    const feature_view rows = input_.transform(x, run);
    const auto ask = [&](Index m, const context& share) { return members_[m].predict(rows, share); };
    return detail::predict_by_vote(rule_, {std::ssize(members_), ask, subsets_}, rows, label_count(), run);
  }

  /// The labels of each member, increasing.
  [[nodiscard]] const std::vector<std::vector<Index>>& subsets() const { return subsets_; }
  /// What encodes and scales the features.
  [[nodiscard]] const fitted_columns& scaler() const { return input_; }
  /// The members, which take the scaled features. Label k of member m is the model's label `subsets()[m][k]`.
  [[nodiscard]] const std::vector<fitted_powerset<Learner>>& members() const { return members_; }

 private:
  friend detail::access;

  rakel_model(detail::signature names, fitted_columns input, std::vector<std::vector<Index>> subsets,
              std::vector<fitted_powerset<Learner>> members, detail::vote_rule rule)
      : model_base(std::move(names)),
        input_(std::move(input)),
        subsets_(std::move(subsets)),
        members_(std::move(members)),
        rule_(rule) {
    bool fits = input_.input_schema() == feature_schema() && subsets_.size() == members_.size();
    Index covered = 0;
    for (std::size_t m = 0; fits && m < members_.size(); ++m) {
      fits = detail::all_below(subsets_[m], label_count()) && std::ssize(subsets_[m]) == members_[m].label_count();
      covered += std::ssize(subsets_[m]);
    }
    detail::expect_consistent(fits && covered >= label_count(),
                              "the members of RAkEL do not fit its features and labels");
  }

  void show(detail::model_parts& to) const {
    to.stage(input_);
    to.vote(rule_, std::ssize(members_), [&](Index m) { return detail::model_ref::of(members_[m]); }, subsets_);
  }

  [[nodiscard]] auto fields() const { return std::tie(columns(), input_, subsets_, members_, rule_); }

  fitted_columns input_;
  std::vector<std::vector<Index>> subsets_;
  std::vector<fitted_powerset<Learner>> members_;
  detail::vote_rule rule_;
};

/// Random k-labelsets (Tsoumakas, Katakis and Vlahavas, 2011): a label powerset for each of several distinct subsets of
/// the labels. Every label is in one at least.
template <multiclass_learner Learner = softmax_regression<>>
class rakel {
 public:
  explicit rakel(rakel_options options = {}) : rakel(Learner{}, options) {}

  explicit rakel(Learner learner, rakel_options options = {})
      : learner_(std::move(learner)), options_(detail::checked("rakel", options)) {}

  [[nodiscard]] const rakel_options& options() const { return options_; }

  [[nodiscard]] rakel with_seed(std::uint64_t seed) const {
    rakel copy(detail::reseeded(learner_, seed), options_);
    copy.options_.seed = seed;
    return copy;
  }

  [[nodiscard]] rakel_model<Learner> fit(const feature_view& x, const label_view& y, const context& caller = {}) const {
    const context run = detail::with_pool(caller);
    detail::signature names = detail::plain_signature("rakel", x, y, run);
    detail::require_training_vote(options_.min_vote, y, run);
    std::vector<std::vector<Index>> subsets = detail::draw_subsets(options_, y.cols(), run);
    fitted_columns input = detail::fit_input(x, options_.scaler, run);
    const context inner = detail::with_transformer(run, input);
    const feature_view rows = input.transform(x, run);
    const detail::class_trainer<Learner> trainer(learner_, rows, inner);
    std::vector<fitted_powerset<Learner>> members = detail::fit_members(
        std::ssize(subsets), 20 * detail::data_of(rows).stored, y,
        [&](Index m, const context& share) {
          return detail::fit_powerset(trainer, y.select_labels(subsets[m]), share);
        },
        inner);
    const auto ask = [&](Index m, const context& share) { return members[m].predict(rows, share); };
    const detail::vote_rule rule =
        detail::fit_vote_rule(options_.vote, options_.min_vote, {std::ssize(members), ask, subsets}, rows, y,
                              detail::with_model(inner, members));
    return detail::access::make<rakel_model<Learner>>(std::move(names), std::move(input), std::move(subsets),
                                                      std::move(members), rule);
  }

 private:
  Learner learner_;
  rakel_options options_;
};

template <class Learner>
rakel(Learner, rakel_options = {}) -> rakel<typename detail::nearly_multiclass<Learner>::type>;

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/methods/rakel_engine.hpp>
#endif
