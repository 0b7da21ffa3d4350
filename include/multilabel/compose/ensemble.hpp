#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/compose/voting.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/detail/models/model_parts.hpp>
#include <multilabel/validation/stratified_folds.hpp>

namespace multilabel {
namespace detail {

/// Lists the options that every method on `ensemble` has.
template <class List, class Options>
void list_ensemble(List& list, Options& options) {
  list("members", options.members, between(1, 1e5), "models in the ensemble");
  list("sample-share", options.sample_share, above(0, 1), "the size of a member's sample, as a share of the rows");
  list("replacement", options.replacement, yes_or_no, "whether a sample may hold a row more than once");
  list_voting(list, options);
}

}  // namespace detail

/// Options of `ensemble`.
struct ensemble_options {
  /// How many models vote.
  int members = 10;
  /// The size of a member's sample, as a share of the rows.
  double sample_share = 1;
  /// Whether a sample may hold a row more than once.
  bool replacement = true;
  /// How the members are combined.
  voting vote = voting::soft;
  /// The least vote that predicts a label. Without a value, that which gives the training rows their label cardinality.
  std::optional<double> min_vote = 0.5;
  /// Draws the samples, and the seeds of the members' learners.
  std::uint64_t seed = 0;

  friend void list_options(auto& list, ensemble_options& options) { detail::list_ensemble(list, options); }
};

namespace detail {

/// The fields that the options of a method on `ensemble` share with it.
template <class Options>
ensemble_options ensemble_part(const Options& all) {
  return {all.members, all.sample_share, all.replacement, all.vote, all.min_vote, all.seed};
}

/// What makes one member differ from the others.
struct member_draw {
  /// At least one row, in increasing order.
  std::vector<Index> rows;
  std::uint64_t seed;
};

/// The sample of member `m` among that many `rows`, and the seed of its learner.
MULTILABEL_ENGINE member_draw draw_member(const ensemble_options& options, Index m, Index rows);

}  // namespace detail

/// Models that vote.
template <multilabel_model Model>
class ensemble_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "ensemble";

  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    const feature_view rows = detail::conform(x, feature_schema(), run);
    const auto ask = [&](Index m, const context& share) {
      return detail::checked_prediction(members_[m], rows, label_count(), share);
    };
    return detail::predict_by_vote(rule_, {std::ssize(members_), ask}, rows, label_count(), run);
  }

  /// The models that vote.
  [[nodiscard]] const std::vector<Model>& members() const { return members_; }
  /// The least vote that was given or found.
  [[nodiscard]] double min_vote() const { return rule_.threshold(); }

 private:
  friend detail::access;

  ensemble_model(detail::signature names, std::vector<Model> members, detail::vote_rule rule)
      : model_base(std::move(names)), members_(std::move(members)), rule_(rule) {
    detail::expect_consistent(!members_.empty(), "an ensemble has no members");
    if constexpr (detail::has_schemas<Model>) {
      detail::expect_consistent(members_[0].label_schema().size() == label_count(), "the labels of an ensemble");
    }
  }

  void show(detail::model_parts& to) const {
    to.vote(rule_, std::ssize(members_), [&](Index m) { return detail::model_ref::of(members_[m]); }, {});
  }

  [[nodiscard]] auto fields() const { return std::tie(columns(), members_, rule_); }

  std::vector<Model> members_;
  detail::vote_rule rule_;
};

/// Fits a learner to several samples of the rows, each time with another seed if it is `seeded`, and lets the models
/// vote. The members see the features as they come; in a pipeline after a scaler, they share its scaling.
template <multilabel_learner Learner>
class ensemble {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  /// The options have no default, or `ensemble{inner}` would be a copy of an inner ensemble.
  explicit ensemble(Learner learner, ensemble_options options)
      : learner_(std::move(learner)), options_(detail::checked("ensemble", options)) {}

  [[nodiscard]] const ensemble_options& options() const { return options_; }

  [[nodiscard]] ensemble with_seed(std::uint64_t seed) const {
    ensemble copy = *this;
    copy.options_.seed = seed;
    return copy;
  }

  [[nodiscard]] ensemble_model<model_t<Learner>> fit(const feature_view& all_x, const label_view& all_y,
                                                     const context& caller = {}) const {
    const context run = detail::with_pool(caller);
    detail::check_accepted<Learner>(all_y);
    const auto [x, y] = detail::telling_rows(all_x, all_y, run);
    detail::signature names = detail::training_signature(x, y, run);
    detail::require_training_vote(options_.min_vote, y, run);
    const auto fit_member = [&](Index m, const context& share) {
      const detail::member_draw drawn = detail::draw_member(options_, m, x.rows());
      return detail::reseeded(learner_, drawn.seed).fit(x.select_rows(drawn.rows), y.select_rows(drawn.rows), share);
    };
    const double work = detail::fitting_work(x, y, 1);
    std::vector<model_t<Learner>> members = detail::fit_members(options_.members, work, y, fit_member, run);
    const auto ask = [&](Index m, const context& share) {
      return detail::checked_prediction(members[m], x, y.cols(), share);
    };
    const detail::vote_rule rule = detail::fit_vote_rule(options_.vote, options_.min_vote, {std::ssize(members), ask},
                                                         x, y, detail::with_model(run, members));
    return detail::access::make<ensemble_model<model_t<Learner>>>(std::move(names), std::move(members), rule);
  }

 private:
  Learner learner_;
  ensemble_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/composing/ensemble_engine.hpp>
#endif
