#include <array>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/rules/ml_cba.hpp>
#include <multilabel/rules/mmac.hpp>
#include <multilabel/rules/rule_ensemble.hpp>
#include <multilabel/validation/cross_validate.hpp>

#include "support/real_data.hpp"

namespace multilabel::testing::rule_figures {

const std::array<std::string, 5> five_sets{"yeast", "scene", "emotions", "flags", "genbase"};

template <multilabel_learner Learner>
measure_values held_out(const Learner& learner, const std::string& set) {
  return cross_validate(learner, real_data(set), given_folds(real_folds(set))).mean();
}

template <multilabel_learner Learner>
double mean_accuracy(const Learner& learner) {
  double sum = 0;
  for (const std::string& set : five_sets) sum += held_out(learner, set)[measure::accuracy];
  return sum / five_sets.size();
}

/// Gives every row the labels' shares of the training rows, and the commonest label.
struct label_frequency {
  struct model {
    Eigen::RowVectorXd shares;

    [[nodiscard]] prediction predict(const feature_view& x, const context& /*run*/) const {
      return detail::thresholded(shares.replicate(x.rows(), 1), shares.maxCoeff());
    }
  };

  static model fit(const feature_view& /*x*/, const label_view& y, const context& /*run*/) {
    return {y.to_dense<double>().colwise().mean()};
  }
};

// The figures to match come from a separate prototype of the same algorithms, on the same folds.

TEST(RuleFigures, ThePaperPresetMatchesThePrototype) {
  MULTILABEL_SKIP_WITHOUT_DATA();
  constexpr std::array expected{0.366, 0.413, 0.359, 0.536, 0.669};
  for (std::size_t k = 0; k < five_sets.size(); ++k) {
    EXPECT_NEAR(held_out(ml_cba{{.preset = ml_cba_preset::paper}}, five_sets[k])[measure::accuracy], expected[k], 0.005)
        << five_sets[k];
  }
}

TEST(RuleFigures, ThePaperPresetGivesThePublishedAccuracyOnTheTrainingRowsOfScene) {
  MULTILABEL_SKIP_WITHOUT_DATA();
  const dataset& scene = real_data("scene");
  const ml_cba_model model = ml_cba{{.preset = ml_cba_preset::paper}}.fit(scene.features(), scene.labels());
  EXPECT_NEAR(accuracy(scene.labels(), model.predict(scene.features()).labels), 0.977, 0.005);
}

TEST(RuleFigures, MlCbaPassesADecisionTreeAndRanksBetterThanLabelFrequency) {
  MULTILABEL_SKIP_WITHOUT_DATA();
  double sum = 0;
  for (const std::string& set : five_sets) {
    const measure_values values = held_out(ml_cba{}, set);
    sum += values[measure::accuracy];
    EXPECT_LT(values[measure::one_error], held_out(label_frequency{}, set)[measure::one_error]) << set;
  }
  EXPECT_GT(sum / five_sets.size(), 0.62);
}

TEST(RuleFigures, TheEnsembleReachesItsAccuracy) {
  MULTILABEL_SKIP_WITHOUT_DATA();
  EXPECT_GT(mean_accuracy(rule_ensemble{}), 0.69);
  EXPECT_GT(mean_accuracy(rule_ensemble{{.rules = 30}}), 0.68);
  EXPECT_GT(held_out(rule_ensemble{}, "tmc2007-500")[measure::accuracy], 0.55);
}

TEST(RuleFigures, TheEnsembleDoesNotSufferFromTheUniqueLabelSetsOfCal500) {
  MULTILABEL_SKIP_WITHOUT_DATA();
  EXPECT_NEAR(held_out(rule_ensemble{}, "cal500")[measure::hamming_loss], 0.141, 0.002);
}

TEST(RuleFigures, MmacBeatsTheCommonestLabel) {
  MULTILABEL_SKIP_WITHOUT_DATA();
  EXPECT_GT(mean_accuracy(mmac{}), mean_accuracy(label_frequency{}) + 0.2);
}

}  // namespace multilabel::testing::rule_figures
