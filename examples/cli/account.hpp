#pragma once

#include <optional>
#include <string>

#include <nlohmann/json.hpp>

#include <multilabel/compose/any_model.hpp>
#include <multilabel/transform/covariance_selector.hpp>

#include "console.hpp"

namespace multilabel::cli {

/// What `explain` says of a model, or of one row under it: the same facts as text and as JSON.
struct account {
  /// The row, if one is explained, as the part of the model that is in hand sees it.
  std::optional<feature_view> row;
  context run;
  std::string text = {};
  json facts = json::object();
  /// `--top`: how many terms, rules or features to show, in place of the usual number.
  std::optional<Index> top = {};
  /// `--label`: the one label that is of interest.
  std::optional<Index> label = {};

  [[nodiscard]] bool is_about(Index j) const { return !label || j == *label; }
};

/// Adds the features that were kept.
void explain_selection(const fitted_selection& selection, account& result);

/// A weight or a term, with two decimals.
std::string with_sign(double value);

/// Adds the members of a blend or of `auto`. Returns the label tree if that is the only one, and else null.
const any_model* explain_members(const any_model& model, account& result);

// Each adds what it can tell of a model of its kind, and returns false for any other.

bool explain_rules(const any_model& model, account& result);
bool explain_links(const any_model& model, account& result);
bool explain_importances(const any_model& model, account& result);
bool explain_tree(const any_model& model, account& result);

}  // namespace multilabel::cli
