#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/compose/any_learner.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/options.hpp>
#include <multilabel/detail/base/random.hpp>
#include <multilabel/detail/models/model_parts.hpp>

namespace multilabel {

/// Options of `blend`.
struct blend_options {
  /// The inner folds for a member that gives no held-out scores itself.
  int folds = 5;
  /// Draws those folds.
  std::uint64_t seed = 0;

  friend void list_options(auto& list, blend_options& options) {
    list("folds", options.folds, detail::at_least(2), "inner folds for a member without held-out scores");
  }
};

namespace detail {

struct blend_parts {
  signature columns;
  std::vector<double> weights = {};
  /// One for each weight. A saved blend has none where that is 0.
  std::vector<std::optional<any_model>> members = {};

  void drop_unweighted() {
    for (std::size_t k = 0; k < weights.size(); ++k) {
      if (weights[k] == 0) members[k].reset();
    }
  }

  [[nodiscard]] double heap_bytes() const { return footprint(members); }
};

/// The members' types matter only for loading. Without any, they are whatever `load_any` finds.
template <class... Models>
struct blend_parts_of : blend_parts {};

/// Reads the member with that number.
using member_reader = function_ref<any_model(reader& in, Index member, const signature& columns)>;

/// A learner that is not there gets the weight 0. Every other member is returned, whatever its weight.
MULTILABEL_ENGINE held_out_fit<blend_parts> fit_blend(std::span<const std::optional<any_learner>> learners,
                                                      const blend_options& options, const feature_view& x,
                                                      const label_view& y, const context& caller);
MULTILABEL_ENGINE prediction predict_blend(const blend_parts& parts, const feature_view& x, const context& run);
MULTILABEL_ENGINE void write_blend(writer& out, const blend_parts& parts);
MULTILABEL_ENGINE blend_parts read_blend(reader& in, member_reader read_member);

template <savable... Models>
struct codec<blend_parts_of<Models...>> {
  static void write(writer& out, const blend_parts& parts) { write_blend(out, parts); }

  static blend_parts_of<Models...> read(reader& in) {
    return {read_blend(in, [](reader& from, [[maybe_unused]] Index member, [[maybe_unused]] const signature& columns) {
      if constexpr (sizeof...(Models) == 0) {
        return detail::read<any_model>(from);
      } else {
        constexpr std::array readers{&read_as<Models>...};
        expect_consistent(member < std::ssize(readers), "a blend has more members than its type");
        return readers[member](from, columns);
      }
    })};
  }

 private:
  template <class Model>
  static any_model read_as(reader& in, [[maybe_unused]] const signature& columns) {
    if constexpr (has_schemas<Model>) {
      return detail::read<Model>(in);
    } else {
      return {detail::read<Model>(in), columns.features, columns.labels};
    }
  }
};

}  // namespace detail

/// A weighted mean of models. `load_any` gives a `blend_model<>`, whatever the members.
template <multilabel_model... Models>
class blend_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "blend";

  /// A score is the weighted mean of the members' scores, each clipped to [0, 1]. A label is predicted at 0.5 or more.
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return detail::predict_blend(parts_, x, run);
  }

  /// One for each member, in their order. None is negative, and they sum to 1.
  [[nodiscard]] const std::vector<double>& weights() const { return parts_.weights; }

  /// The model of member `k`; null if its weight is 0, for then it is not kept.
  [[nodiscard]] const any_model* member(Index k) const {
    detail::check_positions({&k, 1}, std::ssize(weights()), "member");
    return parts_.members[k] ? &*parts_.members[k] : nullptr;
  }

 private:
  friend detail::access;

  explicit blend_model(detail::blend_parts parts) : model_base(parts.columns), parts_{std::move(parts)} {
    parts_.drop_unweighted();
  }

  void show(detail::model_parts& to) const {
    to.blend(parts_.weights, [&](Index m) { return detail::model_ref::of(*parts_.members[m]); });
  }

  [[nodiscard]] auto fields() const { return std::tie(parts_); }

  detail::blend_parts_of<Models...> parts_;
};

/// Fits each of some learners, whose scores should be probabilities, and weights them so that the mean of their
/// held-out scores has the least squared error. A `held_out_multilabel_learner` is fitted once; any other also on inner
/// folds.
template <multilabel_learner... Learners>
  requires(sizeof...(Learners) >= 1)
class blend {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;
  static constexpr bool gives_held_out_scores = true;

  /// With the default options.
  explicit blend(Learners... learners) : blend(blend_options{}, std::move(learners)...) {}

  blend(blend_options options, Learners... learners)
      : options_(detail::checked("blend", options)), learners_{any_learner(std::move(learners))...} {}

  [[nodiscard]] const blend_options& options() const { return options_; }

  [[nodiscard]] blend with_seed(std::uint64_t seed) const {
    blend copy = *this;
    copy.options_.seed = seed;
    for (Index k = 0; k < std::ssize(learners_); ++k) {
      copy.learners_[k] = learners_[k]->with_seed(detail::derive_seed(seed, k));
    }
    return copy;
  }

  [[nodiscard]] blend_model<model_t<Learners>...> fit(const feature_view& x, const label_view& y,
                                                      const context& run = {}) const {
    return fit_with_held_out(x, y, run).model;
  }

  /// The rows that every member has a held-out score for get the blend of those.
  [[nodiscard]] held_out_fit<blend_model<model_t<Learners>...>> fit_with_held_out(const feature_view& x,
                                                                                  const label_view& y,
                                                                                  const context& run = {}) const {
    (detail::check_accepted<Learners>(y), ...);
    held_out_fit<detail::blend_parts> fitted = detail::fit_blend(learners_, options_, x, y, run);
    return {detail::access::make<blend_model<model_t<Learners>...>>(std::move(fitted.model)),
            std::move(fitted.held_out)};
  }

 private:
  blend_options options_;
  std::array<std::optional<any_learner>, sizeof...(Learners)> learners_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/composing/blend_engine.hpp>
#endif
