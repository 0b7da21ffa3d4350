#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/core/dataset.hpp>
#include <multilabel/detail/base/random.hpp>
#include <multilabel/validation/cross_validate.hpp>

namespace multilabel::testing {

/// `data` with one number in 200 a million times too large ("outliers"), one in 50 replaced by -999 ("codes"), or 100
/// more columns of "noise".
inline dataset spoiled(const dataset& data, std::string_view kind) {
  detail::random_stream random(1);
  const schema& features = data.features().schema();
  std::vector<column> columns(features.size() + (kind == "noise" ? 100 : 0));
  for (Index j = 0; j < std::ssize(columns); ++j) {
    columns[j] = j < features.size() ? features.at(j) : column{"noise " + std::to_string(j)};
  }
  Eigen::MatrixXd x = data.features().to_dense();
  x.conservativeResize(x.rows(), std::ssize(columns));
  for (Index j = 0; j < x.cols(); ++j) {
    for (Index i = 0; i < x.rows() && columns[j].categories.empty(); ++i) {
      if (j >= features.size()) x(i, j) = random.normal();
      if (kind == "outliers" && random.below(200) == 0) x(i, j) *= 1e6;
      if (kind == "codes" && random.below(50) == 0) x(i, j) = -999;
    }
  }
  return {{std::move(x), schema(std::move(columns))}, data.labels()};
}

/// The mean average precision on such data, or with every other training row there three times ("repeats").
template <multilabel_learner Learner>
double spoiled_precision(const Learner& learner, const dataset& clean, const folds& splits, std::string_view kind) {
  const dataset data = spoiled(clean, kind);
  double sum = 0;
  for (Index fold = 0; fold < splits.size(); ++fold) {
    std::vector<Index> rows;
    for (const Index i : splits.training_rows(fold))
      rows.insert(rows.end(), kind == "repeats" && i % 2 == 0 ? 3 : 1, i);
    sum += train_and_test(learner, data.select_rows(rows), data.select_rows(splits.test_rows(fold)))
               .mean()
               .average_precision();
  }
  return sum / static_cast<double>(splits.size());
}

}  // namespace multilabel::testing
