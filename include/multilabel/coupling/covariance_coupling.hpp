#pragma once

#include <Eigen/Core>

#include <multilabel/core/context.hpp>
#include <multilabel/coupling/coupling_matrix.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/options.hpp>

namespace multilabel {
namespace detail {

MULTILABEL_ENGINE Eigen::MatrixXd covariance_of_labels(const label_view& y, const context& run);
MULTILABEL_ENGINE coupling_matrix couple_by_covariance(const label_view& y, double position, const context& run);

}  // namespace detail

/// The covariance of each pair of labels, over the rows that know both, with the divisor n - 1. Weights count rows.
[[nodiscard]] inline Eigen::MatrixXd label_covariance(const label_view& y, const context& run = {}) {
  return detail::covariance_of_labels(y, run);
}

/// Options of `covariance_coupling`.
struct covariance_coupling_options {
  /// Where the threshold lies between the least and the greatest |cov|: 0 couples all pairs, 1 only the strongest.
  double position = 0.5;

  friend void list_options(auto& list, covariance_coupling_options& options) {
    list("position", options.position, detail::between(0, 1),
         "coupling threshold, from all pairs (0) to the strongest (1)");
  }
};

/// The coupling of PCC-FS: two different labels are coupled if their |cov| reaches the threshold.
class covariance_coupling {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  explicit covariance_coupling(covariance_coupling_options options = {})
      : options_(detail::checked("covariance_coupling", options)) {}

  [[nodiscard]] const covariance_coupling_options& options() const { return options_; }
  /// The same policy at another position, from 0 to 1.
  [[nodiscard]] static covariance_coupling with_position(double position) {
    return covariance_coupling({.position = position});
  }

  [[nodiscard]] coupling_matrix fit(const label_view& y, const context& run = {}) const {
    return detail::couple_by_covariance(y, options_.position, run);
  }

 private:
  covariance_coupling_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/coupling/covariance_coupling_engine.hpp>
#endif
