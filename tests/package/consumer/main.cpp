#include <cmath>
#include <iostream>

#include <multilabel/compose/binary_relevance.hpp>
#include <multilabel/core/version.hpp>
#include <multilabel/metrics.hpp>
#include <multilabel/validation/synthetic.hpp>

namespace {

/// A learner of the user's own, which gives every row the share of the positives.
struct share_learner {
  struct model {
    float share;

    [[nodiscard]] Eigen::VectorXf probabilities(const Eigen::Ref<const Eigen::MatrixXf>& rows) const {
      return Eigen::VectorXf::Constant(rows.rows(), share);
    }
  };

  [[nodiscard]] static model fit(const Eigen::Ref<const Eigen::MatrixXf>& /*rows*/, const Eigen::VectorXf& target) {
    return {target.mean()};
  }
};

}  // namespace

int main() {
  const multilabel::dataset data = multilabel::synthetic_dataset({.rows = 200});
  const auto model = multilabel::binary_relevance{}.fit(data.features(), data.labels());
  const double loss = multilabel::ranking_loss(data.labels(), model.predict(data.features()).scores);
  std::cout << "multilabel " << multilabel::version << ": ranking loss " << loss << '\n';
  const auto own = multilabel::binary_relevance{share_learner{}}.fit(data.features(), data.labels());
  const double positives = 200 * own.predict(data.features()).scores(0, 0);
  const bool is_share = std::abs(positives - static_cast<double>(data.labels().counts()[0])) < 1e-3;
  return loss < 0.2 && is_share ? 0 : 1;  // the loss of chance is 0.5
}
