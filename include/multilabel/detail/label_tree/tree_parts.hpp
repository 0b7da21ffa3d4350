#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/detail/base/footprint.hpp>
#include <multilabel/detail/label_tree/calibration.hpp>
#include <multilabel/detail/label_tree/node_inputs.hpp>
#include <multilabel/detail/label_tree/node_tree.hpp>

namespace multilabel::detail {

/// What the training rows alone say of a label.
enum class label_state : std::uint8_t { varies, never, always };

/// Finds the candidates of rows in some trees, which must outlive it. One per thread.
template <class = void>
class tree_search {
 public:
  tree_search(std::span<const node_tree<>> trees, Index beam) : trees_(trees), beam_(beam) {}

  /// The `count` labels with the best mean score over the trees, where one that a tree does not reach scores 0.
  std::vector<scored_label>& best(std::span<const float_cell> row, Index count) {
    if (trees_.size() == 1) {
      trees_[0].search(row, beam_, count, room_, best_);
      return best_;
    }
    std::vector<scored_label> all;
    for (const node_tree<>& tree : trees_) {
      tree.search(row, beam_, tree.shape.widths.back(), room_, best_);
      all.insert(all.end(), best_.begin(), best_.end());
    }
    std::sort(all.begin(), all.end(), [](const scored_label& a, const scored_label& b) {
      return std::tie(a.label, a.score) < std::tie(b.label, b.score);
    });
    best_.clear();
    for (const auto& [label, score] : all) {
      if (best_.empty() || best_.back().label != label) best_.push_back({label, 0});
      best_.back().score = std::min(1.0, best_.back().score + score / static_cast<double>(trees_.size()));
    }
    keep_best(best_, count);
    return best_;
  }

 private:
  std::span<const node_tree<>> trees_;
  Index beam_;
  node_tree<>::scratch room_;
  std::vector<scored_label> best_;
};

/// How the scores of the trees become probabilities and label sets.
struct tree_decision {
  Index beam = 0;
  /// How many of a row's best labels are calibrated.
  Index candidates = 0;
  /// For each label, the weight of its training rows.
  std::vector<double> label_rows = {};
  std::vector<label_state> states = {};
  /// A weight for each of the `candidate_facts`.
  std::vector<double> calibration = {};
  double threshold = 0.5;

  [[nodiscard]] auto fields() const { return std::tie(beam, candidates, label_rows, states, calibration, threshold); }
};

/// All that a `label_tree_model` has learned.
struct label_tree_parts {
  node_inputs<> inputs;
  std::vector<node_tree<>> trees;
  tree_decision decision;
  /// The labels, if their names count as text, and else none.
  schema named_labels;
  /// The rows of those names. They are not saved.
  float_rows names;

  label_tree_parts(node_inputs<> of_rows, std::vector<node_tree<>> all, tree_decision rule, schema labels)
      : inputs(std::move(of_rows)),
        trees(std::move(all)),
        decision(std::move(rule)),
        named_labels(std::move(labels)),
        names(inputs.rows_of_names(named_labels, {})) {}

  /// For the model's constructor.
  void expect_fit(const signature& columns) const {
    const Index labels = columns.labels.size();
    inputs.expect_fit(columns.features);
    for (const node_tree<>& tree : trees) tree.expect_fit(inputs.columns(), labels);
    expect_consistent(!trees.empty() && decision.beam > 0 && decision.candidates > 0 && decision.candidates <= labels &&
                          std::ssize(decision.label_rows) == labels && std::ssize(decision.states) == labels &&
                          decision.calibration.size() == uncalibrated.size() &&
                          (names.rows() == 0 || names.rows() == labels),
                      "the calibration of a label tree");
  }

  [[nodiscard]] double heap_bytes() const {
    return footprint(inputs) + footprint(trees) + footprint(decision) + names.bytes();
  }

  [[nodiscard]] auto fields() const { return std::tie(inputs, trees, decision, named_labels); }
};

/// Gives the labels of rows their probabilities. One per thread; the parts and the rows must outlive it.
template <class = void>
class tree_ranker {
 public:
  tree_ranker(const label_tree_parts& parts, const node_inputs<>::bound& rows)
      : parts_(&parts), rows_(&rows), search_(parts.trees, parts.decision.beam) {
    std::copy(parts.decision.calibration.begin(), parts.decision.calibration.end(), weights_.begin());
  }

  /// At least the `count` best labels of row `i` that the search reaches, and all that are predicted, in order.
  std::span<const scored_label> rank(Index i, Index count, const context& run) {
    const tree_decision& rule = parts_->decision;
    const Index all = std::ssize(rule.states);
    rows_->read(i, buffer_, cells_, run);
    // Calibration reorders the labels, so the search widens until no label beyond it could be among the answer.
    for (Index wanted = std::clamp(count, rule.candidates, all);; wanted = std::min(all, 4 * wanted)) {
      std::vector<scored_label>& found = search_.best(cells_, wanted);
      const double bound = calibrate(found);
      keep_best(found, wanted);
      const bool has_best = count == 0 || found[std::min(count, std::ssize(found)) - 1].score >= bound;
      if (wanted == all || std::ssize(found) < wanted || (has_best && bound < rule.threshold)) return found;
    }
  }

 private:
  /// A label past the candidates gets half of their least probability, times its score over the last one's. Returns the
  /// most that any label past `found` would get.
  double calibrate(std::vector<scored_label>& found) {
    const tree_decision& rule = parts_->decision;
    const std::span<scored_label> candidates = std::span(found).first(std::min(rule.candidates, std::ssize(found)));
    gather_evidence(candidates, cells_, rule.label_rows, parts_->names, evidence_);
    const double last_candidate = std::max(candidates.back().score, 1e-300);
    const double last = found.back().score;
    double least = 1;
    for (std::size_t k = 0; k < found.size(); ++k) {
      auto& [label, score] = found[k];
      score = k < candidates.size() ? calibrated(weights_, evidence_[k]) : least / 2 * (score / last_candidate);
      if (k < candidates.size()) least = std::min(least, score);
      if (rule.states[label] != label_state::varies) score = rule.states[label] == label_state::always ? 1 : 0;
    }
    return least / 2 * (last / last_candidate);
  }

  const label_tree_parts* parts_;
  const node_inputs<>::bound* rows_;
  tree_search<> search_;
  candidate_facts weights_{};
  row_buffer buffer_;
  std::vector<float_cell> cells_;
  std::vector<candidate_facts> evidence_;
};

}  // namespace multilabel::detail
