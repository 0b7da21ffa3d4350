// Model files of every format version must load, and predict as they did, in every later release. Each NAME.model in
// tests/fixtures has a NAME.csv with some rows and their scores and labels. Run with MULTILABEL_WRITE_FIXTURES=1, these
// tests first write the fixtures that are missing; they never replace one.

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <multilabel/chains/partial_chain.hpp>
#include <multilabel/compose/decision.hpp>
#include <multilabel/compose/ensemble.hpp>
#include <multilabel/compose/option_search.hpp>
#include <multilabel/compose/pipeline.hpp>
#include <multilabel/io/read_dataset.hpp>
#include <multilabel/registry/described_model.hpp>
#include <multilabel/transform/covariance_selector.hpp>

#include "cases.hpp"
#include "support/round_trip.hpp"

namespace multilabel::testing::fixtures {

/// The built-in models that are no method's own, one inside another.
any_learner wrappers() {
  const any_learner voters = ensemble(any_learner(partial_chain{}), {.members = 2});
  const any_learner searched = option_search<any_learner>({voters});
  const any_learner stages = pipeline(rank_scaler{}, covariance_selector{}, searched);
  return decided(stages, {.rule = decision_rule::exact_match});
}

std::string recorded_csv(const feature_view& x, const schema& labels, const prediction& result) {
  std::vector<std::string> cells = x.schema().names();
  for (const std::string& name : labels.names()) cells.insert(cells.end(), {name + "_score", name});
  std::string lines = detail::join(cells, ",") + "\n";
  const Eigen::MatrixXd values = x.to_dense();
  for (Index i = 0; i < x.rows(); ++i) {
    cells.clear();
    for (Index j = 0; j < x.cols(); ++j) {
      const double value = values(i, j);
      const bool is_category = x.schema().is_nominal(j) && !std::isnan(value);
      cells.push_back(is_category ? x.schema().categories(j)[static_cast<std::size_t>(value)] : detail::concat(value));
    }
    for (Index j = 0; j < labels.size(); ++j) {
      cells.insert(cells.end(), {detail::rounded(result.scores(i, j), 7), detail::concat(result.labels(i, j))});
    }
    lines += detail::join(cells, ",") + "\n";
  }
  return lines;
}

any_learner learner_of(const std::string& name) {
  if (name == "wrappers") return wrappers();
  if (name == "blend") return blend(forest({.trees = 5}), binary_relevance(boosted_trees({.rounds = 4})));
  return cases::small_learner(name);
}

void write_fixture(const std::string& name, const std::string& model_file, const std::string& record_file) {
  const dataset training = cases::named_rows(30);
  const any_learner learner = learner_of(name);
  const any_model model = learner.fit(training.features(), training.labels());
  const feature_view rows = cases::named_rows(8, 2).features();
  save(model, model_file);
  std::ofstream(record_file) << recorded_csv(rows, model.label_schema(), model.predict(rows));
}

const std::filesystem::path project = (std::filesystem::path(__FILE__).parent_path() / "../..").lexically_normal();

/// The bytes of the files under `folder` that have this extension, one after another.
std::string contents_of(const std::filesystem::path& folder, std::string_view extension) {
  std::ostringstream bytes;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == extension) bytes << std::ifstream(entry.path(), std::ios::binary).rdbuf();
  }
  return bytes.str();
}

/// The quoted words of each declaration of a tag. A class template may have several.
std::set<std::string> tags_in(const std::string& code) {
  const std::string start = "string_view tag =";
  std::set<std::string> tags;
  for (std::size_t at = code.find(start); at != std::string::npos; at = code.find(start, at + 1)) {
    std::istringstream declaration(code.substr(at, code.find(';', at) - at));
    for (std::string before, tag; std::getline(declaration, before, '"') && std::getline(declaration, tag, '"');) {
      tags.insert(tag);
    }
  }
  return tags;
}

TEST(Fixtures, HoldEveryTagOfTheHeaders) {
  const std::set<std::string> tags = tags_in(contents_of(project / "include", ".hpp"));
  EXPECT_GE(tags.size(), 42U);  // those of release 1.0
  const std::string models = contents_of(project / "tests", ".model");
  for (const std::string& tag : tags) {
    EXPECT_NE(models.find(written(tag).bytes()), std::string::npos)
        << "no fixture holds a '" << tag << "'; add one to tests/fixtures";
  }
}

class Fixture : public ::testing::TestWithParam<std::string> {};

TEST_P(Fixture, LoadsAndPredictsAsRecorded) {
  const auto stem = project / "tests/fixtures" / GetParam();
  const std::string model_file = stem.string() + ".model";
  const std::string record_file = stem.string() + ".csv";
  if (!std::filesystem::exists(model_file) && !std::filesystem::exists(record_file)) {
    ASSERT_NE(std::getenv("MULTILABEL_WRITE_FIXTURES"), nullptr)
        << model_file << " is missing; run this test once with MULTILABEL_WRITE_FIXTURES=1, and commit what it writes";
    write_fixture(GetParam(), model_file, record_file);
  }
  EXPECT_LT(std::filesystem::file_size(model_file), 32'000U);
  const any_model model = load_any(model_file);
  const dataset record = read_test_set(record_file, model.feature_schema(), model.label_schema());
  std::vector<column> score_columns;
  for (const std::string& label : model.label_schema().names()) score_columns.push_back({label + "_score"});
  const dataset scores = read_test_set(record_file, schema(score_columns), model.label_schema());
  ASSERT_EQ(record.rows(), 8);
  EXPECT_TRUE(
      cases::agree(model.predict(record.features()), {scores.features().to_dense(), record.labels().to_dense()}, 1e-4));
}

/// The fields of version 2: PCC-FS on a few of many columns, and binary relevance on a feature with many categories.
TEST(Fixtures, OfTheSecondVersionLoadAndPredictAsRecorded) {
  const auto [x, y] = cases::easy_rows(30, 2, 2);
  detail::sparse_rows<double> wide(30, 10'000);
  feature_view(x).for_each_nonzero([&](Index i, Index j, double value) { wide.insert(i, 9'999 * j) = value; });
  column town{"town"};
  for (int k = 0; k < 130; ++k) town.categories.push_back(std::to_string(k));
  Eigen::MatrixXd towns = 60 * y.leftCols(1).cast<double>();
  towns(0) = std::nan("");

  for (const auto& [name, rows] :
       {std::pair<std::string, feature_view>("pcc-fs", wide), {"br", {towns, schema({town})}}}) {
    const std::string stem = (project / "tests/fixtures" / ("version-2-" + name)).string();
    if (std::getenv("MULTILABEL_WRITE_FIXTURES") != nullptr && !std::filesystem::exists(stem + ".model")) {
      const any_model fitted = cases::small_learner(name, {{"position", "0"}}).fit(rows, y);
      save(fitted, stem + ".model");
      std::ofstream(stem + ".txt") << fitted.predict(rows).scores << '\n';
    }
    std::ifstream record(stem + ".txt");
    Eigen::MatrixXd expected(30, 2);
    for (Index k = 0; k < expected.size(); ++k) ASSERT_TRUE(record >> expected(k / 2, k % 2));
    const any_model model = load_any(stem + ".model");
    EXPECT_TRUE(near(model.predict(rows).scores, expected, 1e-4));
    EXPECT_EQ(cases::bytes_of(model)[8], 2);
  }
}

/// The fields of version 3: what the cells of the training file meant, and the weights of label sets.
TEST(Fixtures, OfTheThirdVersionLoadAndReadAsRecorded) {
  const std::string path = (project / "tests/fixtures/version-3-br.model").string();
  const std::string text = "n,w,d,x,a,b\np,0.5,13/01/2024,1,ja,\nq,9,01/02/2024,-9,,ja\nr,1.5,01/03/2024,3,ja,\n";
  if (std::getenv("MULTILABEL_WRITE_FIXTURES") != nullptr && !std::filesystem::exists(path)) {
    const dataset rows =
        read_dataset(std::istringstream(text),
                     {.labels = -2, .missing = {"-9"}, .id = "n", .weight = "w", .date = {"d"}, .yes = {"ja"}});
    save(make_learner("br", {{"decision", "exact-match"}, {"c", "1e-6"}}).fit(rows.features(), rows.labels()), path);
  }
  const any_model model = load_any(path);
  EXPECT_EQ(cases::bytes_of(model)[8], 3);
  const dataset rows = read_test_set(std::istringstream("n,d,x,a,b\ns,01/02/2024,-9,ja,\n"), model.feature_schema(),
                                     model.label_schema());
  EXPECT_EQ(rows.ids(), std::vector<std::string>{"s"});
  EXPECT_TRUE(near(rows.features().to_dense().rightCols(3), Eigen::MatrixXd{{1, 3, NAN}}));
  EXPECT_TRUE(near(rows.labels().to_dense<double>(), Eigen::MatrixXd{{1, 0}}));
  EXPECT_TRUE(cases::agree(model.predict(rows.features()),
                           {Eigen::MatrixXd{{2.0 / 11, 9.0 / 11}}, Eigen::MatrixXi{{0, 1}}}, 1e-4));
}

/// The fields of version 4: how the model was made, and what became of a target. The one feature gives label a away,
/// and tells nothing of b.
TEST(Fixtures, OfTheFourthVersionKeepTheirOriginAndTarget) {
  const std::string path = (project / "tests/fixtures/version-4-described.model").string();
  Eigen::MatrixXd x(60, 1);
  Eigen::MatrixXi y(60, 2);
  for (int i = 0; i < 60; ++i) {
    x(i) = y(i, 0) = i % 2;
    y(i, 1) = i % 6 < 2 ? 1 : 0;
  }
  if (std::getenv("MULTILABEL_WRITE_FIXTURES") != nullptr && !std::filesystem::exists(path)) {
    const model_origin origin{.method = "br",
                              .options = {{"decision", "precision"}},
                              .seed = 7,
                              .label_list = "tags",
                              .training = label_frequencies(y)};
    save_described({make_learner("br", {{"decision", "precision"}}).fit(x, y), origin}, path);
  }
  const auto [model, origin] = load_described(path);
  const model_origin found = origin.value_or(model_origin{});
  EXPECT_EQ(detail::concat(found.method, ' ', found.seed, ' ', found.label_list, ' ', found.release),
            "br 7 tags 1.1.0");
  EXPECT_EQ(found.options, (decltype(found.options){{"decision", "precision"}}));
  EXPECT_NEAR(found.training.share(1), 1.0 / 3, 1e-12);
  EXPECT_EQ(cases::bytes_of(model)[8], 4);
  EXPECT_EQ(model.predict(x).labels.col(1).sum(), 0);
  EXPECT_TRUE(near(model.predict(x).labels.col(0).cast<double>(), x));
}

INSTANTIATE_TEST_SUITE_P(Methods, Fixture, ::testing::ValuesIn(cases::method_names()), cases::test_name);
INSTANTIATE_TEST_SUITE_P(Others, Fixture, ::testing::Values("wrappers", "blend"), cases::test_name);

}  // namespace multilabel::testing::fixtures
