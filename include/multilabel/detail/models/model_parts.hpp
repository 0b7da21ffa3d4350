#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <multilabel/detail/archive/opaque.hpp>
#include <multilabel/detail/base/function_ref.hpp>
#include <multilabel/detail/models/model_base.hpp>

/// How a model shows what it is made of, to `row_predictor` and the exporters. Only names are declared here, so that a
/// program which uses neither compiles none of their work.
namespace multilabel {  // the public names are declared in their own headers

class fitted_columns;
class fitted_selection;
class link_network;

}  // namespace multilabel

namespace multilabel::detail {

class fitted_forest;
class label_set_table;
class model_parts;
class vote_rule;
struct fitted_boosting;
struct fitted_ml_cba;
struct fitted_mmac;
struct fitted_rule_ensemble;
template <class>
struct fitted_decision;
template <std::floating_point Scalar>
class linear_map;

/// Refers to a model of any type, which must outlive it.
struct model_ref {
  const void* model;
  prediction (*predict)(const void* model, const feature_view& x, Index labels, const context& run);
  /// Null if the model has no private `show(model_parts&)`.
  void (*show)(const void* model, model_parts& to) = nullptr;
  /// Null if the model does not know its columns.
  const signature* columns = nullptr;
  std::string_view tag = {};

  template <class Model>
  static model_ref of(const Model& model) {
    model_ref ref{&model, [](const void* held, const feature_view& x, Index labels, const context& run) {
                    return checked_prediction(*static_cast<const Model*>(held), x, labels, run);
                  }};
    if constexpr (requires(model_parts& to) { access::show(model, to); }) {
      ref.show = [](const void* held, model_parts& to) { access::show(*static_cast<const Model*>(held), to); };
    }
    if constexpr (std::derived_from<Model, model_base>) ref.columns = &access::columns<model_base>(model);
    if constexpr (requires { std::string_view(Model::tag); }) ref.tag = Model::tag;
    return ref;
  }
};

/// A model's `show` calls `stage` for each of its transformers, then one of the functions that give scores, and last
/// perhaps `decision`. If it calls none, only its `predict` can be used. A class that inherits `show`, and predicts
/// otherwise than its base, must hide it.
class model_parts {
 public:
  using member_list = function_ref<model_ref(Index)>;

  virtual void stage(const fitted_columns& columns) = 0;
  virtual void stage(const fitted_selection& selection) = 0;

  virtual void model(const model_ref& inner) = 0;
  virtual void links(const link_network& network) = 0;
  virtual void trees(const fitted_boosting& fitted) = 0;
  virtual void trees(const fitted_forest& fitted) = 0;
  virtual void rules(const fitted_ml_cba& fitted) = 0;
  virtual void rules(const fitted_mmac& fitted) = 0;
  virtual void rules(const fitted_rule_ensemble& fitted) = 0;
  virtual void powerset(const label_set_table& sets, const linear_map<float>& softmax) = 0;
  /// `subsets` are the labels of each member; empty if all predict all.
  virtual void vote(const vote_rule& rule, Index count, member_list members,
                    std::span<const std::vector<Index>> subsets) = 0;
  /// A member of weight 0 must not be asked for.
  virtual void blend(std::span<const double> weights, member_list members) = 0;

  virtual void decision(const opaque<fitted_decision<void>>& rule) = 0;

 protected:
  ~model_parts() = default;
};

}  // namespace multilabel::detail
