#pragma once

#include <algorithm>
#include <concepts>
#include <span>
#include <vector>

#include <multilabel/core/concepts.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/function_ref.hpp>
#include <multilabel/detail/views/row_details.hpp>

namespace multilabel {

/// A label, by its position among the model's, with its score in one row.
struct scored_label {
  /// Its position, from 0.
  int label = 0;
  /// Higher means more likely relevant.
  double score = 0;

  bool operator==(const scored_label&) const = default;
};

/// A model's answer in memory that does not grow with the number of labels: each row's best labels, and its label set.
class ranked_labels {
 public:
  /// The number of rows.
  [[nodiscard]] Index rows() const { return sets_.rows(); }

  /// The best labels of row `i` by falling score; of equal scores, the earlier label comes first. There are fewer than
  /// were asked for if the model has fewer, or if its search has not reached so many.
  [[nodiscard]] std::span<const scored_label> top(Index i) const {
    return {top_.data() + starts_[i], top_.data() + starts_[i + 1]};
  }

  /// The predicted label set of row `i`, in increasing order. It is whole, however short `top(i)` is.
  [[nodiscard]] std::span<const int> predicted(Index i) const { return sets_[i]; }

  /// Appends a row. Both lists must be in the order that `top` and `predicted` promise.
  void add_row(std::span<const scored_label> best, std::span<const int> label_set) {
    top_.insert(top_.end(), best.begin(), best.end());
    starts_.push_back(std::ssize(top_));
    sets_.labels.insert(sets_.labels.end(), label_set.begin(), label_set.end());
    sets_.end_row();
  }

  /// Appends all rows of `more`.
  void append(const ranked_labels& more) {
    for (Index i = 0; i < more.rows(); ++i) add_row(more.top(i), more.predicted(i));
  }

 private:
  std::vector<Index> starts_ = {0};
  std::vector<scored_label> top_;
  detail::label_lists sets_;
};

/// A model that finds its best labels without scoring all of them.
template <class Model>
concept top_k_model = requires(const Model& model, const feature_view& x, Index k, const context& run) {
  { model.predict_top(x, k, run) } -> std::same_as<ranked_labels>;
};

/// Whether `model` finds its best labels without scoring all of them. For one whose type is known only at run time,
/// this asks the model inside.
template <class Model>
bool ranks_natively([[maybe_unused]] const Model& model) {
  if constexpr (requires { model.ranks_natively(); }) {
    return model.ranks_natively();
  } else {
    return top_k_model<Model>;
  }
}

namespace detail {

/// The order of `ranked_labels::top`.
constexpr bool ranks_before(const scored_label& a, const scored_label& b) {
  return a.score > b.score || (a.score == b.score && a.label < b.label);
}

/// Checks `k`, and that the lists of so many rows fit.
MULTILABEL_ENGINE context reserve_ranking(const context& run, Index rows, Index k, Index labels);

MULTILABEL_ENGINE ranked_labels rank_prediction(const prediction& all, Index k);

/// The best of what `predict` gives, for a few rows at a time. `labels` is their number, or 0 if that is not known.
MULTILABEL_ENGINE ranked_labels rank_in_batches(function_ref<prediction(const feature_view&, const context&)> predict,
                                                const feature_view& x, Index labels, Index k, const context& run);

}  // namespace detail

/// The `k` best labels of each row of a prediction, with its label sets.
template <class = void>
ranked_labels top_labels(const prediction& all, Index k) {
  return detail::rank_prediction(all, k);
}

/// The `k` best labels of each row of `x`, with its label set; for the sets alone, `k` may be 0. The scores of all rows
/// and labels are never held at once.
template <multilabel_model Model>
ranked_labels predict_top(const Model& model, const feature_view& x, Index k, const context& run = {}) {
  if constexpr (top_k_model<Model>) {
    return model.predict_top(x, k, run);
  } else {
    Index labels = 0;
    if constexpr (requires { model.label_schema().size(); }) labels = model.label_schema().size();
    return detail::rank_in_batches(
        [&](const feature_view& rows, const context& inner) { return model.predict(rows, inner); }, x, labels, k, run);
  }
}

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/models/ranked_labels_engine.hpp>
#endif
