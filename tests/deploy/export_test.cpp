#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>

#include <multilabel/core/text_features.hpp>
#include <multilabel/deploy/export.hpp>
#include <multilabel/detail/deploy/c_pieces.hpp>

#include "deploy/cases.hpp"
#include "deploy/json_model.hpp"

namespace multilabel::testing::deploy::exports {

/// What the exported C of each model gives for the rows `x`. All are compiled as one file, since their names differ.
std::vector<prediction> predicted_in_c(const std::vector<named_model>& models, const detail::dense_rows<double>& x) {
  const Index labels = models[0].model.label_schema().size();
  const std::string stem = detail::concat("exported_", ::testing::UnitTest::GetInstance()->current_test_info()->name());
  std::ofstream source(stem + ".c");
  std::string functions;
  for (std::size_t m = 0; m < models.size(); ++m) {
    source << export_c(models[m].model, {.name = detail::concat("m", m)});
    functions += detail::concat("m", m, "_predict, ");
  }
  source << "#include <stdio.h>\nvoid (*const all[])(const double *, double *, int *) = {" << functions << "0};\n"
         << "int main(void) { static double x[" << x.cols() << "], s[" << labels << "]; int l[" << labels << "];\n"
         << "while (fread(x, sizeof x, 1, stdin) == 1) for (int m = 0; all[m]; ++m) {\n"
         << "all[m](x, s, l); fwrite(s, sizeof s, 1, stdout); fwrite(l, sizeof l, 1, stdout); }\nreturn 0; }\n"
         << std::flush;
  std::ofstream(stem + ".in", std::ios::binary).write(reinterpret_cast<const char*>(x.data()), 8 * x.size());
  const std::string command = detail::concat("cc -std=c99 -pedantic -Wall -Wextra -Werror ", stem, ".c -lm -o ", stem,
                                             " && ./", stem, " <", stem, ".in >", stem, ".out");
  EXPECT_EQ(std::system(command.c_str()), 0);
  std::ifstream answers(stem + ".out", std::ios::binary);
  std::vector all(models.size(), prediction{Eigen::MatrixXd(x.rows(), labels), Eigen::MatrixXi(x.rows(), labels)});
  for (Index i = 0; i < x.rows(); ++i) {
    for (prediction& own : all) {
      for (Index j = 0; j < labels; ++j) answers.read(reinterpret_cast<char*>(&own.scores(i, j)), sizeof(double));
      for (Index j = 0; j < labels; ++j) answers.read(reinterpret_cast<char*>(&own.labels(i, j)), sizeof(int));
    }
  }
  EXPECT_TRUE(answers.good());
  for (const char* const ending : {"", ".c", ".in", ".out"}) std::filesystem::remove(stem + ending);
  return all;
}

TEST(ExportedC, GivesTheScoresAndLabelSetsOfTheLibrary) {
  const feature_view x = mixed_rows(100, 2).features();
  detail::dense_rows<double> cells(x.rows() + 4, x.cols());
  cells << x.to_dense(),
      Eigen::MatrixXd{{INFINITY, 51, 0, 0, 0, 0}, {0, 51, 0, 2, 0, 0}, {0, 51, 0, 0, 0.5, 0}, {0, 51, 0, 0, 0, -1}};
  const std::vector<prediction> all = predicted_in_c(exportable(), cells);
  for (std::size_t m = 0; m < all.size(); ++m) {
    SCOPED_TRACE(exportable()[m].name);
    const prediction valid{all[m].scores.topRows(x.rows()), all[m].labels.topRows(x.rows())};
    EXPECT_TRUE(cases::agree(valid, exportable()[m].model.predict(x, one_thread), 1e-12));
    EXPECT_TRUE(all[m].scores.bottomRows(4).array().isNaN().all());
    EXPECT_TRUE(all[m].labels.bottomRows(4).isZero());
  }
}

TEST(ExportedC, ReadsTheUsedColumnsOfVeryWideRows) {
  const auto [x, y] = cases::easy_rows(30, 2, 2);
  detail::sparse_rows<double> wide(30, 10'000);
  feature_view(x).for_each_nonzero([&](Index i, Index j, double value) { wide.insert(i, 9'999 * j) = value; });
  const any_model model = make_learner("pcc-fs", {{"position", "0"}}).fit(wide, y, one_thread);
  const feature_view few = feature_view(wide).select_rows(detail::indices(6));
  EXPECT_TRUE(cases::agree(predicted_in_c({{"wide", model}}, few.to_dense())[0], model.predict(few), 1e-12));
}

TEST(ExportedC, ListsTheNamesAndNeedsOnlyMath) {
  const std::string source = export_c(exportable()[0].model);
  const std::string head = source.substr(0, source.find("*/"));
  for (const char* const line : {R"(0 "a \052/ b")", R"(0 = "\052/")", R"(2 = "g")", R"(4 "f\303\274nf")"}) {
    EXPECT_NE(head.find(line), std::string::npos) << line;
  }
  EXPECT_EQ(source.find("\n#"), source.rfind("\n#"));
  EXPECT_NE(source.find("\n#include <math.h>\n"), std::string::npos);
  EXPECT_NE(source.find("void model_predict(const double *features, double *scores, int *labels) {"),
            std::string::npos);
  for (const char* const name : {"", "2x", "_x", "a-b", "a*/"}) {
    EXPECT_TRUE(throws<invalid_option>([&] { return export_c(exportable()[0].model, {name}); }, {"'name'", "letter"}));
  }
}

void note_kinds(const json& part, std::set<std::string>& kinds) {
  kinds.insert(part["kind"].text);
  if (part.keys.back() != "members") return;
  for (const json& member : part["members"].items) note_kinds(member, kinds);
}

TEST(ExportedJson, GivesTheScoresToAnIndependentReader) {
  const feature_view x = mixed_rows(12, 2).features();
  const detail::dense_rows<double> cells = x.to_dense();
  std::set<std::string> kinds;
  for (const auto& [name, model] : exportable()) {
    SCOPED_TRACE(name);
    const std::string text = export_json(model);
    const char* at = text.c_str();
    const json document(at);
    EXPECT_EQ(document["version"].number, 1);
    EXPECT_EQ(document["features"].items[2]["name"].text, "@member\n#error");
    EXPECT_EQ(document["features"].items[1]["name"].text, R"(/* "c" \)");
    EXPECT_EQ(document["features"].items[4]["categories"].items[0].text, "é");
    note_kinds(document["model"], kinds);
    Eigen::MatrixXd scores(x.rows(), document.size("labels"));
    for (Index i = 0; i < x.rows(); ++i) {
      const std::vector row(cells.row(i).begin(), cells.row(i).end());
      const std::vector own = reading::scores_of(document["model"], row, document.size("labels"));
      std::copy(own.begin(), own.end(), scores.row(i).begin());
    }
    EXPECT_TRUE(near(scores, model.predict(x, one_thread).scores, 1e-6));
  }
  EXPECT_EQ(kinds.size(), detail::c_pieces::all.size());
}

TEST(Export, RefusesOtherModelsWithTheListOfThoseThatWork) {
  const dataset rows = cases::named_rows(30);
  const auto is_refused = [](const any_model& model, std::string_view cause) {
    const auto in_c = throws<invalid_input>([&] { return export_c(model); }, {cause, "pcc-fs", "forest"});
    return in_c ? throws<invalid_input>([&] { return export_json(model); }, {cause, "pcc-fs", "forest"}) : in_c;
  };
  const auto fitted = [&](const std::string& method, const method_settings& settings) {
    return make_learner(method, settings).fit(rows.features(), rows.labels(), one_thread);
  };
  EXPECT_TRUE(is_refused(fitted("ml-knn", {{"decision", "f1"}}), "this 'ml-knn'"));
  EXPECT_TRUE(is_refused(fitted("lp", {}), "this 'lp'"));
  EXPECT_TRUE(is_refused(fitted("br-plus", {{"strategy", "dynamic"}}), "this 'br-plus'"));
  EXPECT_TRUE(is_refused(fitted("cc", {{"inference", "beam"}}), "this 'cc'"));
  const feature_view texts = text_features({"a b", "a c", "b c", "a b"});
  EXPECT_TRUE(is_refused(make_learner("br").fit(texts, Eigen::MatrixXi::Identity(4, 2)), "reads text"));
}

}  // namespace multilabel::testing::deploy::exports
