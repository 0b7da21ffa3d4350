#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/detail/base/name_index.hpp>
#include <multilabel/detail/views/category_index.hpp>
#include <multilabel/detail/views/conform.hpp>

namespace multilabel::detail {

class schema_match {
 public:
  [[gnu::cold]] schema_match(const schema& given, const schema& wanted)
      : target_(given.size(), unused), codes_(given.size()) {
    const name_index names(given.names());
    std::vector<std::string> absent;
    for (Index j = 0; j < wanted.size(); ++j) {
      const int found = names.find(wanted.name(j));
      if (found == name_index::absent) {
        absent.push_back(concat("'", wanted.name(j), "'"));
        continue;
      }
      if (given.is_text(found) != wanted.is_text(j)) {
        fail<invalid_input>("features: column '", wanted.name(j), "' holds text ",
                            wanted.is_text(j) ? "in the model but not here" : "here but not in the model",
                            "; read the file with the model's schema");
      }
      source_.push_back(found);
      target_[found] = static_cast<int>(j);
      codes_[found] = recode(wanted.name(j), given.categories(found), wanted.categories(j));
    }
    if (!absent.empty()) {
      const std::size_t shown = std::min<std::size_t>(absent.size(), 10);
      fail<invalid_input>("features: ", absent.size(), " of the model's columns ", absent.size() == 1 ? "is" : "are",
                          " missing: ", join(std::span(absent).first(shown)), shown < absent.size() ? ", ..." : "");
    }
  }

  feature_row apply(const feature_row& row, row_buffer& buffer) const {
    if (row.is_dense()) {
      double* const values = buffer.values(std::ssize(source_));
      for (std::size_t j = 0; j < source_.size(); ++j) values[j] = translate(source_[j], row.values[source_[j]]);
      return {{values, source_.size()}};
    }
    double* const values = buffer.values(row.size());
    int* const columns = buffer.columns(row.size());
    int* end = columns;
    row.for_each([&](Index j, double /*value*/) {
      if (target_[j] != unused) *end++ = target_[j];
    });
    std::sort(columns, end);
    row.for_each([&](Index j, double value) {
      if (target_[j] != unused) values[std::lower_bound(columns, end, target_[j]) - columns] = translate(j, value);
    });
    return {{values, values + (end - columns)}, columns};
  }

  /// Warns once for each column in which a row of `x` has a category that the model does not know.
  void report_unseen(const feature_view& x, const context& run) const {
    std::vector<Index> suspects;
    for (const Index j : source_) {
      if (std::any_of(codes_[j].begin(), codes_[j].end(), [](double code) { return std::isnan(code); })) {
        suspects.push_back(j);
      }
    }
    std::vector<std::vector<Index>> cells(suspects.size());  // of each category
    for (std::size_t k = 0; k < suspects.size(); ++k) cells[k].resize(codes_[suspects[k]].size());
    row_reader reader(x);
    for (Index i = 0; i < x.rows() && !suspects.empty(); ++i) {
      const std::span<const double> row = reader.dense(i);
      for (std::size_t k = 0; k < suspects.size(); ++k) {
        const double value = row[suspects[k]];
        if (!std::isnan(value) && std::isnan(translate(suspects[k], value)))
          ++cells[k][static_cast<std::size_t>(value)];
      }
    }
    for (std::size_t k = 0; k < suspects.size(); ++k) {
      const auto is_used = [](Index count) { return count > 0; };
      const Index unseen = std::count_if(cells[k].begin(), cells[k].end(), is_used);
      if (unseen == 0) continue;
      const Index first = std::find_if(cells[k].begin(), cells[k].end(), is_used) - cells[k].begin();
      const std::string name = x.schema().name(suspects[k]);
      warn_about(run, "unseen in " + name, "column '", name, "' has ",
                 unseen_count(unseen, std::accumulate(cells[k].begin(), cells[k].end(), Index{0})),
                 ", that the model has not seen, such as '", x.schema().categories(suspects[k])[first],
                 "'; they count as missing");
    }
  }

 private:
  static constexpr int unused = -1;

  [[gnu::cold]] static std::vector<double> recode(const std::string& name, std::span<const std::string> given,
                                                  std::span<const std::string> wanted) {
    if (given.empty() != wanted.empty()) {
      fail<invalid_input>("features: column '", name, "' is ", given.empty() ? "numeric" : "nominal", " here but ",
                          wanted.empty() ? "numeric" : "nominal",
                          " in the model; read the file with the model's schema");
    }
    const category_index categories(wanted);
    std::vector<double> codes;
    for (const std::string& category : given) {
      const int found = categories.find(category);
      codes.push_back(found == name_index::absent ? std::numeric_limits<double>::quiet_NaN()
                                                  : static_cast<double>(found));
    }
    return codes;
  }

  [[nodiscard]] double translate(Index j, double value) const {
    return codes_[j].empty() || std::isnan(value) ? value : codes_[j][static_cast<std::size_t>(value)];
  }

  std::vector<Index> source_;               // per wanted column
  std::vector<int> target_;                 // per given column
  std::vector<std::vector<double>> codes_;  // per given column and category; NaN for an unseen one
};

MULTILABEL_ENGINE feature_view conform(const feature_view& x, const schema& wanted, const context& run) {
  if (x.schema() == wanted) return x;
  feature_data data = data_of(x);
  if (x.schema().has_names() && wanted.has_names()) {
    auto match = std::make_shared<const schema_match>(x.schema(), wanted);
    match->report_unseen(x, run);
    data.may_have_missing = true;
    return access::make<feature_view>(mapped(std::move(data), std::move(match), wanted));
  }
  refuse_text(x.schema());
  if (wanted.has_text())
    fail<invalid_input>("features: the model reads text, which a matrix cannot hold; see with_text");
  if (x.cols() != wanted.size()) {
    fail<invalid_input>("features: there are ", x.cols(), " columns but the model was trained on ", wanted.size());
  }
  if (has_nominal(wanted)) check_cells(data, wanted, true);
  data.schema = wanted;
  return access::make<feature_view>(std::move(data));
}

}  // namespace multilabel::detail
