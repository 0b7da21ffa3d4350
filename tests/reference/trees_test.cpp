#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/automatic.hpp>
#include <multilabel/validation/cross_validate.hpp>

#include "support/real_data.hpp"
#include "support/spoiled_rows.hpp"

namespace multilabel::testing::tree_figures {

template <multilabel_learner Learner>
double precision_of(const Learner& learner, const std::string& set) {
  return cross_validate(learner, real_data(set), given_folds(real_folds(set))).mean().average_precision();
}

// On the same folds, LightGBM for each label has .8143 and .8037, and scikit-learn's extra trees .8199 and .8213.
TEST(tree_figures, are_near_or_above_those_of_the_peers) {
  MULTILABEL_SKIP_WITHOUT_DATA();
  EXPECT_GT(precision_of(boosted_trees{}, "emotions"), 0.8143);
  EXPECT_GT(precision_of(boosted_trees{}, "flags"), 0.8037);
  EXPECT_GT(precision_of(forest{}, "emotions"), 0.8199 - 0.015);
  EXPECT_GT(precision_of(forest{}, "flags"), 0.8213 - 0.015);
}

TEST(tree_figures, automatic_shrugs_off_spoiled_rows) {
  MULTILABEL_SKIP_WITHOUT_DATA();
  const dataset& data = real_data("emotions");
  const folds splits = random_folds(data.rows(), {.count = 3});
  const double clean = spoiled_precision(automatic{}, data, splits, "clean");
  for (const char* const kind : {"outliers", "codes", "repeats"}) {
    EXPECT_GT(spoiled_precision(automatic{}, data, splits, kind), clean - 0.02) << kind;
  }
  // Noise columns blur the kernel's distances, so the trees must take over.
  EXPECT_GT(spoiled_precision(automatic{}, data, splits, "noise"),
            spoiled_precision(kernel_chain{}, data, splits, "noise"));
}

}  // namespace multilabel::testing::tree_figures
