#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <multilabel/coupling/covariance_coupling.hpp>

#include "console.hpp"
#include "inputs.hpp"
#include "layout.hpp"
#include "model_facts.hpp"
#include "order.hpp"
#include "text.hpp"

namespace multilabel::cli {
namespace {

constexpr Index most_listed = 10;

/// The pairs with the largest |covariance|, which are those that PCC-FS couples first.
json coupled_pairs(const label_view& all) {
  constexpr Index most_labels = 500;
  std::vector<Index> frequent = descending_order(all.counts());
  frequent.resize(std::min(all.cols(), most_labels));
  const label_view y = all.select_labels(frequent);
  const Eigen::MatrixXd covariance = label_covariance(y);
  std::vector<double> strengths(covariance.size());
  for (Index k = 0; k < y.cols(); ++k) {
    for (Index j = 0; j < k; ++j) strengths[j * y.cols() + k] = std::abs(covariance(j, k));
  }
  json pairs = json::array();
  for (const Index cell : descending_order(strengths)) {
    if (strengths[cell] == 0 || std::ssize(pairs) == most_listed) break;
    const Index j = cell / y.cols();
    const Index k = cell % y.cols();
    pairs.push_back({{"first", y.schema().name(j)},
                     {"second", y.schema().name(k)},
                     {"covariance", covariance(j, k)},
                     {"correlation", covariance(j, k) / std::sqrt(covariance(j, j) * covariance(k, k))}});
  }
  return pairs;
}

json profile_of(const dataset& data) {
  const feature_view& x = data.features();
  const label_view& y = data.known_labels();
  const std::vector<Index> unknown = data.rows_with_unknown_labels();
  Index nominal = 0;
  for (Index j = 0; j < x.cols(); ++j) nominal += x.schema().is_nominal(j) ? 1 : 0;
  Index texts = 0;
  for (Index j = 0; j < x.cols(); ++j) texts += x.schema().is_text(j) ? 1 : 0;
  Index missing = 0;
  x.for_each_nonzero([&](Index /*row*/, Index /*column*/, double cell) { missing += std::isnan(cell) ? 1 : 0; });
  Index unlabelled = 0;
  std::set<std::vector<int>> label_sets;
  for (Index i = 0; i < data.rows(); ++i) {
    if (std::binary_search(unknown.begin(), unknown.end(), i)) continue;
    unlabelled += y.relevant(i).empty() ? 1 : 0;
    label_sets.emplace(y.relevant(i).begin(), y.relevant(i).end());
  }
  return {{"rows", data.rows()},
          {"features", x.cols()},
          {"nominal_features", nominal},
          {"text_features", texts},
          {"missing_cells", missing},
          {"sparse", x.is_sparse()},
          {"labels", y.cols()},
          {"cardinality", y.cardinality()},
          {"density", y.cardinality() / static_cast<double>(y.cols())},
          {"label_sets", label_sets.size()},
          {"rows_without_labels", unlabelled},
          {"rows_with_unknown_labels", unknown.size()},
          {"has_weights", data.has_weights()},
          {"label_names", y.schema().names()},
          {"label_counts", y.counts()},
          {"coupled_labels", coupled_pairs(y)}};
}

std::string profile_text(const json& facts) {
  const auto whole = [&](const char* key) { return facts[key].dump(); };
  const auto real = [](const json& value, int count) { return value.is_number() ? decimals(value, count) : "-"; };
  table sizes{{"Rows", whole("rows")},
              {"Features", concat(whole("features"), " (", whole("nominal_features"), " nominal",
                                  facts["text_features"] > 0 ? concat(", ", whole("text_features"), " text)") : ")",
                                  facts["sparse"] ? ", sparse" : "")},
              {"Missing cells", whole("missing_cells")},
              {"Labels", whole("labels")},
              {"Cardinality", real(facts["cardinality"], 3) + " labels per row"},
              {"Density", real(facts["density"], 3)},
              {"Distinct label sets", whole("label_sets")},
              {"Rows without labels", whole("rows_without_labels")}};
  if (facts["rows_with_unknown_labels"] > 0) {
    sizes.push_back({"Rows with unknown labels", whole("rows_with_unknown_labels")});
  }
  if (facts["has_weights"]) sizes.push_back({"Row weights", "yes"});
  const std::vector<Index> counts = facts["label_counts"];
  table frequent{{"Label", "Rows", "Share"}};
  for (const Index j : descending_order(counts)) {
    if (std::ssize(frequent) > most_listed) break;
    frequent.push_back({facts["label_names"][j], concat(counts[j]),
                        decimals(static_cast<double>(counts[j]) / facts["rows"].get<double>(), 3)});
  }
  table coupled{{"Label", "With", "Covariance", "Correlation"}};
  for (const json& pair : facts["coupled_labels"]) {
    coupled.push_back({pair["first"], pair["second"], real(pair["covariance"], 4), real(pair["correlation"], 2)});
  }
  return aligned(sizes, "") + "\nThe most frequent labels\n" + aligned(frequent) +
         (coupled.size() > 1 ? "\nThe most strongly coupled labels\n" + aligned(coupled) : "");
}

struct info_call {
  std::string file;
  data_flags data;

  void run(console& out) const {
    if (holds_model(file)) {
      show_model(read_described(file, out.run()), out);
      return;
    }
    const json facts = profile_of(data.read(file, out.run()));
    if (out.wants_json()) {
      out.print_json(facts);
    } else {
      out.print(profile_text(facts));
    }
  }
};

}  // namespace

void add_info_command(std::vector<command>& commands) {
  const auto call = std::make_shared<info_call>();
  commands.push_back({.name = "info",
                      .summary = "Describe a data file and its labels, or what a model expects",
                      .examples = "  multilabel info songs.arff\n"
                                  "  multilabel info songs.csv --labels -6 --format json\n"
                                  "  multilabel info tickets.csv --label-list tags --id ticket\n"
                                  "  multilabel info songs.model",
                      .arguments = {required(text("FILE", "", call->file, concat(data_file_help, "; or a model")))},
                      .run = [call](console& out) { call->run(out); }});
  commands.back().add(call->data.arguments());
}

}  // namespace multilabel::cli
