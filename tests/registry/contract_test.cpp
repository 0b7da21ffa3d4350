// What every method in the registry promises, on every built-in base learner.

#include <cstdint>
#include <filesystem>
#include <iterator>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include <multilabel/metrics.hpp>

#include "cases.hpp"
#include "other_bases.hpp"

namespace multilabel::testing::contract {

using cases::agree;
using cases::bytes_of;
using cases::easy_rows;
using cases::matrices;
using sparse_matrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;

/// Easy rows of four labels. The last two are equal, and in every fifth row follow a coin that no feature shows.
matrices dependent_rows(Index rows, std::uint64_t seed = 1) {
  matrices made = easy_rows(rows, 4, 4, seed);
  made.y.col(3) = made.y.col(2);
  detail::random_stream coin(detail::derive_seed(seed, 0));
  for (Index i = 0; i < rows; i += 5) made.y.row(i).tail(2).setConstant(static_cast<int>(coin.below(2)));
  return made;
}

/// The parameter is the name of a method, or that of one of `other_bases::all()`.
class Contract : public ::testing::TestWithParam<std::string> {
 protected:
  static any_learner learner() {
    const auto other = other_bases::all().find(GetParam());
    return other == other_bases::all().end() ? cases::small_learner(GetParam()) : other->second.learner;
  }

  static bool gives_probabilities() {
    return method_named(GetParam().substr(0, GetParam().find("-on-"))).gives_probabilities();
  }

  /// The prediction, after a check of its form.
  static prediction checked(const any_model& model, const feature_view& x) {
    const prediction result = model.predict(x);
    EXPECT_EQ(result.scores.rows(), x.rows());
    EXPECT_EQ(result.scores.cols(), model.label_schema().size());
    EXPECT_TRUE(result.scores.allFinite());
    EXPECT_TRUE((result.labels.array() == 0 || result.labels.array() == 1).all());
    if (gives_probabilities()) {
      EXPECT_TRUE((result.scores.array() >= 0 && result.scores.array() <= 1).all());
    }
    return result;
  }

  /// The prediction for the training rows, which a saved copy of the model must give too.
  static prediction fitted(const feature_view& x, const label_view& y) {
    const any_model model = learner().fit(x, y);
    EXPECT_EQ(model.feature_schema(), x.schema());
    EXPECT_EQ(model.label_schema(), y.schema());
    const prediction result = checked(model, x);
    EXPECT_TRUE(agree(cases::model_from(bytes_of(model)).predict(x), result));
    return result;
  }

  /// Guessing has a Hamming loss of 0.5 on easy rows.
  static void expect_learned(const matrices& rows) {
    EXPECT_LT(hamming_loss(rows.y, fitted(rows.x, rows.y).labels), 0.3);
  }

  matrices easy_ = easy_rows(48, 4, 3);
  matrices dependent_ = dependent_rows(48);
};

/// What concerns the registry's own settings, or is too slow to repeat on each base learner.
class RegisteredContract : public Contract {};

class KernelContract : public Contract {};

TEST_P(RegisteredContract, LearnsEasyRowsWithItsDefaults) {
  const matrices training = easy_rows(80, 4, 3);
  const matrices test = easy_rows(80, 4, 3, 2);
  const prediction result = checked(make_learner(GetParam()).fit(training.x, training.y), test.x);
  EXPECT_LT(hamming_loss(test.y, result.labels), 0.3);
  EXPECT_LT(ranking_loss(test.y, result.scores), 0.3);
}

// The coin leaves a tenth of their cells wrong; a label that is always or never predicted is wrong in half.
TEST_P(Contract, LearnsLabelsThatDependOnEachOther) {
  const matrices training = dependent_rows(100);
  const matrices test = dependent_rows(100, 2);
  const prediction result = checked(learner().fit(training.x, training.y), test.x);
  for (Index j = 2; j < 4; ++j) EXPECT_LT(hamming_loss(test.y.col(j), result.labels.col(j)), 0.4) << "label " << j;
}

// Kernel ridge regression shares work between links, which must not show.
TEST_P(KernelContract, ScoresAsIfEachLinkWereFittedAndAskedAlone) {
  const other_bases::variant& method = other_bases::all().at(GetParam());
  const Eigen::MatrixXd x = dependent_rows(20, 2).x;
  EXPECT_TRUE(near(method.learner.fit(dependent_.x, dependent_.y).predict(x).scores,
                   method.link_by_link->fit(dependent_.x, dependent_.y).predict(x).scores, 1e-3));
}

TEST_P(Contract, KeepsConstantLabelsConstant) {
  matrices rows = easy_rows(48, 4, 4);
  rows.y.col(1).setZero();
  rows.y.col(3).setOnes();
  const prediction result = fitted(rows.x, rows.y);
  EXPECT_EQ(result.labels.col(1).sum(), 0);
  EXPECT_EQ(result.labels.col(3).sum(), 48);
}

TEST_P(Contract, LearnsThatEveryLabelIsConstant) {
  for (const int value : {0, 1}) {
    easy_.y.setConstant(value);
    EXPECT_EQ(fitted(easy_.x, easy_.y).labels, easy_.y);
  }
}

TEST_P(Contract, LearnsOneLabel) { expect_learned(easy_rows(48, 3, 1)); }

TEST_P(Contract, LearnsFromOneFeature) { expect_learned(easy_rows(48, 1, 3)); }

TEST_P(Contract, LearnsFromRowsWithoutLabels) {
  easy_.x.topRows(24).leftCols(3).setZero();
  easy_.y.topRows(24).setZero();
  EXPECT_LT(fitted(easy_.x, easy_.y).labels.topRows(24).sum(), 12);
}

TEST_P(Contract, LearnsFromOneRow) {
  Eigen::MatrixXi y(1, 3);
  y << 1, 0, 1;
  EXPECT_EQ(fitted(easy_.x.topRows(1), y).labels, y);
}

TEST_P(Contract, LearnsFromDuplicateRows) {
  expect_learned({easy_.x.topRows(8).replicate(6, 1), easy_.y.topRows(8).replicate(6, 1)});
}

TEST_P(Contract, GivesEqualRowsEqualScoresWhateverTheirLabels) {
  const prediction result = fitted(easy_.x.topRows(1).replicate(48, 1), easy_.y);
  EXPECT_TRUE(near(result.scores, result.scores.topRows(1).replicate(48, 1), 1e-4));
}

TEST_P(Contract, LearnsBesideAFeatureWithNoVariance) {
  easy_.x.col(3).setConstant(7);
  expect_learned(easy_);
}

TEST_P(Contract, LearnsFromNominalAndMissingCells) {
  const dataset rows = cases::named_rows(60);
  EXPECT_EQ(fitted(rows.features(), rows.labels()).labels.cols(), 3);
  // Alone, since a first-match list cannot describe several independent labels.
  const label_view by_colour = rows.labels().select_labels(std::vector<Index>{2});
  EXPECT_LT(hamming_loss(by_colour, fitted(rows.features(), by_colour).labels), 0.3);
}

TEST_P(Contract, MatchesColumnsByNameAndPredictsEmptyRows) {
  const dataset rows = cases::named_rows(30);
  const any_model model = learner().fit(rows.features(), rows.labels());
  const std::vector<Index> backwards{2, 1, 0};
  const feature_view reversed(rows.features().to_dense().rowwise().reverse(),
                              rows.features().schema().select(backwards));
  EXPECT_TRUE(agree(model.predict(reversed), model.predict(rows.features())));
  checked(model, {Eigen::MatrixXd::Constant(2, 3, std::nan("")), model.feature_schema()});
  checked(model, rows.features().select_rows({}));
}

TEST_P(Contract, TreatsSparseAndDenseRowsAlike) {
  const sparse_matrix sparse = dependent_.x.sparseView();
  const any_model model = learner().fit(dependent_.x, dependent_.y);
  const prediction dense = model.predict(dependent_.x);
  EXPECT_TRUE(agree(model.predict(sparse), dense, 1e-4));
  // Two fits stop at different points within the solver's tolerance, which may flip a close decision.
  const prediction other = fitted(sparse, dependent_.y);
  EXPECT_LT((other.scores - dense.scores).cwiseAbs().mean(), 0.01);
  EXPECT_LT(hamming_loss(dense.labels, other.labels), 0.03);
}

TEST_P(Contract, PredictsARowAloneAsAmongOthers) {
  const any_model model = learner().fit(dependent_.x, dependent_.y);
  const prediction all = model.predict(dependent_.x);
  for (const Index i : {0, 17, 47}) {
    EXPECT_TRUE(agree(model.predict(dependent_.x.row(i)), {all.scores.row(i), all.labels.row(i)}, 1e-4));
  }
}

/// The threads of this process, or 0 where the system does not list them.
Index live_threads() {
  std::error_code unlisted;
  return std::distance(std::filesystem::directory_iterator("/proc/self/task", unlisted), {});
}

/// A context of four threads that notes whether the work starts any; it assumes so where that cannot be seen.
context watching_threads(bool& started) {
  const Index idle = live_threads();
  started = idle == 0;
  return {.threads = 4, .stop_requested = [&started, idle, caller = std::this_thread::get_id()] {
            started = started || std::this_thread::get_id() != caller || live_threads() > idle;
            return false;
          }};
}

// Small jobs start no threads, so each problem grows until it does.
TEST_P(RegisteredContract, FitsTheSameBitsOnOneAndFourThreads) {
  // Equal bits need no convergence.
  const any_learner hasty =
      cases::small_learner(GetParam(), {{"max-iterations", "3"}, {"epochs", "2"}, {"rounds", "2"}});
  bool started = false;
  for (Index scale = 1; scale <= 8 && !started; scale *= 2) {
    const matrices rows = easy_rows(300 * scale, 16 * scale, 5 * scale);
    const any_model shared = hasty.fit(rows.x, rows.y, watching_threads(started));
    EXPECT_TRUE(!started || bytes_of(shared) == bytes_of(hasty.fit(rows.x, rows.y, {.threads = 1})));
  }
  EXPECT_TRUE(started);
}

TEST_P(RegisteredContract, PredictsTheSameBitsOnOneAndFourThreads) {
  const any_model model = learner().fit(dependent_.x, dependent_.y);
  bool started = false;
  for (Index rows = 1000; rows <= 256'000 && !started; rows *= 4) {
    const Eigen::MatrixXd x = easy_rows(rows, 4, 1).x;
    const prediction shared = model.predict(x, watching_threads(started));
    EXPECT_TRUE(!started || agree(shared, model.predict(x, {.threads = 1})));
  }
  EXPECT_TRUE(started);
}

TEST_P(Contract, GivesTheSameBitsForTheSameSeedAndAfterLoading) {
  const std::string bytes = bytes_of(learner().with_seed(7).fit(dependent_.x, dependent_.y));
  EXPECT_TRUE(bytes == bytes_of(learner().with_seed(8).with_seed(7).fit(dependent_.x, dependent_.y)));
  EXPECT_TRUE(bytes == bytes_of(cases::model_from(bytes)));
}

TEST_P(Contract, StopsAtTheStartInTheMiddleAndAtTheEnd) {
  Index polls = 0;
  const auto stop_after = [&](Index last) {
    polls = 0;
    return context{.threads = 1, .stop_requested = [&polls, last] { return polls++ >= last; }};
  };
  const any_model model = learner().fit(dependent_.x, dependent_.y, stop_after(std::numeric_limits<Index>::max()));
  const Index all = polls;
  EXPECT_GT(all, 1);
  for (const Index last : {Index{0}, all / 2, all - 1}) {
    EXPECT_TRUE(throws<cancelled>([&] { return learner().fit(dependent_.x, dependent_.y, stop_after(last)); }, {}))
        << last;
  }
  EXPECT_TRUE(throws<cancelled>([&] { return model.predict(dependent_.x, stop_after(0)); }, {}));
}

TEST_P(Contract, RefusesWrongShapes) {
  EXPECT_TRUE(throws<invalid_input>([&] { return learner().fit(easy_.x, easy_.y.topRows(47)); }, {"48", "47"}));
  EXPECT_TRUE(
      throws<invalid_input>([&] { return learner().fit(easy_.x.topRows(0), easy_.y.topRows(0)); }, {"no rows"}));
  EXPECT_TRUE(throws<invalid_input>([&] { return learner().fit(easy_.x, easy_.y.leftCols(0)); }, {"no labels"}));
  const any_model model = learner().fit(easy_.x, easy_.y);
  EXPECT_TRUE(throws<invalid_input>([&] { return model.predict(easy_.x.leftCols(3)); }, {"3 columns", "4"}));
}

TEST_P(RegisteredContract, TakesItsDefaultsAsTextAndRefusesBadOptions) {
  method_settings defaults;
  for (const option_info& option : method_named(GetParam()).options()) {
    EXPECT_TRUE(defaults.emplace(option.key(), option.default_value()).second) << option.key() << " is listed twice";
    EXPECT_FALSE(option.help().empty()) << option.key();
    for (const char* const wrong : {"", "nonsense", "nan", "1e999"}) {
      EXPECT_TRUE(throws<invalid_option>([&] { return make_learner(GetParam(), {{option.key(), wrong}}); },
                                         {GetParam(), option.key(), option.valid_values()}));
    }
  }
  EXPECT_TRUE(throws<invalid_option>([] { return make_learner(GetParam(), {{"no-such-key", "1"}}); },
                                     {"no-such-key", defaults.begin()->first}));
  const matrices rows = easy_rows(12, 2, 2);
  EXPECT_TRUE(bytes_of(make_learner(GetParam(), defaults).fit(rows.x, rows.y)) ==
              bytes_of(make_learner(GetParam()).fit(rows.x, rows.y)));
}

INSTANTIATE_TEST_SUITE_P(Methods, Contract, ::testing::ValuesIn(cases::learning_method_names()), cases::test_name);
INSTANTIATE_TEST_SUITE_P(Methods, RegisteredContract, ::testing::ValuesIn(cases::learning_method_names()),
                         cases::test_name);
INSTANTIATE_TEST_SUITE_P(OtherBases, Contract, ::testing::ValuesIn(other_bases::names("-on-")), cases::test_name);
INSTANTIATE_TEST_SUITE_P(OtherBases, KernelContract, ::testing::ValuesIn(other_bases::names("-on-kernel-ridge")),
                         cases::test_name);

}  // namespace multilabel::testing::contract
