#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <utility>

#include <multilabel/core/ranked_labels.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/detail/models/model_parts.hpp>
#include <multilabel/transform/fitted_columns.hpp>

namespace multilabel {
namespace detail {

/// The result of a transformer that may be a user's own, checked. Once scaled, features stay so for later stages.
template <fitted_transformer Fitted>
feature_view checked_transform(const Fitted& fitted, const feature_view& x, const context& run) {
  feature_data result = data_of(fitted.transform(x, run));
  if (result.rows != x.rows()) fail<invalid_input>("pipeline: a transformer made ", result.rows, " rows of ", x.rows());
  result.is_scaled = result.is_scaled || data_of(x).is_scaled;
  return access::make<feature_view>(std::move(result));
}

template <class First, class... Rest>
struct stage_order {
  static_assert(transformer<First>, "every stage of a pipeline but the last must meet the concept 'transformer'");
  static constexpr bool holds = stage_order<Rest...>::holds;
};

template <class Last>
struct stage_order<Last> {
  static_assert(multilabel_learner<Last>, "the last stage of a pipeline must meet the concept 'multilabel_learner'");
  static constexpr bool holds = true;
};

}  // namespace detail

/// A fitted transformer before a model, which for a longer pipeline is another `pipeline_model`.
template <fitted_transformer Fitted, multilabel_model Model>
class pipeline_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "pipeline";

  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    const feature_view mapped = detail::checked_transform(first_, detail::conform(x, feature_schema(), run), run);
    return detail::checked_prediction(rest_, mapped, label_count(), run);
  }

  [[nodiscard]] ranked_labels predict_top(const feature_view& x, Index k, const context& run = {}) const
    requires top_k_model<Model>
  {
    return rest_.predict_top(detail::checked_transform(first_, detail::conform(x, feature_schema(), run), run), k, run);
  }

  [[nodiscard]] bool ranks_natively() const { return multilabel::ranks_natively(rest_); }

  /// What stage `K` of the pipeline learned, counted from 0.
  template <std::size_t K>
  [[nodiscard]] const auto& stage() const {
    if constexpr (K == 0) {
      return first_;
    } else if constexpr (requires { rest_.template stage<0>(); }) {
      return rest_.template stage<K - 1>();
    } else {
      static_assert(K == 1, "the pipeline has fewer stages");
      return rest_;
    }
  }

 private:
  friend detail::access;

  pipeline_model(detail::signature signature, Fitted first, Model rest)
      : model_base(std::move(signature)), first_(std::move(first)), rest_(std::move(rest)) {
    if constexpr (detail::has_schemas<Model>) {
      detail::expect_consistent(rest_.label_schema().size() == label_count(), "the labels of a pipeline");
    }
  }

  void show(detail::model_parts& to) const {
    if constexpr (requires { to.stage(first_); }) {
      to.stage(first_);
    } else if constexpr (requires { detail::access::show(first_, to); }) {
      detail::access::show(first_, to);
    } else {
      return;  // a transformer of the user's own
    }
    to.model(detail::model_ref::of(rest_));
  }

  [[nodiscard]] auto fields() const { return std::tie(columns(), first_, rest_); }

  Fitted first_;
  Model rest_;
};

/// Transformers and then a learner, each fitted on what the one before gives.
template <std::copy_constructible... Stages>
  requires(sizeof...(Stages) >= 2)
class pipeline {
  static_assert(detail::stage_order<Stages...>::holds);

 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  /// The stages in the order in which they are applied.
  explicit pipeline(Stages... stages) : stages_(std::move(stages)...) {}

  [[nodiscard]] pipeline with_seed(std::uint64_t seed) const
    requires(seeded<Stages> || ...)
  {
    return std::apply([&](const Stages&... stages) { return pipeline(detail::reseeded(stages, seed)...); }, stages_);
  }

  /// Returns a `pipeline_model`.
  [[nodiscard]] auto fit(const feature_view& x, const label_view& y, const context& run = {}) const {
    (detail::check_accepted<Stages>(y), ...);
    return fit_from<0>(x, y, run);
  }

 private:
  template <std::size_t K>
  [[nodiscard]] auto fit_from(const feature_view& all_x, const label_view& all_y, const context& caller) const {
    const context run = detail::with_pool(caller);
    const auto [x, y] = detail::telling_rows(all_x, all_y, run);
    detail::signature signature = detail::training_signature(x, y, run);
    auto fitted = std::get<K>(stages_).fit(x, y, run);
    if constexpr (K + 1 == sizeof...(Stages)) {
      return fitted;
    } else {
      auto rest = fit_from<K + 1>(detail::checked_transform(fitted, x, run), y, detail::with_transformer(run, fitted));
      return detail::access::make<pipeline_model<decltype(fitted), decltype(rest)>>(std::move(signature),
                                                                                    std::move(fitted), std::move(rest));
    }
  }

  std::tuple<Stages...> stages_;
};

}  // namespace multilabel
