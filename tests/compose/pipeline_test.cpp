#include <istream>
#include <ostream>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/chains/pcc_fs.hpp>
#include <multilabel/compose/binary_relevance.hpp>
#include <multilabel/compose/pipeline.hpp>
#include <multilabel/compose/row_predictor.hpp>
#include <multilabel/validation/synthetic.hpp>

#include "support/expect.hpp"
#include "support/newton.hpp"
#include "support/round_trip.hpp"

namespace multilabel::testing::pipelines {

struct squarer {
  struct fitted {
    [[nodiscard]] static feature_view transform(const feature_view& x, const context& /*run*/) {
      return x.to_dense().array().square();
    }
  };
  [[nodiscard]] static fitted fit(const feature_view& /*x*/, const label_view& /*y*/, const context& /*run*/) {
    return {};
  }
};

struct gives_a_matrix {
  struct fitted {
    [[nodiscard]] static Eigen::MatrixXd transform(const feature_view& x, const context& /*run*/) {
      return x.to_dense();
    }
  };
  [[nodiscard]] static fitted fit(const feature_view& /*x*/, const label_view& /*y*/, const context& /*run*/) {
    return {};
  }
};

static_assert(transformer<squarer> && !transformer<gives_a_matrix> && !multilabel_learner<squarer>);
static_assert(multilabel_learner<pipeline<squarer, binary_relevance<>>> && !transformer<binary_relevance<>>);

/// Answers every row with `answer`, or with the stored share of the training cells if that is negative.
struct probe {
  static constexpr bool accepts_sparse = true;
  float answer = -1;

  struct model {
    static constexpr std::string_view tag = "probe";
    float answer;

    template <class Matrix>
    [[nodiscard]] Eigen::VectorXf probabilities(const Matrix& x) const {
      return Eigen::VectorXf::Constant(x.rows(), answer);
    }
    void save(std::ostream& out) const { out << answer; }
    static model load(std::istream& in) {
      model loaded{};
      in >> loaded.answer;
      return loaded;
    }
  };

  [[nodiscard]] model fit(const Eigen::Ref<const Eigen::MatrixXf>& /*x*/, const Eigen::VectorXf& /*y*/) const {
    return {answer < 0 ? 1 : answer};
  }
  [[nodiscard]] static model fit(const detail::sparse_rows<float>& x, const Eigen::VectorXf& /*y*/) {
    return {static_cast<float>(x.nonZeros()) / static_cast<float>(x.size())};
  }
};

dataset rows(int stored = 0) {
  return synthetic_dataset({.rows = 60, .features = 8, .labels = 3, .stored_per_row = stored});
}

TEST(Pipeline, FitsEachStageOnTheOneBeforeAndScalesOnce) {
  const dataset data = rows();
  const auto model = pipeline(standard_scaler{}, squarer{}, binary_relevance{}).fit(data.features(), data.labels());
  const Eigen::MatrixXd by_hand = model.stage<0>().transform(data.features()).to_dense().array().square();
  const auto expected = binary_relevance({.scaler = scaling::none}).fit(by_hand, data.labels());
  EXPECT_TRUE(near(model.predict(data.features()).scores, expected.predict(by_hand).scores));
  EXPECT_EQ(model.stage<2>().label_schema().size(), 3);
}

TEST(BinaryRelevance, KeepsFeaturesSparseForALearnerThatDeclaresIt) {
  const dataset data = rows(2);
  const auto model =
      round_trip(binary_relevance(probe{}, {.scaler = scaling::standard}).fit(data.features(), data.labels()));
  EXPECT_EQ(model.predict(data.features()).scores(0, 0), 0.25);
  EXPECT_EQ(model.predict(data.features().to_dense()).scores(59, 2), 0.25);
}

TEST(BinaryRelevance, ChecksAUsersProbabilitiesAndTheMemoryOfItsCopies) {
  const dataset data = rows();
  const auto model = binary_relevance(probe{.answer = 1.5}).fit(data.features(), data.labels());
  EXPECT_TRUE(throws<invalid_input>([&] { return model.predict(data.features()); }, {"1.5", "row 0"}));
  const dataset wide = synthetic_dataset({.rows = 100, .features = 1000, .labels = 2, .stored_per_row = 2});
  EXPECT_TRUE(throws<budget_exceeded>(
      [&] {
        return binary_relevance(newton_logistic{}).fit(wide.features(), wide.labels(), {.memory_budget = 100'000});
      },
      {"dense copy", "accepts_sparse"}));
}

TEST(BinaryRelevance, ReportsProgressToTheEnd) {
  const dataset data = rows();
  std::vector<Index> done;
  const context run{.on_progress = [&](const progress& step) { done.push_back(100 * step.done() / step.total()); }};
  static_cast<void>(binary_relevance{}.fit(data.features(), data.labels(), run));
  EXPECT_EQ(done, (std::vector<Index>{33, 66, 100, 100}));
}

TEST(RowPredictor, AgreesWithTheBatchOnDenseAndSparseRows) {
  const dataset data = rows(3);
  const Eigen::MatrixXd dense = data.features().to_dense();
  const detail::sparse_rows<float> sparse = data.features().to_sparse<float>();
  const pcc_fs_model<> model = pcc_fs({.position = 0, .scaler = scaling::standard}).fit(data.features(), data.labels());
  const prediction expected = model.predict(dense);
  row_predictor predictor(model);
  prediction out;
  for (Index i = 0; i < dense.rows(); ++i) {
    predictor.predict_into(dense.row(i), out);
    EXPECT_TRUE(near(out.scores, expected.scores.row(i), 1e-12));
    predictor.predict_into(sparse.row(i), out);
    EXPECT_TRUE(near(out.scores, expected.scores.row(i), 1e-6));
    EXPECT_EQ(out.labels, expected.labels.row(i));
  }
}

TEST(RowPredictor, SortsAndChecksTheIndicesOfASparseRow) {
  const dataset data = rows();
  row_predictor predictor(binary_relevance{}.fit(data.features(), data.labels()));
  const auto scores = [&](const std::vector<int>& columns, const std::vector<double>& values) {
    const std::vector starts{0, static_cast<int>(columns.size())};
    const Eigen::Map<const detail::sparse_rows<double>> x(1, 8, starts[1], starts.data(), columns.data(),
                                                          values.data());
    prediction out;
    predictor.predict_into(x.row(0), out);
    return out.scores;
  };
  EXPECT_TRUE(near(scores({6, 1}, {2, 3}), scores({1, 6}, {3, 2})));
  EXPECT_TRUE(throws<invalid_input>([&] { return scores({1, 8}, {2, 3}); }, {"column 8"}));
  EXPECT_TRUE(throws<invalid_input>([&] { return scores(std::vector(20, 1), std::vector(20, 1.0)); }, {"two cells"}));
}

TEST(RowPredictor, NamesWhatIsWrong) {
  const dataset data = rows();
  row_predictor predictor(binary_relevance{}.fit(data.features(), data.labels()));
  prediction out;
  Eigen::VectorXd row = Eigen::VectorXd::Zero(8);
  EXPECT_TRUE(throws<invalid_input>([&] { predictor.predict_into(row.head(7), out); }, {"7 cells", "trained on 8"}));
  row[5] = std::numeric_limits<double>::infinity();
  EXPECT_TRUE(throws<invalid_input>([&] { predictor.predict_into(row, out); }, {"column 5", "infinite"}));
}

}  // namespace multilabel::testing::pipelines
