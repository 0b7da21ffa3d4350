#include "inputs.hpp"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <optional>
#include <string_view>
#include <utility>

#include <multilabel/compose/thresholds.hpp>
#include <multilabel/core/memory.hpp>
#include <multilabel/io/read_dataset.hpp>
#include <multilabel/registry.hpp>
#include <multilabel/validation/read_folds.hpp>

#include "text.hpp"
#include "unpack.hpp"

namespace multilabel::cli {
namespace {

/// What `read` makes of the path, or of standard input.
template <class Read>
auto from_path(const std::string& path, const Read& read) {
  return path == "-" ? read(std::cin) : read(path);
}

std::string capitalised(std::string sentence) {
  if (sentence[0] >= 'a' && sentence[0] <= 'z') sentence[0] = static_cast<char>(sentence[0] - 'a' + 'A');
  return sentence;
}

/// A flag `--KEY` for each of `options`, which stores into `target`.
std::vector<argument> option_arguments(const std::vector<option_info>& options, method_settings& target,
                                       const std::string& group) {
  std::vector<argument> arguments;
  for (const option_info& option : options) {
    const bool is_flag = option.default_value() == "no" && option.valid_values() == "one of no, yes";
    const std::string values = concat(": ", option.valid_values(), " (default: ", option.default_value(), ")");
    arguments.push_back({.name = "--" + option.key(),
                         .value = "VALUE",
                         .help = capitalised(option.help()) + (is_flag ? "" : values),
                         .store = [&target, is_flag, key = option.key()](
                                      const std::string& given) { target[key] = is_flag ? "yes" : given; },
                         .count = is_flag ? arity::flag : arity::one,
                         .group = group});
  }
  return arguments;
}

/// Not every measure that `evaluate` shows can decide a search.
measure search_measure(const std::string& name) {
  std::vector<std::string> names;
  for (const measure which : all_measures) {
    if (names.emplace_back(measure_name(which)) == name) return which;
  }
  fail<invalid_option>("--search-measures cannot take ", shown(name), "; use some of ", join(names));
}

/// A list of the words in cells, in which an empty value stands for the blank cell.
argument words(std::string name, std::vector<std::string>& target, std::string help) {
  argument made = list(std::move(name), "A,B", target, std::move(help));
  made.store = [store = made.store](const std::string& given) { store(given.empty() ? "\"\"" : given); };
  return made;
}

}  // namespace

std::vector<argument> data_flags::arguments() {
  std::vector<argument> all{
      text("--labels", "LABELS", labels_, "The label columns: a Mulan XML file, a count (6 first, -6 last) or a,b,c"),
      text("--label-list", "COLUMN", named_.label_list, "The one column that lists each row's labels"),
      text("--label-separator", "S", named_.label_separator, "The one character between listed labels, or space"),
      text("--label-file", "F", named_.label_file,
           "Another table with the labels, matched by --id or else by position"),
      words("--yes", named_.yes, "The words for a label that applies; without --no, any other cell means no"),
      words("--no", named_.no, "The words for a label that does not; without --yes, any other cell means yes"),
      text("--id", "COLUMN", named_.id, "The column that names each row; it is copied to the predictions"),
      text("--group", "COLUMN", named_.group, "Folds keep the rows of one value of this column together"),
      text("--time", "COLUMN", named_.time,
           "The column of dates or times; each fold trains on earlier rows and tests on later ones"),
      text("--weight", "COLUMN", named_.weight, "The column that says how many times each row counts"),
      list("--date", "A,B", named_.date, "Columns of dates, each to become a trend, a month and a weekday"),
      list("--text", "A,B", named_.text, "Columns of free text"),
      list("--ignore", "A,B", named_.ignore, "Columns to leave out"),
      list("--nominal", "A,B", named_.nominal, "Columns whose cells are categories, whatever they look like"),
      words("--missing", named_.missing, "Further words for a missing cell")};
  for (argument& each : all) each.group = reading_group;
  const std::vector<option_info> others = describe_options(read_options{});
  for (argument& each : option_arguments(others, settings_, reading_group)) all.push_back(std::move(each));
  return all;
}

argument data_flags::keep_argument() {
  argument made = list("--keep", "A,B", named_.keep, "Columns of FILE to copy to the output, after the id");
  made.group = reading_group;
  return made;
}

read_options data_flags::options() const {
  read_options result = with_settings(named_, settings_);
  if (!labels_.empty()) result.labels = labels_;
  result.unpack = unpacked;
  return result;
}

std::vector<std::string> data_flags::inputs(const std::vector<std::string>& paths,
                                            std::vector<std::string> others) const {
  if (lower_case(labels_).ends_with(".xml")) others.push_back(labels_);
  if (!named_.label_file.empty()) others.push_back(named_.label_file);
  const std::vector<std::string> not_arff{".csv", ".tsv", ".tab", ".svm", ".libsvm", ".svmlight"};
  for (const std::string& path : paths) {
    others.push_back(path);
    const std::string extension = lower_case(std::filesystem::path(path).extension().string());
    if (path != "-" && !has_name(not_arff, extension)) {
      others.push_back(std::filesystem::path(path).replace_extension(".xml").string());
      const std::filesystem::path inner = std::filesystem::path(path).replace_extension();  // of a compressed file
      if (lower_case(inner.extension().string()) == ".arff")
        others.push_back(std::filesystem::path(inner).replace_extension(".xml").string());
    }
  }
  return others;
}

dataset data_flags::read(const std::string& path, const context& run) const {
  return from_path(path, [&](auto& source) { return read_dataset(source, options(), run); });
}

dataset data_flags::read_truth(const std::string& path, const context& run) const {
  read_options how = options();
  how.may_lack_features = true;
  return from_path(path, [&](auto& source) { return read_dataset(source, how, run); });
}

dataset data_flags::read_test(const std::string& path, const dataset& training, const context& run) const {
  if (!named_.label_file.empty() && named_.id.empty()) {
    fail<invalid_option>("--label-file can serve two files only if --id tells which row is whose");
  }
  return from_path(path, [&](auto& source) {
    return read_test_set(source, training.features().schema(), training.label_schema(), options(), run);
  });
}

dataset data_flags::read_test(const std::string& path, const described_model& saved, const context& run) const {
  read_options how = options();
  if (saved.origin && how.labels.empty() && how.label_list.empty()) how.label_list = saved.origin->label_list;
  return from_path(path, [&](auto& source) {
    return read_test_set(source, saved.model.feature_schema(), saved.model.label_schema(), how, run);
  });
}

label_view data_flags::read_labels(const std::string& path, const dataset& other, const context& run) const {
  context quiet = run;
  quiet.on_warning = nullptr;  // they would be of labels and columns that the other rows lack
  const schema no_features(std::vector<column>{});
  return from_path(path, [&](auto& source) {
    return read_test_set(source, other.features().schema().has_names() ? no_features : other.features().schema(),
                         other.label_schema(), options(), quiet)
        .labels();
  });
}

void data_flags::read_batches(const std::string& path, const schema& features, const context& run,
                              const std::function<bool(const feature_view&, const batch_reader&)>& take) const {
  batch_reader reader = from_path(path, [&](auto& source) { return batch_reader(source, features, options(), run); });
  while (const std::optional<feature_view> batch = reader.next()) {
    if (!take(*batch, reader)) return;
  }
}

std::vector<argument> convention_flags::arguments() {
  return option_arguments(describe_options(measure_options{}), settings_, conventions_group);
}

measure_options convention_flags::options() const {
  measure_options result = with_settings(measure_options{}, settings_);
  if (settings_.contains("empty-match") && result.absent_labels == absent_label_rule::automatic) {
    result.absent_labels = absent_label_rule::score;
  }
  return result;
}

std::vector<argument> method_flags::arguments() {
  return {
      text("--method", "M", name_, "The method; 'multilabel methods' lists them (default: auto)"),
      texts("--set", "KEY=VALUE", assignments_, "An option of the method, repeatable; see 'multilabel methods M'"),
      texts("--search", "KEY=A,B", searches_,
            "Values of an option, of which cross-validation picks the best; repeatable"),
      list("--search-measures", "A,B", search_measures_,
           "The measures that decide the search (default: "
           "hamming_loss,ranking_loss,one_error,coverage,average_precision)"),
      whole_number("--search-folds", search_folds_, 2, "The folds of the search's own cross-validation (default: 3)")};
}

bool method_flags::are_given() const {
  return !name_.empty() || !assignments_.empty() || !searches_.empty() || !search_measures_.empty() || search_folds_;
}

method_settings method_flags::settings() const { return parse_settings(assignments_); }

std::map<std::string, std::vector<std::string>> method_flags::searched() const {
  std::map<std::string, std::vector<std::string>> values;
  for (const std::string& given : searches_) {
    std::string_view rest = given;
    const std::string key(trimmed(take_until(rest, '=')));
    if (trimmed(rest).empty()) fail<invalid_option>("--search is ", shown(given), "; it must have the form KEY=A,B");
    if (settings().contains(key)) fail<invalid_option>(shown(key), " stands in both --set and --search");
    for (std::string& value : split_names(rest)) values[key].push_back(std::move(value));
  }
  return values;
}

std::vector<method_settings> method_flags::candidates() const {
  constexpr std::size_t most = 10'000;
  std::vector<method_settings> all{settings()};
  for (const auto& [key, values] : searched()) {
    if (all.size() * values.size() > most) fail<invalid_option>("--search has more than ", most, " combinations");
    std::vector<method_settings> wider;
    for (const method_settings& others : all) {
      for (const std::string& value : values) wider.emplace_back(others)[key] = value;
    }
    all = std::move(wider);
  }
  return all;
}

any_learner method_flags::learner(std::uint64_t seed) const {
  if (searches_.empty()) {
    if (search_folds_ || !search_measures_.empty()) fail<invalid_option>("there is nothing to search; add --search");
    return make_learner(name(), settings()).with_seed(seed);
  }
  std::vector<any_learner> learners;
  for (const method_settings& each : candidates()) learners.push_back(make_learner(name(), each));
  option_search_options options;
  options.folds = search_folds_.value_or(options.folds);
  for (const std::string& each : search_measures_) options.measures.push_back(search_measure(each));
  return option_search(std::move(learners), options).with_seed(seed);
}

method_settings method_flags::settings_of(const any_model& model) const {
  const auto* const search = model.get_if<option_search_model<any_model>>();
  return searches_.empty() || search == nullptr ? settings() : candidates()[search->chosen()];
}

std::vector<argument> threshold_flags::arguments() {
  return {real_number("--threshold", threshold_, "The least score of a predicted label, in place of the model's rule"),
          text("--thresholds", "F", file_,
               "A threshold for each of some labels: a CSV file with the header label,threshold")};
}

any_model threshold_flags::applied_to(const any_model& model, const context& run) const {
  if (threshold_ && !file_.empty()) fail<invalid_option>("give only one of --threshold and --thresholds");
  if (threshold_) return thresholded_model(model, *threshold_);
  if (file_.empty()) return model;
  return thresholded_model(
      model, from_path(file_, [&](auto& source) { return read_thresholds(source, model.label_schema(), run); }));
}

std::optional<Index> chosen_label(const std::string& name, const schema& labels) {
  if (name.empty()) return std::nullopt;
  const std::vector<std::string> names = labels.names();
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) fail<invalid_option>("--label is ", shown(name), "; use one of ", shown_list(names, 20));
  return found - names.begin();
}

method_settings parse_settings(const std::vector<std::string>& assignments) {
  method_settings settings;
  for (std::string_view rest : assignments) {
    if (rest.find('=') == std::string_view::npos) {
      fail<invalid_option>("--set is ", shown(rest), "; it must have the form KEY=VALUE");
    }
    const std::string key(trimmed(take_until(rest, '=')));
    settings[key] = trimmed(rest);
  }
  return settings;
}

folds read_fold_file(const std::string& path, const dataset& data, const context& run) {
  return from_path(path, [&](auto& source) { return read_folds(source, data, run); });
}

any_model read_model(const std::string& path, const context& run) {
  return from_path(path, [&](auto& source) { return load_any(source, run); });
}

described_model read_described(const std::string& path, const context& run) {
  return from_path(path, [&](auto& source) { return load_described(source, run); });
}

bool holds_model(const std::string& path) {
  constexpr int first_byte = 0x89;  // with which no text of UTF-8 or UTF-16 starts, and no compressed file
  return path == "-" ? std::cin.peek() == first_byte : is_model_file(path);
}

context beside(const dataset& data, const context& run) { return with_memory_held(run, memory_of(data), "the data"); }

context beside(const folds& splits, const context& run) {
  return with_memory_held(run, memory_of(splits), "the folds");
}

void check_one_standard_input(const std::vector<std::string>& paths) {
  if (std::count(paths.begin(), paths.end(), "-") > 1) {
    fail<invalid_option>("only one of the inputs can be '-', the standard input");
  }
}

}  // namespace multilabel::cli
