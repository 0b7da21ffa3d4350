// Usage: platform FIXTURES
// What may differ between processors and systems: fitting on threads, model files that were written elsewhere, paths
// that are not ASCII, and the default budget. It is small, since .ci/platforms compiles it for each.

#ifdef _WIN32
#include <windows.h>  // first, as in a user's program, and with all its macros
#endif

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

#if defined(_WIN32) && !defined(min)  // libstdc++ removes them itself, which MSVC's library does not
#include <Eigen/Core>
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#include <multilabel/core/version.hpp>
#endif

#include <multilabel/chains/pcc_fs.hpp>
#include <multilabel/compose/binary_relevance.hpp>
#include <multilabel/deploy/row_predictor.hpp>
#include <multilabel/detail/base/system_limits.hpp>
#include <multilabel/io/model_file.hpp>
#include <multilabel/label_sets/rakel.hpp>
#include <multilabel/rules/ml_cba_model.hpp>
#include <multilabel/rules/mmac_model.hpp>
#include <multilabel/rules/rule_ensemble_model.hpp>

namespace ml = multilabel;
namespace fs = std::filesystem;

namespace {

void check(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error("failed: " + what);
}

/// The cells of a line of a fixture's record: its features, then a score and a 0 or 1 for each label.
std::vector<double> cells_of(const std::string& line, const ml::schema& features) {
  std::vector<double> cells;
  for (std::size_t begin = 0, end = 0; end != std::string::npos; begin = end + 1) {
    end = line.find(',', begin);
    const std::string word = line.substr(begin, end - begin);
    const ml::Index j = std::ssize(cells);
    const auto names = j < features.size() ? features.categories(j) : std::span<const std::string>();
    const auto found = std::find(names.begin(), names.end(), word);
    cells.push_back(found != names.end() ? static_cast<double>(found - names.begin()) : std::stod(word));
  }
  return cells;
}

template <class Model>
void check_fixture(const fs::path& folder) {
  const std::string name(Model::tag);
  const auto model = ml::load<Model>(folder / (name + ".model"));
  const ml::Index features = model.feature_schema().size();
  ml::row_predictor predictor(model);
  std::ifstream record(folder / (name + ".csv"));
  std::string line;
  std::getline(record, line);
  int rows = 0;
  for (ml::prediction out; std::getline(record, line); ++rows) {
    const std::vector<double> cells = cells_of(line, model.feature_schema());
    predictor.predict_into(std::span(cells).first(features), out);
    for (ml::Index j = 0; j < out.scores.size(); ++j) {
      check(std::abs(out.scores(j) - cells.at(features + 2 * j)) < 1e-4, "a score of " + name);
      check(out.labels(j) == cells.at(features + 2 * j + 1), "a label of " + name);
    }
  }
  check(rows == 8, "the record of " + name);
}

void check_fit_and_files() {
  Eigen::MatrixXd x(4000, 2);
  Eigen::MatrixXi y(4000, 2);
  for (int k = 0; k < x.size(); ++k) {
    y(k) = k % 7 < 3 ? 1 : 0;
    x(k) = y(k) + 0.1 * (k % 3);
  }
  const auto model = ml::binary_relevance{}.fit(x, y, {.threads = 2});
  check(model.predict(x).labels == y, "the fit");

  const fs::path path = u8"modèle-模型.model";
  ml::save(model, path);
  ml::save(model, path);  // now it replaces a file
  check(ml::load<ml::binary_relevance_model<>>(path).predict(x).labels == y, "the saved model");
  check(fs::remove(path), "the name of the file");
  std::string message;
  try {
    ml::load<ml::binary_relevance_model<>>(path);
  } catch (const ml::file_error& absent) {
    message = absent.what();
  }
  check(message.starts_with("modèle-模型.model: "), "the name in an error");
}

}  // namespace

int main(int argc, char** argv) try {
  check(argc == 2, "the call");
  check_fit_and_files();
  check_fixture<ml::binary_relevance_model<>>(argv[1]);
  check_fixture<ml::pcc_fs_model<>>(argv[1]);
  check_fixture<ml::rakel_model<>>(argv[1]);
  check_fixture<ml::ml_cba_model>(argv[1]);
  check_fixture<ml::mmac_model>(argv[1]);
  check_fixture<ml::rule_ensemble_model>(argv[1]);
  check(ml::detail::usable_memory() > 1e8 && ml::detail::usable_memory() < 1e14, "the default budget");
  std::puts("passed");
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
