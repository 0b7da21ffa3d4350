#pragma once

#include <array>
#include <chrono>
#include <cmath>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <multilabel/core/feature_view.hpp>
#include <multilabel/detail/read/dates.hpp>

namespace multilabel::detail {

/// A parser gives a date as one number, its days since 1970. This row map makes three features of it: a trend, which is
/// the year with its fraction, the month and the weekday.
template <class = void>
class date_features {
 public:
  /// The features of the date `name`.
  static std::array<column, 3> columns_of(const std::string& name) {
    return {
        column{name + " (trend)"}, column{name + " (month)", {month_names.begin(), month_names.end()}},
        column{name + " (weekday)", {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"}}};
  }

  /// The columns that a file must have for `features`, and which of them are dates: those of `candidates` whose
  /// features are there.
  static std::pair<schema, std::vector<std::string>> in_file(const schema& features,
                                                             std::span<const std::string> candidates) {
    std::vector<column> columns;
    std::vector<std::string> dates;
    for (Index j = 0; !candidates.empty() && j < features.size(); ++j) {
      columns.push_back(features.at(j));
      for (const std::string& name : candidates) {
        if (j + 2 >= features.size() || features.name(j) != name + " (trend)") continue;
        if (columns_of(name) != std::array{features.at(j), features.at(j + 1), features.at(j + 2)}) continue;
        columns.back() = {dates.emplace_back(name)};
        j += 2;
        break;
      }
    }
    return {dates.empty() ? features : schema(std::move(columns)), std::move(dates)};
  }

  /// `x`, with the features of each column that `dates` names in its place.
  static feature_data expanded(feature_data x, std::span<const std::string> dates) {
    if (dates.empty()) return x;
    auto map = std::make_shared<date_features>();
    std::vector<column> columns;
    for (Index j = 0; j < x.schema.size(); ++j) {
      map->firsts_.push_back(static_cast<int>(columns.size()));
      if (has_name(dates, x.schema.name(j))) {
        for (column& each : columns_of(x.schema.name(j))) columns.push_back(std::move(each));
      } else {
        columns.push_back(x.schema.at(j));
      }
    }
    map->firsts_.push_back(static_cast<int>(columns.size()));
    return mapped<date_features>(std::move(x), std::move(map), schema(std::move(columns)));
  }

  feature_row apply(const feature_row& row, row_buffer& buffer) const {
    double* const values = buffer.values(firsts_.back());
    int* const columns = row.is_dense() ? nullptr : buffer.columns(firsts_.back());
    Index count = 0;
    row.for_each([&](Index j, double value) {
      const int width = firsts_[j + 1] - firsts_[j];
      const std::array<double, 3> parts =
          width == 1 || std::isnan(value) ? std::array{value, value, value} : parts_of(value);
      for (int k = 0; k < width; ++k) {
        if (columns != nullptr) columns[count] = firsts_[j] + k;
        values[count++] = parts[k];
      }
    });
    return {{values, values + count}, columns};
  }

 private:
  static std::array<double, 3> parts_of(double days) {
    constexpr double days_of_year = 365.2425;
    const std::chrono::sys_days day{std::chrono::days(static_cast<int>(std::floor(days)))};
    return {1970 + days / days_of_year, static_cast<double>(unsigned{std::chrono::year_month_day(day).month()} - 1),
            static_cast<double>(std::chrono::weekday(day).iso_encoding() - 1)};
  }

  std::vector<int> firsts_;  // for each column, its first feature
};

}  // namespace multilabel::detail
