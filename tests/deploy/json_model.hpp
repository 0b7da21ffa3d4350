#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include <multilabel/core/version.hpp>  // declares the namespace

/// A reader of exported JSON that follows docs/model-format.md, and uses nothing of the library.
namespace multilabel::testing::deploy {

struct json {
  double number = 0;
  std::string text = {};
  std::vector<std::string> keys = {};
  std::vector<json> items = {};

  /// Reads a value, and leaves `at` after it.
  explicit json(const char*& at) {
    const auto next = [&] {
      while (*at == ' ' || *at == '\n' || *at == ',' || *at == ':') ++at;
      return *at;
    };
    if (const char first = next(); first == '[' || first == '{') {
      for (++at; next() != ']' && next() != '}'; items.emplace_back(at)) {
        if (first == '{') keys.push_back(json(at).text);
      }
      ++at;
    } else if (first == '"') {
      read_text(at);
    } else {
      char* end = nullptr;
      number = std::strtod(at, &end);
      if (end == at) throw std::runtime_error("this is not JSON");
      at = end;
    }
  }

  void read_text(const char*& at) {
    for (++at; *at != '"'; ++at) {
      const bool is_escaped = *at == '\\';
      if (is_escaped) ++at;
      if (is_escaped && *at == 'u') {
        text += static_cast<char>(std::stoi(std::string(at + 1, 4), nullptr, 16));
        at += 4;
      } else {
        text += *at;
      }
    }
    ++at;
    number = std::strtod(text.c_str(), nullptr);  // "inf" and "-inf"
  }

  const json& operator[](const std::string& key) const {
    return items.at(std::find(keys.begin(), keys.end(), key) - keys.begin());
  }
  [[nodiscard]] double real(const std::string& key, int k) const { return (*this)[key].items.at(k).number; }
  [[nodiscard]] int whole(const std::string& key, int k) const { return static_cast<int>(real(key, k)); }
  [[nodiscard]] int size(const std::string& key) const { return static_cast<int>((*this)[key].items.size()); }

  /// The places that list k takes up.
  [[nodiscard]] std::vector<int> range(const std::string& starts, int k) const {
    std::vector<int> places(whole(starts, k + 1) - whole(starts, k));
    std::iota(places.begin(), places.end(), whole(starts, k));
    return places;
  }
};

namespace reading {

using numbers = std::vector<double>;

inline double sigmoid(double margin) { return 1 / (1 + std::exp(-margin)); }

inline double rank(const json& part, int j, double x) {
  const std::vector<int> points = part.range("starts", j);
  for (const int p : points) {
    if (x > part.real("from", p)) continue;
    if (p == points[0]) return part.real("to", p);
    const double share = (x - part.real("from", p - 1)) / (part.real("from", p) - part.real("from", p - 1));
    return part.real("to", p - 1) + share * (part.real("to", p) - part.real("to", p - 1));
  }
  return part.real("to", points.back());
}

/// What the members of `part` read.
inline numbers columns(const json& part, numbers x) {
  const std::string& kind = part["kind"].text;
  for (int j = 0; j < std::ssize(x); ++j) {
    if (kind == "rank") x[j] = rank(part, j, x[j]);
    if (kind != "scale") continue;
    x[j] = ((std::isnan(x[j]) ? part.real("fills", j) : x[j]) - part.real("shifts", j)) * part.real("scales", j);
  }
  if (kind != "select" && kind != "one-hot") return x;
  numbers made;
  for (int j = 0; j < part.size("sources"); ++j) {
    double& cell = made.emplace_back(x[part.whole("sources", j)]);
    if (kind == "select" || part.whole("categories", j) < 0) continue;
    if (!std::isnan(cell) || part.whole("keeps_missing", j) == 0) cell = cell == part.real("categories", j) ? 1 : 0;
  }
  return made;
}

inline numbers links(const json& part, const numbers& x) {
  const int count = part.size("intercepts");
  const std::vector<json>& weights = part["weights"].items;
  numbers p;
  for (int k = 0; k < count; ++k) {
    double margin = part.real("intercepts", k);
    for (int j = 0; j < std::ssize(x); ++j) margin += x[j] * weights[j * count + k].number;
    for (const int i : part.range("input_starts", k)) {
      const double read = p[part.whole("inputs", i)];
      margin += part.real("input_weights", i) * (part["feeds_decisions"].number == 1 ? std::round(read) : read);
    }
    p.push_back(sigmoid(margin));
  }
  numbers scores;
  for (int j = 0; j < part.size("outputs"); ++j) scores.push_back(p[part.whole("outputs", j)]);
  return scores;
}

inline std::vector<int> matching(const json& part, const numbers& x, int begin, int end) {
  std::vector<int> rules;
  for (int r = begin; r < end; ++r) {
    bool holds = true;
    for (const int c : part.range("condition_starts", r)) {
      const double a = x[part.whole("condition_features", c)];
      const double b = part.real("condition_values", c);
      const std::vector<bool> relations{a > b, a >= b, a < b, a <= b, a == b, a != b};
      holds = holds && !std::isnan(a) && relations[part.whole("condition_relations", c)];
    }
    if (holds) rules.push_back(r);
  }
  return rules;
}

inline numbers rules(const json& part, const numbers& x, int labels) {
  const bool is_list = part["kind"].text == "rule-list";
  numbers scores(labels);
  for (const int r : matching(part, x, 0, part.size("head_starts") - 1)) {
    for (const int h : part.range("head_starts", r))
      scores[part.whole("head_labels", h)] += part.real("head_weights", h);
    if (is_list) return scores;
  }
  for (double& score : scores) score = sigmoid(score);
  return scores;
}

inline void add_shares(const json& part, std::vector<int> list, double weight, numbers& scores) {
  if (list.size() > 1) list.pop_back();
  for (const int r : list) {
    const double per_row = weight / static_cast<double>(list.size()) / (part.real("covered", r) + 2);
    for (int j = 0; j < std::ssize(scores); ++j) scores[j] += per_row * 2 * part.real("priors", j);
    for (const int p : part.range("profile_starts", r)) {
      scores[part.whole("profile_labels", p)] += per_row * part.real("profile_counts", p);
    }
  }
}

inline numbers ml_cba(const json& part, const numbers& x, int labels) {
  const auto first = static_cast<int>(part["count_rules"].number);
  const std::vector<int> count_rules = matching(part, x, 0, first);
  const std::vector<int> label_rules = matching(part, x, first, part.size("heads"));
  numbers scores(labels);
  if (part["kind"].text == "ml-cba-profiles") {
    add_shares(part, label_rules, 2.0 / 3, scores);
    add_shares(part, count_rules, 1.0 / 3, scores);
    return scores;
  }
  const int count = part.whole("heads", count_rules[0]);
  int primary = part.whole("heads", label_rules[0]);
  for (const int k : part.range("order_starts", count)) {
    if (std::count(label_rules.begin(), label_rules.end(), part.whole("orders", k)) == 0) continue;
    primary = part.whole("heads", part.whole("orders", k));
    break;
  }
  scores[primary] = count > 0 ? 1 : 0.25;
  for (int g = 0; g < part.size("group_counts"); ++g) {
    if (part.whole("group_counts", g) != count || part.whole("group_primaries", g) != primary) continue;
    for (const int p : part.range("group_starts", g))
      scores[part.whole("group_labels", p)] = part.real("group_scores", p);
  }
  return scores;
}

inline int leaf(const json& part, const numbers& x, int tree) {
  int node = part.whole("roots", tree);
  while (part.whole("node_leaves", node) < 0) {
    const int input = part.whole("node_inputs", node);
    const double cell = x[part.whole("input_features", input / 2)];
    const double category = part.real("input_categories", input / 2);
    const double value = category < 0 ? cell : static_cast<double>(cell == category);
    const bool is_above = std::isnan(cell) ? input % 2 == 1 : value > part.real("node_thresholds", node);
    node = part.whole("node_next", node) + (is_above ? 1 : 0);
  }
  return part.whole("node_leaves", node);
}

inline numbers boosted(const json& part, const numbers& x, int labels) {
  numbers scores(labels);
  for (int t = 0; t < part.size("roots"); ++t) {
    const int found = leaf(part, x, t);
    for (int j = 0; j < labels; ++j) scores[j] += part.real("steps", found * labels + j);
  }
  for (int j = 0; j < labels; ++j) scores[j] = sigmoid(scores[j] + part.real("start", j));
  return scores;
}

inline numbers forest(const json& part, const numbers& x, int labels) {
  const double smoothing = part["smoothing"].number;
  numbers sums(labels + labels);
  for (int t = 0; t < part.size("roots"); ++t) {
    double share = 1;
    for (int k = leaf(part, x, t); k >= 0 && share >= part["least_share"].number; k = part.whole("region_parents", k)) {
      share /= part.real("region_weights", k) + smoothing;
      for (int e = part.whole("region_begins", k); e < part.whole("region_ends", k); ++e) {
        const int entry = part.whole("entry_starts", t) + e;
        for (const int c : part.range("set_starts", part.whole("entry_sets", entry))) {
          sums[part.whole("set_columns", c)] += share * part.real("entry_weights", entry);
        }
      }
      share *= smoothing;
    }
    for (int j = 0; j < labels; ++j) sums[j] += share * part.real("priors", j);
  }
  numbers scores(labels);
  for (int j = 0; j < labels; ++j) scores[j] = std::clamp(sums[j] / (part.size("roots") - sums[labels + j]), 0.0, 1.0);
  return scores;
}

/// The members of a vote by shares must predict a label from 0.5.
inline numbers scores_of(const json& part, const numbers& x, int labels) {
  const std::string& kind = part["kind"].text;
  if (kind == "links") return links(part, x);
  if (kind.starts_with("rule-")) return rules(part, x, labels);
  if (kind.starts_with("ml-cba-")) return ml_cba(part, x, labels);
  if (kind == "boosted-trees") return boosted(part, x, labels);
  if (kind == "forest") return forest(part, x, labels);
  const bool counts = kind == "vote" && part["scores_by_share"].number == 1;
  numbers mean(labels);
  for (int m = 0; m < part.size("members"); ++m) {
    const numbers own = scores_of(part["members"].items[m], columns(part, x), labels);
    const double weight = kind == "blend" ? part.real("weights", m) : 1.0 / part.size("members");
    for (int j = 0; j < labels; ++j) mean[j] += weight * (counts ? std::round(own[j]) : own[j]);
  }
  return mean;
}

}  // namespace reading
}  // namespace multilabel::testing::deploy
