#include <filesystem>
#include <fstream>
#include <iterator>
#include <thread>

#include <multilabel/core/text_features.hpp>
#include <multilabel/deploy/row_predictor.hpp>
#include <multilabel/io/read_dataset.hpp>

#include "deploy/cases.hpp"

namespace multilabel::testing::deploy::rows {

prediction row_by_row(row_predictor<any_model>& predictor, const feature_view& x, bool as_sparse = false) {
  const Index labels = predictor.model().label_schema().size();
  const detail::dense_rows<double> dense = x.to_dense();
  const detail::sparse_rows<double> sparse = x.to_sparse();
  prediction all{Eigen::MatrixXd(x.rows(), labels), Eigen::MatrixXi(x.rows(), labels)};
  prediction one;
  for (Index i = 0; i < x.rows(); ++i) {
    if (as_sparse) {
      predictor.predict_into(sparse.row(i), one);
    } else {
      predictor.predict_into(std::span(&dense(i, 0), dense.cols()), one);
    }
    all.scores.row(i) = one.scores;
    all.labels.row(i) = one.labels;
  }
  return all;
}

void expect_as_in_a_batch(const any_model& model, const feature_view& x, double tolerance) {
  row_predictor predictor(model);
  const prediction expected = model.predict(x, one_thread);
  EXPECT_TRUE(cases::agree(row_by_row(predictor, x), expected, tolerance));
  EXPECT_TRUE(cases::agree(row_by_row(predictor, x, true), expected, tolerance));
}

const std::filesystem::path fixtures = std::filesystem::path(__FILE__).parent_path() / "../fixtures";

TEST(SingleRows, AreAsInABatchForEveryKindOfPart) {
  const dataset rows = mixed_rows(24, 2);
  for (const auto& [name, model] : exportable()) {
    SCOPED_TRACE(name);
    expect_as_in_a_batch(model, rows.features(), 1e-12);
  }
}

TEST(SingleRows, AreAsInABatchForEveryFixture) {
  Index count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(fixtures)) {
    std::filesystem::path record = entry.path();
    if (entry.path().extension() != ".model" || !exists(record.replace_extension(".csv"))) continue;
    SCOPED_TRACE(record);
    const any_model model = load_any(entry.path());
    if (model.feature_schema().has_text()) continue;
    expect_as_in_a_batch(model, read_test_set(record, model.feature_schema(), model.label_schema()).features(), 1e-5);
    ++count;
  }
  EXPECT_GE(count, 24);
}

TEST(SingleRows, FollowAnOrderOrASearchThatDependsOnTheRow) {
  const dataset rows = mixed_rows(40, 1);
  for (const any_learner& learner :
       {make_learner("br-plus", {{"strategy", "dynamic"}}), make_learner("cc", {{"inference", "exact"}})}) {
    expect_as_in_a_batch(learner.fit(rows.features(), rows.labels(), one_thread), mixed_rows(12, 2).features(), 1e-12);
  }
}

TEST(SingleRows, ComeAsVectorsOfEitherPrecision) {
  const any_model& model = exportable()[0].model;
  const prediction expected = model.predict({Eigen::MatrixXd{{0.5, 51, NAN, 1, 2, 7}}, model.feature_schema()});
  row_predictor predictor(model);
  prediction out;
  predictor.predict_into(std::vector<double>{0.5, 51, NAN, 1, 2, 7}, out);
  EXPECT_TRUE(cases::agree(out, expected, 1e-12));
  out = {};
  predictor.predict_into(std::vector<float>{0.5, 51, NAN, 1, 2, 7}, out);
  EXPECT_TRUE(cases::agree(out, expected, 1e-12));
  const auto predict = [&](const std::vector<double>& row) { predictor.predict_into(row, out); };
  EXPECT_TRUE(throws<invalid_input>([&] { predict({0, 51, 0, 1, 3, 7}); }, {"column 4", "0 to 2"}));
  EXPECT_TRUE(throws<invalid_input>([&] { predict({0, 51}); }, {"2 cells", "trained on 6"}));
  EXPECT_TRUE(throws<invalid_input>([&] { predictor.predict_into("a text", out); }, {"1 texts", "trained on 0"}));
}

TEST(SingleRows, HaveTexts) {
  const std::vector<std::string> texts{"red apple", "green pear", "red pear", "green apple", "red apple", "green pear"};
  const Eigen::MatrixXi y{{1, 1}, {0, 0}, {1, 0}, {0, 1}, {1, 1}, {0, 0}};
  const Eigen::MatrixXd sizes{{1.0}, {2.0}, {3.0}, {1.0}, {2.0}, {5.0}};
  for (const char* const method : {"br", "rule-ensemble"}) {
    const any_learner learner = make_learner(method);
    const any_model both = learner.fit(with_text(sizes, texts), y, one_thread);
    const any_model alone = learner.fit(text_features(texts), y, one_thread);
    row_predictor by_both(both);
    row_predictor by_text(alone);
    prediction out;
    for (const std::string text : {"red pear", "a green apple", ""}) {
      by_both.predict_into(std::vector{2.5}, std::vector<std::string_view>{text}, out);
      EXPECT_TRUE(cases::agree(out, both.predict(with_text(Eigen::MatrixXd::Constant(1, 1, 2.5), {text})), 1e-12));
      by_text.predict_into(text, out);
      EXPECT_TRUE(cases::agree(out, alone.predict(text_features({text})), 1e-12));
    }
    EXPECT_TRUE(
        throws<invalid_input>([&] { by_both.predict_into(std::vector{2.5}, out); }, {"0 texts", "trained on 1"}));
  }
}

TEST(SingleRows, ShareTheModelBetweenThreads) {
  const dataset training = mixed_rows(40, 1);
  const any_model model = make_learner("forest", {{"trees", "5"}}).fit(training.features(), training.labels());
  const feature_view x = mixed_rows(30, 2).features();
  row_predictor first(model);
  prediction theirs;
  std::thread other([&] {
    row_predictor own = first;
    EXPECT_EQ(&own.model(), &first.model());
    theirs = row_by_row(own, x);
  });
  const prediction ours = row_by_row(first, x);
  other.join();
  EXPECT_TRUE(cases::agree(ours, model.predict(x)));
  EXPECT_TRUE(cases::agree(theirs, ours));
}

TEST(ModelBytes, LoadFromMemory) {
  std::ifstream file(fixtures / "br.model", std::ios::binary);
  const std::vector<unsigned char> bytes(std::istreambuf_iterator<char>(file), {});
  const std::string saved(bytes.begin(), bytes.end());
  EXPECT_EQ(cases::bytes_of(load_any(bytes)), saved);
  EXPECT_EQ(cases::bytes_of(load_any(std::as_bytes(std::span(saved)))), saved);
  EXPECT_TRUE(throws<file_error>([&] { return load_any(std::span(bytes).first(40)); }, {"truncated"}));
  EXPECT_TRUE(throws<file_error>([&] { return load_any(std::span<const std::byte>()); }, {"empty"}));
}

}  // namespace multilabel::testing::deploy::rows
