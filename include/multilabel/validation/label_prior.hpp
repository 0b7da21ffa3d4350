#pragma once

#include <algorithm>
#include <string_view>
#include <tuple>
#include <utility>

#include <multilabel/core/label_frequencies.hpp>
#include <multilabel/core/ranked_labels.hpp>
#include <multilabel/detail/models/model_base.hpp>

namespace multilabel {
namespace detail {

template <class = void>
prediction prior_prediction(const label_frequencies& training, Index rows) {
  Eigen::MatrixXd scores(rows, std::ssize(training.shares()));
  for (Index j = 0; j < scores.cols(); ++j) std::fill_n(scores.data() + j * rows, rows, training.share(j));
  return thresholded(std::move(scores));
}

}  // namespace detail

/// Gives every row the same scores, the labels' shares of the training rows, and the labels that half of them have.
class label_prior_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "prior";

  template <class = void>
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    const Index rows = detail::conform(x, feature_schema(), run).rows();
    detail::check_stop(run);
    detail::require_prediction(run, rows, label_count());
    return detail::prior_prediction(frequencies_, rows);
  }

  template <class = void>
  [[nodiscard]] ranked_labels predict_top(const feature_view& x, Index k, const context& run = {}) const {
    const Index rows = detail::conform(x, feature_schema(), run).rows();
    detail::check_stop(detail::reserve_ranking(run, rows, k, label_count()));
    const ranked_labels one = top_labels(detail::prior_prediction(frequencies_, 1), k);
    ranked_labels all;
    for (Index i = 0; i < rows; ++i) all.append(one);
    return all;
  }

  /// Those of the training rows.
  [[nodiscard]] const label_frequencies& frequencies() const { return frequencies_; }

 private:
  friend detail::access;

  label_prior_model(detail::signature columns, label_frequencies frequencies)
      : model_base(std::move(columns)), frequencies_(std::move(frequencies)) {
    detail::expect_consistent(std::ssize(frequencies_.shares()) == label_count(), "frequencies do not fit the labels");
  }

  [[nodiscard]] auto fields() const { return std::tie(columns(), frequencies_); }

  label_frequencies frequencies_;
};

/// Learns how common each label is, and reads no feature: what any other method has to beat.
class label_prior {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  template <class = void>
  [[nodiscard]] label_prior_model fit(const feature_view& all_x, const label_view& all_y,
                                      const context& run = {}) const {
    const auto [x, y] = detail::telling_rows(all_x, all_y, run);
    detail::signature columns = detail::training_signature(x, y, run);
    return detail::access::make<label_prior_model>(std::move(columns), label_frequencies(y));
  }
};

}  // namespace multilabel
