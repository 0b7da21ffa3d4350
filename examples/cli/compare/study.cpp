#include "study.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <exception>
#include <new>
#include <set>
#include <utility>

#include <multilabel/core/memory.hpp>
#include <multilabel/core/version.hpp>
#include <multilabel/coupling/covariance_coupling.hpp>
#include <multilabel/detail/base/random.hpp>
#include <multilabel/validation/cross_validate.hpp>

#include "../inputs.hpp"
#include "../layout.hpp"
#include "../order.hpp"
#include "../text.hpp"
#include "sheet.hpp"

namespace multilabel::cli::comparison {
namespace {

/// Tells apart sequences of numbers that differ by accident.
class fingerprint {
 public:
  void add(std::integral auto value) { state_ = detail::derive_seed(state_, static_cast<Index>(value)); }

  /// Starts with a letter, so that a spreadsheet does not round it.
  [[nodiscard]] std::string text() const { return concat('h', state_); }

 private:
  std::uint64_t state_ = 0;
};

/// Of what a learner sees, so names and the format of the file do not count.
std::string data_id(const dataset& data) {
  fingerprint print;
  const feature_view& x = data.features();
  const label_view& y = data.labels();
  print.add(y.cols());
  for (Index j = 0; j < x.cols(); ++j) print.add(x.schema().categories(j).size());
  Index row = 0;
  const auto end_rows_before = [&](Index next) {
    for (; row < next; ++row) {
      print.add(-1);
      for (const int j : y.relevant(row)) print.add(j);
      for (const int j : y.unknown(row)) print.add(-2 - j);
      print.add(-1);
    }
  };
  x.for_each_nonzero([&](Index i, Index j, double value) {
    end_rows_before(i);
    print.add(j);
    print.add(std::isnan(value) ? 0 : std::bit_cast<std::int64_t>(value));
  });
  end_rows_before(data.rows());
  for (Index j = 0; x.schema().has_text() && j < x.cols(); ++j) {
    for (Index i = 0; x.schema().is_text(j) && i < x.rows(); ++i) {
      for (const char byte : x.text(i, j)) print.add(static_cast<unsigned char>(byte));
      print.add(-1);
    }
  }
  for (const double weight : y.weights()) print.add(std::bit_cast<std::int64_t>(weight));
  for (const Index group : y.groups()) print.add(group);
  for (const double time : y.times()) print.add(~std::bit_cast<std::int64_t>(time));
  return print.text();
}

std::string folds_id(const folds& splits) {
  fingerprint print;
  for (Index k = 0; k < splits.size(); ++k) {
    for (const Index i : splits.test_rows(k)) print.add(i);
    print.add(-1);
  }
  return print.text();
}

label_profile profile(const study_data& set) {
  constexpr std::size_t most_labels = 200;
  const label_view& y = set.data.labels();
  std::vector<Index> order = descending_order(y.counts());
  order.resize(std::min(order.size(), most_labels));
  const label_view frequent = y.select_labels(order);

  std::set<std::vector<int>> label_sets;
  for (Index i = 0; i < y.rows(); ++i) label_sets.emplace(y.relevant(i).begin(), y.relevant(i).end());
  label_profile labels{.dataset = set.name,
                       .rows = static_cast<std::size_t>(y.rows()),
                       .features = static_cast<std::size_t>(set.data.features().cols()),
                       .all_labels = static_cast<std::size_t>(y.cols()),
                       .labels_per_row = y.cardinality(),
                       .label_sets = label_sets.size(),
                       .folds = static_cast<std::size_t>(set.splits.size()),
                       .names = frequent.schema().names()};
  for (const Index count : frequent.counts()) {
    labels.frequencies.push_back(static_cast<double>(count) / static_cast<double>(y.rows()));
  }
  const Eigen::MatrixXd covariance = label_covariance(frequent);
  for (Index j = 0; j < covariance.cols(); ++j) {
    labels.covariances.emplace_back(&covariance(0, j), &covariance(0, j) + covariance.rows());
  }
  return labels;
}

/// `absent-labels` is named only if it leaves labels out, so that equal conventions have one text in every release.
std::string conventions_text(measure_options conventions) {
  const bool scores = conventions.scores_absent_labels();
  conventions.absent_labels = absent_label_rule::leave_out;
  std::vector<option_info> options = describe_options(conventions);
  std::erase_if(options, [&](const option_info& option) { return scores && option.key() == "absent-labels"; });
  return spelled_out(options);
}

}  // namespace

context beside_results(const study_data& set, std::size_t methods, const context& run) {
  constexpr std::size_t bytes_per_result = 2000;  // some thirty fields as text
  const std::size_t bytes = static_cast<std::size_t>(set.splits.size()) * methods * bytes_per_result;
  const context held = beside(set.splits, beside(set.data, run));
  if (bytes > memory_left(held)) {
    fail<budget_exceeded>(set.name, ": the table of results needs about ", rounded(static_cast<double>(bytes) / 1e6),
                          " MB, more than the data leave of the memory budget; use fewer repeats, or raise the budget");
  }
  return with_memory_held(held, bytes, "the table of results");
}

std::string spelled_out(const std::vector<option_info>& options, const method_settings& settings) {
  std::vector<std::string> assignments;
  for (const option_info& option : options) {
    const auto given = settings.find(option.key());
    assignments.push_back(option.key() + '=' + (given == settings.end() ? option.default_value() : given->second));
  }
  return join(assignments, " ");
}

study_plan::study_plan(std::vector<study_data> datasets, std::vector<study_method> methods,
                       const measure_options& conventions, results_columns columns)
    : datasets_(std::move(datasets)), methods_(std::move(methods)), conventions_(conventions), columns_(columns) {
  if (columns == results_columns::first_release && conventions.absent_labels == absent_label_rule::automatic) {
    conventions_.absent_labels = absent_label_rule::score;
  }
  for (std::size_t i = 0; i < datasets_.size(); ++i) {
    data_ids_.push_back(data_id(datasets_[i].data));
    folds_ids_.push_back(folds_id(datasets_[i].splits));
    for (std::size_t j = 0; j < methods_.size(); ++j) {
      for (Index k = 0; k < datasets_[i].splits.size(); ++k) cells_.push_back({i, j, k});
    }
  }
}

context study_plan::held_in(const context& run) const {
  context left = run;
  for (const study_data& set : datasets_) left = beside_results(set, methods_.size(), left);
  return left;
}

std::vector<std::string> study_plan::identity(Index cell) const {
  const auto [i, j, fold] = cells_.at(cell);
  return {datasets_[i].name,   methods_[j].name, concat(fold),         concat(datasets_[i].splits.size()),
          data_ids_[i],        folds_ids_[i],    methods_[j].settings, conventions_text(conventions_),
          std::string(version)};
}

std::vector<std::string> study_plan::outcome(Index cell, attempt which, const context& run) const {
  const auto [i, j, fold] = cells_.at(cell);
  const study_data& set = datasets_[i];
  std::string first_warning;
  context quiet = run;
  quiet.on_progress = nullptr;
  quiet.on_warning = [&](const warning& event) {
    if (first_warning.empty()) first_warning = event.message();
  };
  fold_result result;
  std::string failure;
  try {
    const folds split = set.splits.only(fold);
    result = cross_validate(methods_[j].learner, set.data, split, quiet, conventions_).folds()[0];
  } catch (const cancelled&) {
    throw;
  } catch (const budget_exceeded& refusal) {
    if (which == attempt::among_others) throw;
    failure = refusal.what();
  } catch (const std::bad_alloc&) {
    if (which == attempt::among_others) throw;
    failure = "out of memory";
  } catch (const std::exception& thrown) {
    failure = thrown.what();
  }
  std::vector<std::string> fields;
  fields.reserve(all_measures.size());
  for (const measure each : all_measures) {
    fields.push_back(std::isnan(result.values()[each]) ? "" : concat(result.values()[each]));
  }
  for (const double seconds : {result.fit_seconds(), result.predict_seconds()}) {
    fields.push_back(failure.empty() ? rounded(seconds) : "");
  }
  fields.insert(fields.end(), {as_field(failure), as_field(first_warning)});
  fields.push_back(failure.empty() ? concat(result.values().labels_left_out()) : "");
  fields.push_back(concat(set.splits.training_rows(fold).size()));
  fields.push_back(concat(set.splits.test_rows(fold).size()));
  fields.resize(header().size() - identity(cell).size());  // an older file lacks the last columns
  return fields;
}

std::vector<label_profile> study_plan::profiles() const {
  std::vector<label_profile> all(datasets_.size());
  std::transform(datasets_.begin(), datasets_.end(), all.begin(), profile);
  return all;
}

}  // namespace multilabel::cli::comparison
