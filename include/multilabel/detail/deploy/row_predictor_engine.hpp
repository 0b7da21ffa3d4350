#pragma once

#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include <multilabel/deploy/row_predictor.hpp>
#include <multilabel/detail/deploy/composed_rows.hpp>
#include <multilabel/detail/deploy/linear_rows.hpp>
#include <multilabel/detail/deploy/rule_rows.hpp>
#include <multilabel/detail/deploy/tree_rows.hpp>
#include <multilabel/detail/kernels/vector_ops.hpp>
#include <multilabel/learners/link_network.hpp>
#include <multilabel/transform/covariance_selector.hpp>

namespace multilabel::detail {

/// Sets up the parts that a model shows. A model that shows none, or some that do not fit, is left to its `predict`.
template <class = void>
class row_builder final : model_parts {
 public:
  static std::unique_ptr<row_model> build(const model_ref& model, const feature_view& x, Index labels,
                                          shared_layouts& layouts, const context& run) {
    row_builder parts(x, labels, layouts, run);
    if (shows_parts(model, x.schema(), labels)) model.show(model.model, parts);
    if (!parts.fits_ || !parts.built_) return std::make_unique<batch_row<>>(model, x, labels, run);
    if (parts.stages_.empty()) return std::move(parts.built_);
    return std::make_unique<staged_row<>>(std::move(parts.stages_), std::move(parts.built_));
  }

 private:
  row_builder(feature_view x, Index labels, shared_layouts& layouts, const context& run)
      : x_(std::move(x)), labels_(labels), layouts_(layouts), run_(run), level_(run.instructions) {}

  template <class Row, class... Arguments>
  void make(Arguments&&... arguments) {
    if (fits_) built_ = std::make_unique<Row>(std::forward<Arguments>(arguments)...);
  }

  template <class Layout, class Part>
  const Layout& layout_of(const Part& part) {
    for (const auto& [address, layout] : layouts_) {
      if (address == &part) return *static_cast<const Layout*>(layout.get());
    }
    const auto layout = std::make_shared<const Layout>(part);
    layouts_.emplace_back(&part, layout);
    return *layout;
  }

  void stage(const fitted_columns& columns) override {
    // The terms of a text are found when a view is made, not when a row is read.
    fits_ = fits_ && x_.schema() == columns.input_schema() && !x_.schema().has_text();
    if (fits_ && !access::steps(columns).steps.empty()) {
      x_ = stages_.emplace_back(columns, x_, run_).result();
    } else if (fits_) {
      fits_ = !data_of(x_).may_have_missing && access::steps(columns).used.are_all();
      if (fits_) x_ = columns.transform(x_, run_);
    }
  }

  void stage(const fitted_selection& selection) override { stage(std::get<0>(access::fields(selection))); }

  void model(const model_ref& inner) override {
    if (fits_) built_ = build(inner, x_, labels_, layouts_, run_);
  }

  void links(const link_network& network) override {
    const link_wiring& wiring = access::wiring(network);
    if (const auto* const single = dynamic_cast<const linear_links<float>*>(wiring.set.get())) {
      make<linear_row<float>>(wiring, *single, x_, level_);
    } else if (const auto* const precise = dynamic_cast<const linear_links<double>*>(wiring.set.get())) {
      make<linear_row<double>>(wiring, *precise, x_, level_);
    } else {
      make<replayed_row<>>(wiring, x_, run_);
    }
  }

  void trees(const fitted_boosting& fitted) override {
    make<boosting_row<>>(fitted, layout_of<boosting_layout<>>(fitted), x_);
  }

  void trees(const fitted_forest& fitted) override {
    make<forest_row<>>(fitted, layout_of<tree_walk<>>(fitted.all_trees()), x_);
  }

  void rules(const fitted_ml_cba& fitted) override { make<ml_cba_row<>>(fitted, x_); }
  void rules(const fitted_mmac& fitted) override { make<mmac_row<>>(fitted, x_, labels_); }
  void rules(const fitted_rule_ensemble& fitted) override { make<rule_ensemble_row<>>(fitted, x_, labels_, level_); }

  void powerset(const label_set_table& sets, const linear_map<float>& softmax) override {
    fits_ = fits_ && softmax.features() == x_.cols() && softmax.outputs() == sets.size();
    make<powerset_row<>>(sets, softmax, x_, level_);
  }

  void vote(const vote_rule& rule, Index count, member_list members,
            std::span<const std::vector<Index>> subsets) override {
    std::vector<row_member> all;
    for (Index m = 0; fits_ && m < count; ++m) {
      const std::vector<Index> labels = subsets.empty() ? indices(labels_) : subsets[m];
      all.push_back({build(members(m), x_, std::ssize(labels), layouts_, run_), labels});
    }
    make<voted_row<>>(rule, std::move(all), labels_);
  }

  void blend(std::span<const double> weights, member_list members) override {
    std::vector<row_member> all;
    for (Index m = 0; m < std::ssize(weights); ++m) {
      if (weights[m] != 0)
        all.push_back({.model = build(members(m), x_, labels_, layouts_, run_), .weight = weights[m]});
    }
    make<blended_row<>>(std::move(all), labels_);
  }

  void decision(const opaque_decision& rule) override { make<decided_row<>>(rule, std::move(built_), labels_); }

  feature_view x_;
  Index labels_;
  shared_layouts& layouts_;
  const context& run_;
  simd level_;
  bool fits_ = true;
  std::vector<row_stage<>> stages_;
  std::unique_ptr<row_model> built_;
};

MULTILABEL_ENGINE row_entry make_row_entry(const model_ref& model, const signature& columns, bool is_sparse,
                                           shared_layouts& layouts, const context& run) {
  const schema& features = columns.features;
  const auto slot = std::make_shared<row_slot>();
  const auto texts = std::make_shared<std::vector<std::string>>();
  for (Index j = 0; features.has_text() && j < features.size(); ++j) {
    if (features.is_text(j)) texts->emplace_back();
  }
  feature_data data{.source = slot,
                    .schema = features,
                    .rows = 1,
                    .stored = static_cast<double>(features.size()),
                    .may_have_missing = true,
                    .texts = texts};
  if (is_sparse) data.background = zero_background(features.size());
  const auto x = access::make<feature_view>(std::move(data));
  return {slot, texts, row_builder<>::build(model, x, columns.labels.size(), layouts, run)};
}

MULTILABEL_ENGINE void check_single_row(const feature_row& row, const schema& features, bool has_categories) {
  // A finite sum of squares clears all cells at once.
  if (!has_categories && std::isfinite(dot(row.values.data(), row.values.data(), row.size()))) return;
  check_row(0, row, features, true);
}

}  // namespace multilabel::detail
