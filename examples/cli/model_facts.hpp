#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include <multilabel/compose/decision.hpp>
#include <multilabel/registry/described_model.hpp>

#include "console.hpp"

/// What several commands say of a saved model.
namespace multilabel::cli {

/// The method that made it, or else the kind of the model inside its wrappers.
std::string method_of(const described_model& saved);
/// Those of its options that differ from the defaults; null if they are not known.
json settings_of(const described_model& saved);

/// The decision rule of `model`, also under a search; null if it has none.
const decided_model<any_model>* decision_of(const any_model& model);
/// Adds the rule's name and thresholds, and what a target costs, to `facts`, and returns the same as text.
std::string describe_decision(const decided_model<any_model>& decided, json& facts, std::optional<Index> only = {});

/// What `info` says of a model.
void show_model(const described_model& saved, console& out);

}  // namespace multilabel::cli
