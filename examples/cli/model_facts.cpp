#include "model_facts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <nlohmann/json.hpp>

#include <multilabel/io/input_columns.hpp>

#include "layout.hpp"
#include "text.hpp"

namespace multilabel::cli {
namespace {

/// How many columns or labels the text lists.
constexpr std::size_t most_in_text = 60;

/// The first of `items`, and how many more there are.
std::vector<std::string> cut_short(std::vector<std::string> items, std::size_t most = most_in_text) {
  if (items.size() <= most + 1) return items;
  items[most] = concat("and ", items.size() - most, " more");
  items.resize(most + 1);
  return items;
}

/// The same for the rows below a header.
std::string aligned_short(table rows) {
  if (rows.size() <= most_in_text + 2) return aligned(rows);
  const std::size_t more = rows.size() - most_in_text - 1;
  rows.resize(most_in_text + 1);
  return concat(aligned(rows), "  and ", more, " more, which --format json has\n");
}

std::string threshold_text(double threshold) { return std::isinf(threshold) ? "never" : decimals(threshold, 3); }

std::string describe_outcomes(const decided_model<any_model>& decided, json& facts, std::optional<Index> only) {
  table rows{{"Label", "Positives", "Threshold", "Precision", "Recall"}};
  Index out_of_reach = 0;
  for (Index j = 0; j < decided.label_schema().size(); ++j) {
    if (only && j != *only) continue;
    const target_outcome& outcome = decided.outcomes()[j];
    const std::string name = decided.label_schema().name(j);
    facts["targets"].push_back({{"label", name},
                                {"reached", outcome.is_reached()},
                                {"threshold", decided.thresholds()[j]},
                                {"precision", outcome.precision()},
                                {"recall", outcome.recall()},
                                {"positives", outcome.positives()}});
    rows.push_back({name, rounded(outcome.positives(), 8), threshold_text(decided.thresholds()[j]),
                    decimals(outcome.precision(), 3), decimals(outcome.recall(), 3)});
    if (outcome.is_reached()) continue;
    ++out_of_reach;
    rows.back().resize(3);
    rows.back().insert(rows.back().end(),
                       {"-", "-",
                        outcome.precision() > 0 ? "cannot be reached: at best " + decimals(outcome.precision(), 3)
                                                : "cannot be reached: too few positives"});
  }
  return concat("What its target costs, on held-out training rows",
                out_of_reach > 0 ? concat(" (out of reach for ", counted(out_of_reach, "label"), ")") : "", ":\n",
                aligned_short(rows));
}

std::string describe_columns(const schema& features, json& facts) {
  constexpr std::array kinds{"number", "category", "text", "date"};
  constexpr std::size_t most_categories = 6;
  json& columns = facts["columns"] = json::array();
  table rows{{"Column", "Kind"}};
  for (const input_column& each : input_columns(features)) {
    const char* const kind = kinds.at(static_cast<std::size_t>(each.kind));
    columns.push_back({{"name", each.name}, {"kind", kind}});
    rows.push_back({each.name, kind});
    if (each.kind != input_kind::category) continue;
    const std::vector<std::string> categories(features.categories(each.first).begin(),
                                              features.categories(each.first).end());
    columns.back()["categories"] = categories;
    rows.back().push_back(join(cut_short(categories, most_categories)));
  }
  return concat("\nInput columns (", columns.size(), "), which match by ", features.has_names() ? "name" : "position",
                "\n", aligned_short(rows));
}

/// The flags of reading that the model remembers, besides the kinds of its columns.
json remembered_flags(const described_model& saved) {
  const read_options kept = remembered_options(saved.model.feature_schema());
  json flags = json::object();
  const auto add = [&](const char* key, const auto& value) {
    if (!value.empty()) flags[key] = value;
  };
  add("id", kept.id);
  add("missing", kept.missing);
  add("yes", kept.yes);
  add("no", kept.no);
  add("label-separator", kept.label_separator);
  if (saved.origin) add("label-list", saved.origin->label_list);
  if (kept.date_order != date_order::detect) flags["date-order"] = kept.date_order == date_order::dmy ? "dmy" : "mdy";
  return flags;
}

}  // namespace

std::string method_of(const described_model& saved) {
  if (saved.origin) return saved.origin->method;
  for (const any_model* core = &saved.model;;) {
    if (const auto* const decided = core->get_if<decided_model<any_model>>()) {
      core = &decided->base();
    } else if (const auto* const searched = core->get_if<option_search_model<any_model>>()) {
      core = &searched->base();
    } else if (const auto* const stages = core->get_if<any_pipeline_model>()) {
      core = &stages->stage<1>();
    } else {
      return std::string(core->kind());
    }
  }
}

json settings_of(const described_model& saved) {
  if (!saved.origin) return nullptr;
  json settings = json::object();
  for (const auto& [key, value] : saved.origin->options) settings[key] = value;
  for (const method_info& method : all_methods()) {
    if (method.name() != saved.origin->method) continue;
    for (const option_info& option : method.options()) {
      if (settings.value(option.key(), "") == option.default_value()) settings.erase(option.key());
    }
  }
  return settings;
}

const decided_model<any_model>* decision_of(const any_model& model) {
  const auto* const searched = model.get_if<option_search_model<any_model>>();
  return (searched != nullptr ? searched->base() : model).get_if<decided_model<any_model>>();
}

std::string describe_decision(const decided_model<any_model>& decided, json& facts, std::optional<Index> only) {
  const std::string rule = describe_options(decision_options{.rule = decided.rule()})[0].default_value();
  std::string lines = "The decision rule '" + rule + "' makes the label sets from the scores.\n";
  facts["decision"] = rule;
  if (decided.thresholds().empty()) return lines;
  facts["thresholds"] = decided.thresholds();
  if (!decided.outcomes().empty()) return lines + describe_outcomes(decided, facts, only);
  std::vector<std::string> thresholds;
  for (Index j = 0; j < decided.label_schema().size(); ++j) {
    if (!only || j == *only)
      thresholds.push_back(decided.label_schema().name(j) + " " + threshold_text(decided.thresholds()[j]));
  }
  return lines + "Thresholds:\n" + wrapped(thresholds);
}

void show_model(const described_model& saved, console& out) {
  const std::optional<model_origin>& origin = saved.origin;
  const schema& labels = saved.model.label_schema();
  json facts{{"method", method_of(saved)},
             {"settings", settings_of(saved)},
             {"options", nullptr},
             {"seed", origin ? json(origin->seed) : json()},
             {"release", origin ? json(origin->release) : json()},
             {"rows", origin ? json(origin->training.rows()) : json()},
             {"features", saved.model.feature_schema().size()},
             {"labels", labels.size()},
             {"label_names", labels.names()},
             {"reading", remembered_flags(saved)}};
  std::string lines = concat("A model of the method ", method_of(saved));
  if (origin) {
    std::vector<std::string> options;
    facts["options"] = json::object();
    for (const auto& [key, value] : origin->options) {
      facts["options"][key] = value;
      options.push_back(concat(key, '=', value));
    }
    lines += concat(", trained by release ", origin->release, " on ", rounded(origin->training.rows(), 10),
                    " rows with seed ", origin->seed, "\n", options.empty() ? "" : "\nOptions\n" + wrapped(options));
  } else {
    lines += "; its file records neither options nor a release\n";
  }
  lines += describe_columns(saved.model.feature_schema(), facts);
  table flags;
  for (const auto& flag : facts["reading"].items()) {
    const json& value = flag.value();
    flags.push_back({"--" + flag.key(), value.is_array() ? shown_list(value.get<std::vector<std::string>>())
                                                         : shown(value.get<std::string>())});
  }
  if (!flags.empty()) lines += "\nRemembered flags\n" + aligned(flags);
  lines += concat("\nLabels (", labels.size(), ")\n", wrapped(cut_short(labels.names())));
  if (const auto* const decided = decision_of(saved.model)) lines += "\n" + describe_decision(*decided, facts);
  out.wants_json() ? out.print_json(facts) : out.print(lines);
}

}  // namespace multilabel::cli
