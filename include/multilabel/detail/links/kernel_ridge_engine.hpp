#pragma once

#include <cmath>
#include <memory>
#include <string_view>
#include <vector>

#include <multilabel/detail/archive/opaque_codec.hpp>
#include <multilabel/detail/learners/kernel_fit.hpp>
#include <multilabel/detail/links/kernel_learner.hpp>
#include <multilabel/learners/kernel_ridge.hpp>

namespace multilabel::detail {

/// `x`, if it has neither categories nor missing cells.
MULTILABEL_ENGINE feature_view plain_numbers(feature_view x) {
  constexpr std::string_view mend = "; put a scaler before kernel_ridge, in a pipeline";
  refuse_text(x.schema());
  for (Index j = 0; x.schema().has_names() && j < x.cols(); ++j) {
    if (x.schema().is_nominal(j)) fail<invalid_input>("features: column '", x.schema().name(j), "' is nominal", mend);
  }
  row_reader reader(x);
  for (Index i = 0; data_of(x).may_have_missing && i < x.rows(); ++i) {
    reader.stored(i).for_each([&](Index j, double value) {
      if (std::isnan(value)) fail<invalid_input>("features: row ", i, ", column ", j, " is missing", mend);
    });
  }
  return x;
}

template <std::floating_point Scalar>
kernel_fit<Scalar> kernel_engine<Scalar>::regress(const kernel_ridge_options& options, const feature_view& x,
                                                  const label_view& y, const context& run) {
  return fit_kernel<Scalar>(options, x, y, run);
}

template <std::floating_point Scalar>
opaque<kernel_function<Scalar>> kernel_engine<Scalar>::fit(const kernel_ridge_options& options, const feature_view& x,
                                                           const label_view& y, const context& run) {
  return opaque<function>(regress(options, plain_numbers(x), y, run).function);
}

template <std::floating_point Scalar>
Eigen::MatrixXd kernel_engine<Scalar>::leave_one_out(const kernel_ridge_options& options, const feature_view& x,
                                                     const label_view& y, const context& run) {
  return cells_as<double>(regress(options, plain_numbers(x), y, run).held_out);
}

template <std::floating_point Scalar>
Eigen::MatrixXd kernel_engine<Scalar>::scores(const function& fitted, const feature_view& x, const context& run) {
  return fitted(plain_numbers(x), run);
}

template <std::floating_point Scalar>
vector<Scalar> kernel_engine<Scalar>::as_probabilities(const Eigen::MatrixXd& column) {
  vector<Scalar> result(column.rows());
  for (Index i = 0; i < column.rows(); ++i) result[i] = static_cast<Scalar>(as_probability(column(i, 0)));
  return result;
}

template <std::floating_point Scalar>
kernel_summary kernel_engine<Scalar>::summary(const function& fitted) {
  const auto& basis = fitted.learned().basis;
  return {.features = fitted.features(),
          .targets = fitted.targets(),
          .centres = fitted.centres(),
          .decay = basis ? basis->rate : 0,
          .ridge = fitted.ridge(),
          .linear_share = fitted.linear_share()};
}

template <std::floating_point Scalar>
Eigen::MatrixXd kernel_engine<Scalar>::centres(const function& fitted) {
  const auto& basis = fitted.learned().basis;
  if (!basis) return Eigen::MatrixXd::Zero(0, fitted.features());
  return basis->centres.view().to_dense();
}

template <std::floating_point Scalar>
matrix<Scalar> kernel_engine<Scalar>::centre_weights(const function& fitted) {
  if (fitted.centres() == 0) return matrix<Scalar>::Zero(0, fitted.targets());
  return fitted.learned().basis_weights;
}

template <std::floating_point Scalar>
matrix<Scalar> kernel_engine<Scalar>::weights(const function& fitted) {
  const auto& linear = fitted.learned().linear;
  if (!linear) return matrix<Scalar>::Zero(fitted.features(), fitted.targets());
  return linear->template to_matrix<Scalar>();
}

template <std::floating_point Scalar>
const std::vector<double>& kernel_engine<Scalar>::intercepts(const function& fitted) {
  return fitted.learned().intercepts;
}

template <std::floating_point Scalar>
std::unique_ptr<const link_learner> kernel_engine<Scalar>::adapt(const kernel_ridge_options& options) {
  return std::make_unique<const kernel_learner<Scalar>>(options);
}

template <std::floating_point Scalar>
std::shared_ptr<const link_set> kernel_engine<Scalar>::read(reader& in) {
  return std::make_shared<const kernel_links<Scalar>>(detail::read<kernel_links<Scalar>>(in));
}

MULTILABEL_INSTANTIATE(struct kernel_engine<float>);
MULTILABEL_INSTANTIATE(struct kernel_engine<double>);
MULTILABEL_INSTANTIATE(struct codec<opaque<kernel_function<float>>>);
MULTILABEL_INSTANTIATE(struct codec<opaque<kernel_function<double>>>);

}  // namespace multilabel::detail
