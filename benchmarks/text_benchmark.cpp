// The label tree beside the program fasttext, on one thread: from a raw file to a saved model, and from that to the
// five best labels of each test row. A set is text/NAME-train.csv.xz and NAME-test.csv.xz among the data sets, with the
// columns text and tags; cooking may also be the archive that `make data` gets. Then synthetic texts of many labels.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <sys/resource.h>
#include <vector>

#include <multilabel/core/text_features.hpp>
#include <multilabel/detail/base/random.hpp>
#include <multilabel/detail/text/tokens.hpp>
#include <multilabel/io/model_file.hpp>
#include <multilabel/label_sets/label_tree.hpp>
#include <multilabel/validation/assessment.hpp>

#include "support/peak_memory.hpp"
#include "support/peer.hpp"
#include "support/real_rows.hpp"

namespace multilabel::benchmarks::text {

namespace fs = std::filesystem;
using peer_files::shell_word;

const context one_thread{.threads = 1};

/// The processor time of a shell command.
double command_seconds(const std::string& command) {
  const auto used = [] {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
  };
  const double before = used();
  const int status = std::system(command.c_str());
  if (WEXITSTATUS(status) == 127) throw missing("needs " + command.substr(0, command.find(' ')));
  if (status != 0) throw std::runtime_error("failed: " + command);
  return used() - before;
}

/// The files of one set, and the two models once they are trained.
class text_set {
 public:
  explicit text_set(const std::string& name) : has_many_labels_(name.starts_with("yso")) {
    const fs::path folder = testing::data_directory() / "text";
    const fs::path archive = folder / "cooking.stackexchange.tar.gz";
    for (const std::string part : {"train", "test"}) {
      const std::string to_file = " >" + shell_word(files_ / part);
      if (const fs::path packed = folder / detail::concat(name, '-', part, ".csv.xz"); fs::exists(packed)) {
        command_seconds("xz -dc" + shell_word(packed) + to_file);
        options_ = {.label_list = "tags", .label_separator = ";", .text = {"text"}};
      } else if (name == "cooking" && fs::exists(archive)) {
        command_seconds("tar -xzOf" + shell_word(archive) + " cooking.stackexchange.txt | sed -n " +
                        (part == "train" ? "1,12404p" : "'12405,$p'") + to_file);
      } else {
        throw missing("needs " + packed.string());
      }
      write_for_peer(read_dataset(files_ / part, options_), files_ / (part + ".txt"));
    }
  }

  timing train() {
    const double ours = cpu_seconds([&] {
      const dataset data = read_dataset(files_ / "train", options_, one_thread);
      save(label_tree().fit(data.features(), data.labels(), one_thread), files_ / "ours");
    });
    // The options of its tutorial. One against all would take hours on 20,000 labels.
    const double peer = command_seconds("fasttext supervised -input" + shell_word(files_ / "train.txt") + " -output" +
                                        shell_word(files_ / "peer") +
                                        " -thread 1 -verbose 0 -epoch 25 -wordNgrams 2 -bucket 200000 -dim 50" +
                                        (has_many_labels_ ? " -loss hs -lr 1" : " -loss ova -lr 0.5"));
    const auto model = load<label_tree_model>(files_ / "ours");
    const dataset test = read_test_set(files_ / "test", model.feature_schema(), model.label_schema(), options_);
    const figures found = assess_model(model, test, one_thread, {.keep_rows = false}).mean();
    return {.ours = ours,
            .peer = peer,
            .figures = {{"P@1", 100 * found[score_measure::precision_at_1]},
                        {"nDCG@5", 100 * found[score_measure::ndcg_at_5]},
                        {"micro F1", 100 * found[measure::micro_f1]},
                        {"MB", static_cast<double>(fs::file_size(files_ / "ours")) / 1e6}}};
  }

  /// Both load their model and read the rows.
  timing predict() {
    if (!fs::exists(files_ / "peer.bin")) train();
    const std::string command =
        "fasttext predict-prob" + shell_word(files_ / "peer.bin") + shell_word(files_ / "test.txt") + " 5 >/dev/null";
    const auto ours = [&] {
      const auto model = load<label_tree_model>(files_ / "ours");
      const dataset test = read_test_set(files_ / "test", model.feature_schema(), model.label_schema(), options_);
      return predict_top(model, test.features(), 5, one_thread);
    };
    return {.ours = cpu_seconds(ours), .peer = std::min(command_seconds(command), command_seconds(command))};
  }

 private:
  /// fastText only splits at spaces, so it is given our tokens, for which it is not charged.
  static void write_for_peer(const dataset& data, const fs::path& path) {
    std::ofstream out(path);
    detail::tokeniser<> tokens;
    for (Index i = 0; i < data.rows(); ++i) {
      for (const int label : data.labels().relevant(i)) out << "__label__" << label << ' ';
      tokens.for_each(data.features().text(i, 0), [&](const detail::token& next) { out << next.padded.substr(1); });
      out << '\n';
    }
  }

  bool has_many_labels_;
  scratch_folder files_;
  read_options options_;
};

text_set& set_named(const std::string& name) {
  static std::map<std::string, text_set> sets;
  return sets.try_emplace(name, name).first->second;
}

/// Synthetic rows with one to three labels. The first labels come in turn for `in_turn` rows, so that each has one, and
/// the others by Zipf's law. A label brings two of its own four words and one of its topic's; four more words are
/// noise.
void write_synthetic(const fs::path& path, Index rows, Index labels, Index in_turn, std::uint64_t seed) {
  detail::random_stream random(seed);
  const auto zipf = [&](Index count) {
    return static_cast<Index>(std::pow(static_cast<double>(count + 1), random.uniform())) - 1;
  };
  std::ofstream out(path);
  for (Index i = 0; i < rows; ++i) {
    for (Index k = 0; k <= i % 3; ++k) {
      const Index label = k == 0 && i < in_turn ? i % labels : zipf(labels);
      out << "__label__c" << label << " t" << label % (labels / 50) * 8 + random.below(8);
      for (int word = 0; word < 2; ++word) out << " w" << detail::derive_seed(label, random.below(4)) % (2 * labels);
      out << ' ';
    }
    for (int word = 0; word < 4; ++word) out << " n" << zipf(50'000);
    out << '\n';
  }
}

/// Five rows for each label. The peak is that of reading and fitting.
timing measure_scale(const std::string& set) {
  const Index labels = std::stol(set);
  const scratch_folder files;
  write_synthetic(files / "train", 5 * labels, labels, 3 * labels, 1);
  write_synthetic(files / "test", 2000, labels, 0, 2);
  const double before = restart_peak();
  std::optional<label_tree_model> model;
  const double seconds = cpu_seconds([&] {
    const dataset data = read_dataset(files / "train", {}, one_thread);
    model = label_tree().fit(data.features(), data.labels(), one_thread);
  });
  const double peak = peak_megabytes() - before;
  const dataset test = read_test_set(files / "test", model->feature_schema(), model->label_schema());
  Index hits = 0;
  const double one_by_one = cpu_seconds([&] {
    hits = 0;
    for (Index i = 0; i < test.rows(); ++i) {
      const ranked_labels best = predict_top(*model, test.features().select_rows({&i, 1}), 5, one_thread);
      hits += test.labels()(i, best.top(0)[0].label) ? 1 : 0;
    }
  });
  const auto rows = static_cast<double>(test.rows());
  return {.ours = seconds,
          .figures = {{"MB at the peak", peak},
                      {"µs a row", 1e6 * one_by_one / rows},
                      {"P@1", 100 * static_cast<double>(hits) / rows}}};
}

const std::vector<std::string> sets{"cooking", "goemotions", "reuters", "duee-zh", "yso-en"};
const bool registered =
    compare({.title = "train on text", .peer = "fastText", .target = 15, .least_target = 4}, sets,
            [](const std::string& set) { return set_named(set).train(); }) &&
    compare({.title = "top five of text", .peer = "fastText", .target = 1}, sets,
            [](const std::string& set) { return set_named(set).predict(); }) &&
    compare({.title = "train on Finnish", .peer = "fastText"}, {"yso-fi"},
            [](const std::string& set) { return set_named(set).train(); }) &&
    compare({.title = "label-tree at scale"}, {"2000 labels", "20000 labels", "200000 labels"}, measure_scale);

}  // namespace multilabel::benchmarks::text
