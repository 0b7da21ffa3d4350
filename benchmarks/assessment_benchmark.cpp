// Time and peak memory of judging 10,000 synthetic rows with 20,000 labels, on one thread. The memory needs Linux.

#include <cmath>
#include <string>

#include <multilabel/detail/base/random.hpp>
#include <multilabel/validation/diagnosis.hpp>
#include <multilabel/validation/label_prior.hpp>

#include "support/peak_memory.hpp"
#include "support/side_by_side.hpp"

namespace multilabel::benchmarks::assessing {

/// Each row draws five labels by Zipf's law.
dataset many_labels() {
  constexpr Index rows = 10'000;
  constexpr Index labels = 20'000;
  constexpr int draws = 5;
  detail::random_stream random(1);
  Eigen::SparseMatrix<int, Eigen::RowMajor> y(rows, labels);
  y.reserve(Eigen::VectorXi::Constant(rows, draws));
  for (Index k = 0; k < rows * draws; ++k) {
    y.coeffRef(k / draws, static_cast<Index>(std::pow(labels, random.uniform())) - 1) = 1;
  }
  return {Eigen::MatrixXd(Eigen::MatrixXd::Zero(rows, 1)), y};
}

/// The prior, as a model that can only score all labels.
struct scoring_all {
  label_prior_model prior;

  [[nodiscard]] prediction predict(const feature_view& x, const context& run) const { return prior.predict(x, run); }
};

timing judge(const std::string& model) {
  const dataset data = many_labels();
  const context run{.threads = 1};
  const label_prior_model prior = label_prior{}.fit(data.features(), data.labels());
  const double before = restart_peak();
  const double seconds = cpu_seconds([&] {
    return per_label(model == "best labels" ? assess_model(prior, data, run)
                                            : assess_model(scoring_all{prior}, data, run));
  });
  return {.ours = seconds, .figures = {{"MB at the peak", peak_megabytes() - before}}};
}

const bool registered = compare({.title = "assessment of 20,000 labels"}, {"best labels", "all labels"}, judge);

}  // namespace multilabel::benchmarks::assessing
