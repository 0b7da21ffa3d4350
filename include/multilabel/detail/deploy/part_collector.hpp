#pragma once

#include <optional>
#include <utility>
#include <vector>

#include <multilabel/compose/decision.hpp>
#include <multilabel/compose/voting.hpp>
#include <multilabel/detail/deploy/exported_columns.hpp>
#include <multilabel/detail/deploy/exported_rules.hpp>
#include <multilabel/detail/deploy/exported_trees.hpp>
#include <multilabel/detail/deploy/row_model.hpp>
#include <multilabel/detail/links/link_wiring.hpp>
#include <multilabel/learners/link_network.hpp>
#include <multilabel/transform/covariance_selector.hpp>

namespace multilabel::detail {

/// Makes the parts that a model shows into an `exported_part`.
class part_collector final : model_parts {
 public:
  /// Throws `invalid_input` if the model, or one inside it, cannot be exported.
  static exported_part collect(const model_ref& model, const signature& columns) {
    if (columns.features.has_text()) refuse("a model that reads text");
    return collect(model, {columns.features, columns.labels.size(), true, {}});
  }

 private:
  /// What a model is given, and is to give.
  struct place {
    schema features;
    Index labels;
    bool may_have_missing;
    /// The tag of the nearest model that has one.
    std::string_view tag;
    /// Whether it is `auto` or one of its members, which its user has not chosen.
    bool is_automatic = false;
  };

  explicit part_collector(place at) : at_(std::move(at)) {}

  [[noreturn]] static void refuse(const std::string& what) {
    fail<invalid_input>("export: ", what,
                        " cannot be exported. These can, without text columns: br, cc (greedy), ecc, cce, br-plus (but "
                        "not with its default strategy, dynamic) and pcc-fs on logistic regressions; ml-cba, mmac and "
                        "rule-ensemble; boosted-trees and forest; and pipelines, ensembles and blends of them, with "
                        "any decision rule");
  }

  /// `obstacle` says what in the model is in the way.
  [[noreturn]] void refuse_this(std::string_view obstacle = {}) const {
    if (at_.is_automatic) {
      fail<invalid_input>(
          "export: this 'auto' model cannot be exported, since it uses a kernel chain or a label tree; ",
          "train again with the method boosted-trees or forest, which 'auto' also tries, or with br or ",
          "pcc-fs for a small linear model");
    }
    refuse(at_.tag.empty() ? "a model of your own" : concat("this ", shown(at_.tag), " model", obstacle));
  }

  static exported_part collect(const model_ref& model, place at) {
    if (!model.tag.empty()) at.tag = model.tag;
    at.is_automatic = at.is_automatic || model.tag == "auto";
    part_collector parts(at);
    if (shows_parts(model, at.features, at.labels)) model.show(model.model, parts);
    if (!parts.built_) parts.refuse_this();
    for (; !parts.stages_.empty(); parts.stages_.pop_back()) parts.wrap_in(std::move(parts.stages_.back()));
    return std::move(*parts.built_);
  }

  void wrap_in(exported_part outer) {
    outer.members.push_back(std::move(*built_));
    built_ = std::move(outer);
  }

  void stage(const fitted_columns& columns) override {
    if (!reads_as(at_.features, columns.input_schema())) refuse_this();
    const column_steps& steps = access::steps(columns);
    if (!steps.steps.empty()) {
      if (at_.may_have_missing && columns.fills().empty()) refuse_this();
      at_.may_have_missing = false;
    }
    add_steps(stages_, steps, at_.features.size());
    at_.features = columns.output_schema();
  }

  void stage(const fitted_selection& selection) override { stage(std::get<0>(access::fields(selection))); }
  void model(const model_ref& inner) override { built_ = collect(inner, at_); }
  void trees(const fitted_boosting& fitted) override { built_ = exported(fitted); }
  void trees(const fitted_forest& fitted) override { built_ = exported(fitted); }
  void rules(const fitted_ml_cba& fitted) override { built_ = exported(fitted); }
  void rules(const fitted_mmac& fitted) override { built_ = exported(fitted); }
  void rules(const fitted_rule_ensemble& fitted) override { built_ = exported(fitted); }
  void powerset(const label_set_table& /*sets*/, const linear_map<float>& /*softmax*/) override { refuse_this(); }

  void links(const link_network& network) override {
    if (!network.is_linear()) refuse_this(", whose links are not linear,");
    const link_wiring& wiring = access::wiring(network);
    const Index count = network.size();
    const Index features = network.feature_count();
    std::vector<double> weights(features * count);
    std::vector<double> intercepts;
    joined_lists<Index> inputs;
    joined_lists<double> input_weights;
    for (Index k = 0; k < count; ++k) {
      const std::vector<double> all = wiring.set->coefficients(k);
      for (Index j = 0; j < features; ++j) weights[j * count + k] = all[j];
      inputs.add(wiring.inputs[k]);
      input_weights.add(std::span(all).subspan(features, wiring.inputs[k].size()));
      intercepts.push_back(all.back());
    }
    const auto is_float = [](double weight) { return std::abs(weight) < 1e38 && static_cast<float>(weight) == weight; };
    exported_part& part = built_.emplace(exported_part{"links"});
    part.size("columns", features);
    part.size("links", count);
    part.list("weights", weights).type =
        std::all_of(weights.begin(), weights.end(), is_float) ? number_type::single : number_type::precise;
    part.list("intercepts", intercepts);
    part.list("input_starts", inputs.starts);
    part.list("inputs", inputs.values);
    part.list("input_weights", input_weights.values);
    part.list("outputs", wiring.outputs);
    part.number("feeds_decisions", wiring.feeds_decisions ? 1 : 0);
  }

  void vote(const vote_rule& rule, Index count, member_list members,
            std::span<const std::vector<Index>> subsets) override {
    if (!subsets.empty()) refuse_this();
    exported_part part{"vote"};
    part.number("scores_by_share", rule.vote() == voting::hard ? 1 : 0);
    part.number("decides_by_share", rule.vote() == voting::soft ? 0 : 1);
    part.number("min_vote", rule.threshold());
    for (Index m = 0; m < count; ++m) part.members.push_back(collect(members(m), at_));
    built_ = std::move(part);
  }

  void blend(std::span<const double> weights, member_list members) override {
    exported_part part{"blend"};
    std::vector<double> kept;
    for (Index m = 0; m < std::ssize(weights); ++m) {
      if (weights[m] == 0) continue;
      kept.push_back(weights[m]);
      part.members.push_back(collect(members(m), at_));
    }
    part.list("weights", kept);
    built_ = std::move(part);
  }

  void decision(const opaque_decision& rule) override {
    const decision_rule kind = rule_of(rule);
    exported_part part;
    if (const label_set_decoder<>* const decoder = decoder_of(rule)) {
      part.kind = "likeliest-set";
      part.number("least_doubt", least_doubt);
      add_label_sets(part, *decoder);
    } else if (kind == decision_rule::top_k) {
      part.kind = "top-k";
      part.number("k", top_count_of(rule));
    } else if (kind == decision_rule::accuracy || kind == decision_rule::f1) {
      part.kind = "best-expected";
      part.number("for_f1", kind == decision_rule::f1 ? 1 : 0);
      part.size("most", std::min<Index>(at_.labels, 2 * 128 + 16));
    } else if (!thresholds_of(rule).empty()) {
      part.kind = "thresholds";
      part.list("thresholds", thresholds_of(rule));
    } else {
      return;  // the model's own label sets
    }
    wrap_in(std::move(part));
  }

  place at_;
  std::vector<exported_part> stages_;
  std::optional<exported_part> built_;
};

}  // namespace multilabel::detail
