#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <utility>

#include <multilabel/compose/any_model.hpp>
#include <multilabel/core/held_out_scores.hpp>
#include <multilabel/detail/composing/on_terms.hpp>

namespace multilabel {
namespace detail {

class erased_learner {
 public:
  virtual ~erased_learner() = default;
  [[nodiscard]] virtual any_model fit(const feature_view& x, const label_view& y, const context& run) const = 0;
  [[nodiscard]] virtual bool has_held_out_scores() const = 0;
  [[nodiscard]] virtual held_out_fit<any_model> fit_with_held_out(const feature_view& x, const label_view& y,
                                                                  const context& run) const = 0;
  [[nodiscard]] virtual std::shared_ptr<const erased_learner> with_seed(std::uint64_t seed) const = 0;
};

template <class Learner>
class held_learner final : public erased_learner {
 public:
  explicit held_learner(Learner learner) : learner_(std::move(learner)) {}

  [[nodiscard]] any_model fit(const feature_view& x, const label_view& y, const context& run) const override {
    check_accepted<Learner>(y);
    if constexpr (needs_terms<Learner>) {
      const auto on_terms = [&](const feature_view& terms, const context& inner) { return fit(terms, y, inner); };
      if (x.schema().has_text()) return fit_on_terms(on_terms, x, y, run);
    }
    if constexpr (!has_schemas<model_t<Learner>>) training_signature(x, y, run);
    return erased(learner_.fit(x, y, run), x, y);
  }

  [[nodiscard]] bool has_held_out_scores() const override { return detail::has_held_out_scores(learner_); }

  [[nodiscard]] held_out_fit<any_model> fit_with_held_out(const feature_view& x, const label_view& y,
                                                          const context& run) const override {
    if constexpr (held_out_multilabel_learner<Learner>) {
      if (needs_terms<Learner> && x.schema().has_text()) return {fit(x, y, run), {}};
      check_accepted<Learner>(y);
      if constexpr (!has_schemas<model_t<Learner>>) training_signature(x, y, run);
      auto fitted = learner_.fit_with_held_out(x, y, run);
      return {erased(std::move(fitted.model), x, y), std::move(fitted.held_out)};
    } else {
      return {fit(x, y, run), {}};
    }
  }

  [[nodiscard]] std::shared_ptr<const erased_learner> with_seed(std::uint64_t seed) const override {
    return std::make_shared<const held_learner>(reseeded(learner_, seed));
  }

 private:
  static any_model erased(model_t<Learner> model, [[maybe_unused]] const feature_view& x,
                          [[maybe_unused]] const label_view& y) {
    if constexpr (has_schemas<model_t<Learner>>) {
      return model;
    } else {
      return {std::move(model), x.schema(), y.schema()};
    }
  }

  Learner learner_;
};

/// `multilabel_learner` without copying: asking whether a holder of an `any_learner` can be copied leads back here.
template <class Learner>
concept fits = requires(const Learner& learner, const feature_view& x, const label_view& y, const context& run) {
  { learner.fit(x, y, run) } -> predicts;
};

}  // namespace detail

/// A multi-label learner of any type, for choosing one at run time. Copies are cheap.
class any_learner {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;
  static constexpr bool gives_held_out_scores = true;

  /// Keeps a copy of `learner`.
  template <class Learner>
    requires(!std::same_as<Learner, any_learner>) && detail::fits<Learner>
  any_learner(Learner learner)  // NOLINT(*-explicit-*): a learner can be passed for an any_learner
      : held_(std::make_shared<const detail::held_learner<Learner>>(std::move(learner))) {}

  [[nodiscard]] any_model fit(const feature_view& x, const label_view& y, const context& run = {}) const {
    return held_->fit(x, y, detail::without_repeated_warnings(run));
  }

  /// Whether the learner inside gives held-out scores.
  [[nodiscard]] bool has_held_out_scores() const { return held_->has_held_out_scores(); }

  /// If it does not, no row has one.
  [[nodiscard]] held_out_fit<any_model> fit_with_held_out(const feature_view& x, const label_view& y,
                                                          const context& run = {}) const {
    return held_->fit_with_held_out(x, y, detail::without_repeated_warnings(run));
  }

  /// A plain copy if the learner inside draws no random numbers.
  [[nodiscard]] any_learner with_seed(std::uint64_t seed) const {
    any_learner copy = *this;
    copy.held_ = held_->with_seed(seed);
    return copy;
  }

 private:
  std::shared_ptr<const detail::erased_learner> held_;
};

}  // namespace multilabel
