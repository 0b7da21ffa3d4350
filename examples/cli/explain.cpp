#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <multilabel/compose/any_pipeline.hpp>
#include <multilabel/compose/decision.hpp>
#include <multilabel/compose/option_search.hpp>
#include <multilabel/core/memory.hpp>

#include "account.hpp"
#include "inputs.hpp"
#include "layout.hpp"
#include "model_facts.hpp"
#include "order.hpp"
#include "text.hpp"

namespace multilabel::cli {
namespace {

/// The model inside `model`, with a note on what stands around it; null if it is not a wrapper around one model.
const any_model* unwrap(const any_model& model, account& result) {
  if (const auto* const decided = model.get_if<decided_model<any_model>>()) {
    result.text += describe_decision(*decided, result.facts, result.label);
    return &decided->base();
  }
  if (const auto* const searched = model.get_if<option_search_model<any_model>>()) return &searched->base();
  if (const auto* const stages = model.get_if<any_pipeline_model>()) {
    if (result.row) {
      result.row = stages->stage<0>().transform(*result.row, result.run);
    } else if (const auto* const selection = stages->stage<0>().get_if<fitted_selection>()) {
      explain_selection(*selection, result);
    }
    return &stages->stage<1>();
  }
  return nullptr;
}

void add_prediction(const any_model& model, int number, const std::optional<std::string>& id, account& result) {
  const prediction predicted = model.predict(*result.row, result.run);
  std::vector<double> scores(predicted.scores.data(), predicted.scores.data() + predicted.scores.size());
  std::vector<std::string> chosen;
  table rows{{"Label", "Score", "Predicted"}};
  for (const Index j : descending_order(scores)) {
    const std::string name = model.label_schema().name(j);
    if (predicted.labels(0, j) == 1) chosen.push_back(name);
    const bool is_among_top = !result.top || std::ssize(rows) <= *result.top;
    if (!result.is_about(j) || !is_among_top) continue;
    rows.push_back({name, decimals(scores[j], 4), predicted.labels(0, j) == 1 ? "yes" : "no"});
  }
  result.text += concat("Row ", number, id ? " (" + printable_name(*id) + ")" : "", ": ",
                        chosen.empty() ? "no label" : join(chosen), "\n\n", aligned(rows));
  result.facts["row"] = number;
  if (id) result.facts["id"] = *id;
  result.facts["predicted"] = chosen;
  result.facts["scores"] = scores;
}

struct explain_call {
  std::string model_file;
  std::string file;
  std::optional<int> row;
  std::optional<int> top;
  std::string label;
  data_flags data;

  void run(console& out) const {
    if (file.empty() == row.has_value()) {
      fail<invalid_option>("explain: FILE and --row N go together; give both to explain a row, or neither");
    }
    check_one_standard_input({model_file, file});
    const any_model model = read_model(model_file, out.run());
    const context running = with_memory_held(out.run(), memory_of(model), "the model");
    std::optional<std::string> id;
    account result{.row = row ? std::optional(read_row(model, id, running)) : std::nullopt, .run = running};
    const schema& labels = model.label_schema();
    result.top = top;
    result.label = chosen_label(label, labels);
    result.facts = {{"method", nullptr},
                    {"features", model.feature_schema().size()},
                    {"labels", labels.size()},
                    {"label_names", labels.names()}};
    if (row) {
      add_prediction(model, *row, id, result);
    } else if (!result.label) {
      result.text = "Labels:\n" + wrapped(labels.names());
    }
    const any_model* core = &model;
    while (const any_model* const inner = unwrap(*core, result)) core = inner;
    result.facts["method"] = core->kind();
    const any_model* const member = explain_members(*core, result);
    const auto explains = [&](const auto& explain) { return explain(member != nullptr ? *member : *core, result); };
    if (!explains(explain_rules) && !explains(explain_links) && !explains(explain_tree) &&
        !explains(explain_importances)) {
      const std::string note = concat("A model of this kind has no rules or weights that 'explain' can show.",
                                      row ? " Its scores are all the reason that it gives." : "");
      result.text += "\n" + note + "\n";
      result.facts["note"] = note;
    }
    if (out.wants_json()) {
      out.print_json(result.facts);
    } else {
      out.print(concat("Model: ", core->kind(), ", with ", counted(model.feature_schema().size(), "feature"), " and ",
                       counted(labels.size(), "label"), '\n', result.text));
    }
  }

  [[nodiscard]] feature_view read_row(const any_model& model, std::optional<std::string>& id,
                                      const context& running) const {
    std::optional<feature_view> found;
    Index seen = 0;
    data.read_batches(file, model.feature_schema(), running,
                      [&](const feature_view& batch, const batch_reader& reader) {
                        if (const Index place = *row - seen; place < batch.rows()) {
                          found = batch.select_rows({&place, 1});
                          if (!reader.ids().empty()) id = reader.ids()[place];
                        }
                        seen += batch.rows();
                        return !found;
                      });
    if (!found) fail<invalid_option>("--row is ", *row, ", but ", file, " has ", seen, " rows, counted from 0");
    return *found;
  }
};

}  // namespace

void add_explain_command(std::vector<command>& commands) {
  const auto call = std::make_shared<explain_call>();
  commands.push_back({.name = "explain",
                      .summary = "Show what a model has learned, or why one row got its labels",
                      .examples = "  multilabel explain songs.model --label sad --top 10\n"
                                  "  multilabel explain songs.model new_songs.csv --row 3",
                      .arguments = {required(text("MODEL", "", call->model_file, "A file that 'train' wrote")),
                                    text("FILE", "", call->file, data_file_help),
                                    whole_number("--row", call->row, 0, "The data row of FILE, counted from 0"),
                                    whole_number("--top", call->top, 1,
                                                 "How many weights of a label, rules, or labels of a row to show"),
                                    text("--label", "L", call->label, "Show only what concerns this label")},
                      .run = [call](console& out) { call->run(out); }});
  commands.back().add(call->data.arguments());
}

}  // namespace multilabel::cli
