#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <vector>

#include <multilabel/rules/ml_cba_model.hpp>
#include <multilabel/rules/mmac_model.hpp>
#include <multilabel/rules/rule_ensemble_model.hpp>

#include "account.hpp"
#include "text.hpp"

namespace multilabel::cli {
namespace {

json condition_json(const condition& test, const schema& features) {
  constexpr std::array signs{">", ">=", "<", "<=", "=", "!="};
  const std::span<const std::string> categories = features.categories(test.feature());
  return {
      {"feature", features.name(test.feature())},
      {"relation", signs.at(static_cast<std::size_t>(test.relation()))},
      {"value", categories.empty() ? json(test.value()) : json(categories[static_cast<std::size_t>(test.value())])}};
}

json rules_json(std::span<const rule> rules, const any_model& model) {
  constexpr std::array kinds{"labels", "label_count", "association", "additive"};
  json all = json::array();
  for (const rule& each : rules) {
    json entry{{"text", each.text()},
               {"kind", kinds.at(static_cast<std::size_t>(each.kind()))},
               {"default", each.is_default()},
               {"conditions", json::array()},
               {"labels", json::array()},
               {"weights", std::vector(each.weights().begin(), each.weights().end())},
               {"covered", each.covered()},
               {"support", each.support()},
               {"confidence", each.confidence()}};
    for (const condition& test : each.conditions()) {
      entry["conditions"].push_back(condition_json(test, model.feature_schema()));
    }
    for (const int label : each.labels()) entry["labels"].push_back(model.label_schema().name(label));
    if (each.label_count()) entry["label_count"] = *each.label_count();
    if (each.primary_label()) entry["primary_label"] = model.label_schema().name(*each.primary_label());
    all.push_back(std::move(entry));
  }
  return all;
}

/// Adds the first of `rules` that conclude the chosen label, in the model's order, in place of the model's own text.
void add_chosen_rules(std::span<const rule> rules, const any_model& model, account& result) {
  std::vector<rule> chosen;
  for (const rule& each : rules) {
    const auto is_chosen = [&](int j) { return result.is_about(j); };
    if (!result.label || std::any_of(each.labels().begin(), each.labels().end(), is_chosen)) chosen.push_back(each);
  }
  const std::span<const rule> first =
      std::span(chosen).first(std::min(std::ssize(chosen), result.top.value_or(std::ssize(chosen))));
  result.text += concat("\n", first.size(), " of the ", chosen.size(), result.row ? " rules that fired" : " rules",
                        result.label ? " for " + shown(model.label_schema().name(*result.label)) : "",
                        ", in the model's order:\n");
  for (const rule& each : first) result.text += "  " + each.text() + "\n";
  result.facts["rules"] = rules_json(first, model);
}

template <class Model>
bool explain_rules_of(const any_model& erased, account& result) {
  const auto* const model = erased.get_if<Model>();
  if (model == nullptr) return false;
  if (result.facts.contains("decision")) {
    result.text += "That rule replaces the model's own choice of labels, which is described below.\n";
  }
  if (result.top || result.label) {
    if (result.row) {
      const explanation reasons = model->explain(*result.row, 0, result.run);
      add_chosen_rules(reasons.rules(), erased, result);
      result.facts["used_default"] = reasons.used_default();
    } else {
      add_chosen_rules(model->rules(), erased, result);
    }
    return true;
  }
  if (!result.row) {
    result.text += "\n" + model->describe();
    result.facts["rules"] = rules_json(model->rules(), erased);
    return true;
  }
  const explanation reasons = model->explain(*result.row, 0, result.run);
  // Its first line names the predicted labels, which the account already has.
  result.text += reasons.text().substr(reasons.text().find('\n'));
  // A count of 0 ends the matter before any rule for labels is heeded.
  const auto gives_labels = [](const rule& each) { return each.kind() != rule_kind::label_count; };
  if (reasons.used_default() && std::any_of(reasons.rules().begin(), reasons.rules().end(), gives_labels)) {
    result.text += "No rule for labels matched, so the default gave them.\n";
  }
  result.facts["rules"] = rules_json(reasons.rules(), erased);
  result.facts["used_default"] = reasons.used_default();
  return true;
}

}  // namespace

bool explain_rules(const any_model& model, account& result) {
  return explain_rules_of<ml_cba_model>(model, result) || explain_rules_of<rule_ensemble_model>(model, result) ||
         explain_rules_of<mmac_model>(model, result);
}

}  // namespace multilabel::cli
