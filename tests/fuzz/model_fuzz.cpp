#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <string_view>

#include <multilabel/core/dataset.hpp>
#include <multilabel/core/text_features.hpp>
#include <multilabel/detail/base/random.hpp>
#include <multilabel/detail/files/envelope.hpp>
#include <multilabel/registry.hpp>

namespace ml = multilabel;

namespace {

/// A few synthetic rows: named, with a category and missing cells, or else a bare sparse matrix.
ml::dataset small_rows(bool is_named) {
  constexpr ml::Index rows = 24;
  ml::detail::random_stream random(1);
  Eigen::MatrixXd x(rows, 3);
  Eigen::MatrixXi y(rows, 3);
  for (ml::Index i = 0; i < rows; ++i) {
    for (ml::Index j = 0; j < x.cols(); ++j) {
      x(i, j) = static_cast<double>(random.below(3));
      y(i, j) = x(i, j) + x(i, 0) > 2 ? 1 : 0;
    }
  }
  if (!is_named) return {Eigen::SparseMatrix<double, Eigen::RowMajor>(x.sparseView()), y};
  x(0, 1) = std::nan("");
  return {{std::move(x), ml::schema({{"a"}, {"b"}, {"c", {"p", "q", "r"}}})}, {y, {"u", "v", "w"}}};
}

/// Settings that keep a model small; those of the named rows also bring in its optional parts.
ml::method_settings seed_settings(const ml::method_info& method, bool is_named) {
  ml::method_settings settings;
  for (const ml::option_info& option : method.options()) {
    const std::string& key = option.key();
    if (key == "members" || key == "rounds" || key == "rules" || key == "neighbours") settings[key] = "2";
    if (is_named && key == "scaler") settings[key] = "rank";
    if (is_named && key == "decision") settings[key] = "f1";
  }
  return settings;
}

/// Random bytes hardly ever make a model, so the bodies of real ones start the corpus.
void write_seeds(const std::filesystem::path& corpus) {
  for (const ml::method_info& method : ml::all_methods()) {
    for (const bool is_named : {false, true}) {
      const ml::dataset data = small_rows(is_named);
      const ml::any_learner learner = ml::make_learner(method.name(), seed_settings(method, is_named));
      ml::detail::writer body;
      ml::detail::write(body, learner.fit(data.features(), data.labels()));
      std::ofstream(corpus / ml::detail::concat(method.name(), is_named ? "-named" : "-bare"), std::ios::binary)
          << body.bytes();
    }
  }
  const ml::dataset rows = small_rows(true);
  std::vector<std::string> texts(rows.rows(), "salted butter");
  for (std::size_t i = 0; i < texts.size(); i += 3) texts[i] = "北京 salt";
  const ml::feature_view x = ml::with_text(rows.features(), texts);
  for (const ml::any_learner& learner :
       {ml::make_learner("br"), ml::make_learner("label-tree", {{"flat-labels", "1"}, {"leaf-labels", "2"}})}) {
    ml::detail::writer body(ml::detail::latest_format_version);
    const ml::any_model model = learner.fit(x, rows.labels());
    ml::detail::write(body, model);
    std::ofstream(corpus / ml::detail::concat(model.kind(), "-text"), std::ios::binary) << body.bytes();
  }
}

/// Rows of zeros, of last categories and large numbers, and of missing cells.
void predict_rows(const ml::any_model& model) {
  const ml::schema& columns = model.feature_schema();
  Eigen::MatrixXd x = Eigen::MatrixXd::Zero(3, columns.size());
  for (ml::Index j = 0; j < columns.size(); ++j) {
    x(1, j) = columns.is_nominal(j) ? static_cast<double>(columns.categories(j).size() - 1) : 1e6;
    x(2, j) = std::nan("");
    if (columns.is_text(j)) x.col(j).setConstant(std::nan(""));
  }
  const ml::context run{.threads = 1, .memory_budget = 100'000'000};
  const Eigen::SparseMatrix<double, Eigen::RowMajor> sparse = x.topRows(2).sparseView();
  static_cast<void>(model.predict({sparse, columns}, run));
  static_cast<void>(model.predict({x, columns}, run));
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  for (const char* const argument : std::span(*arguments, *count)) {
    if (!std::filesystem::is_directory(argument)) continue;
    write_seeds(argument);
    break;
  }
  return 0;
}

/// The input is the body of a model file, and gets a right envelope. It must be refused or give a model that is safe.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr ml::Index most_features = 10'000;  // for which a row is made
  std::stringstream file;
  ml::detail::write_envelope(
      {reinterpret_cast<const char*>(data), size}, [&](std::string_view bytes) { file << bytes; },
      ml::detail::latest_format_version);
  std::optional<ml::any_model> model;
  try {
    model = ml::load_any(file);
  } catch (const ml::file_error&) {
    return 0;
  }
  std::stringstream copy;
  ml::save(*model, copy);
  ml::load_any(copy);
  try {
    if (model->feature_schema().size() <= most_features) predict_rows(*model);
  } catch (const ml::error&) {  // NOLINT(*-empty-catch): absurd weights may give scores that are refused
  }
  return 0;
}
