#pragma once

#include <algorithm>
#include <cstdint>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/core/dataset.hpp>
#include <multilabel/detail/base/random.hpp>
#include <multilabel/registry.hpp>

#include "support/expect.hpp"

/// What the tests of all registered methods share.
namespace multilabel::testing::cases {

inline std::vector<std::string> method_names() {
  std::vector<std::string> names;
  for (const method_info& method : all_methods()) names.emplace_back(method.name());
  return names;
}

/// All but `prior`, which reads no feature.
inline std::vector<std::string> learning_method_names() {
  std::vector<std::string> names = method_names();
  std::erase(names, "prior");
  return names;
}

inline std::string test_name(const ::testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
}

/// The method with fewer members, candidates and rules than by default, which keeps unoptimised tests short. It also
/// takes those of `smaller` whose keys it has.
inline any_learner small_learner(const std::string& name, method_settings smaller = {}) {
  smaller.insert({{"members", "4"}, {"search-positions", "3"}, {"rules", "20"}});
  if (name == "auto" || name == "forest") smaller.insert({{"rounds", "8"}, {"trees", "10"}});
  if (name == "boosted-trees") smaller.insert({"rounds", "32"});
  method_settings settings;
  for (const option_info& option : method_named(name).options()) {
    if (smaller.contains(option.key())) settings.emplace(option.key(), smaller.at(option.key()));
  }
  return make_learner(name, settings);
}

struct matrices {
  Eigen::MatrixXd x;
  Eigen::MatrixXi y;
};

/// Synthetic rows in which half of the cells are 0 and the others from 1 to 2. Label j is on where feature j is not 0,
/// apart from one cell in thirty.
inline matrices easy_rows(Index rows, Index features, Index labels, std::uint64_t seed = 1) {
  detail::random_stream random(seed);
  matrices made{Eigen::MatrixXd(rows, features), Eigen::MatrixXi(rows, labels)};
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < features; ++j) made.x(i, j) = random.below(2) == 0 ? 0 : 1 + random.uniform();
    for (Index j = 0; j < labels; ++j) made.y(i, j) = (made.x(i, j % features) > 0) == (random.below(30) > 0) ? 1 : 0;
  }
  return made;
}

/// Easy rows with names and missing cells. The last feature is nominal, and alone tells the last label.
inline dataset named_rows(Index rows, std::uint64_t seed = 1) {
  auto [x, y] = easy_rows(rows, 3, 3, seed);
  for (Index i = 0; i < rows; ++i) {
    x(i, 2) = y(i, 2) == 1 ? 1 : static_cast<double>(2 * (i % 2));
    if (i % 7 == 6) x(i, i % 3) = std::nan("");
  }
  return {{std::move(x), schema({{"width"}, {"height"}, {"colour", {"red", "green", "blue"}}})},
          {y, {"wide", "tall", "leafy"}}};
}

template <class Model>
std::string bytes_of(const Model& model) {
  std::ostringstream stream;
  save(model, stream);
  return stream.str();
}

inline any_model model_from(const std::string& bytes) {
  std::istringstream stream(bytes);
  return load_any(stream);
}

/// Equal label sets, and scores within `tolerance`.
inline ::testing::AssertionResult agree(const prediction& actual, const prediction& expected, double tolerance = 0) {
  if (auto scores = near(actual.scores, expected.scores, tolerance); !scores) return scores << " in the scores";
  return near(actual.labels.cast<double>(), expected.labels.cast<double>()) << " in the labels";
}

}  // namespace multilabel::testing::cases
