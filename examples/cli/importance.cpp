#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <multilabel/core/memory.hpp>
#include <multilabel/validation/importance.hpp>

#include "inputs.hpp"
#include "layout.hpp"
#include "output.hpp"
#include "text.hpp"

namespace multilabel::cli {
namespace {

struct importance_call {
  std::string model_file;
  std::string file;
  std::string label;
  std::string measure_text;
  std::optional<int> repeats;
  std::optional<int> rows;
  std::optional<int> top;
  data_flags data;

  void run(console& out) const {
    check_one_standard_input({model_file, file});
    check_output("-", data.inputs({file}, {model_file}));
    importance_options options{.seed = out.seed()};
    if (!measure_text.empty()) options.measure = figure_named(measure_text);
    options.repeats = repeats.value_or(options.repeats);
    options.rows = rows.value_or(options.rows);
    const described_model saved = read_described(model_file, out.run());
    options.label = chosen_label(label, saved.model.label_schema());
    const context reading = with_memory_held(out.run(), memory_of(saved.model), "the model");
    const dataset test = data.read_test(file, saved, reading);
    show(permutation_importance(saved.model, test, options, beside(test, reading)), options, out);
  }

  void show(const importance_report& report, const importance_options& options, console& out) const {
    constexpr Index usual_in_text = 30;
    const Index all = std::ssize(report.columns);
    const Index usual = out.wants_json() ? all : usual_in_text;
    const Index listed = std::min(all, top ? Index{*top} : usual);
    json columns = json::array();
    table lines{{"Column", "Importance", "Deviation"}};
    for (const column_importance& each : std::span(report.columns).first(listed)) {
      columns.push_back({{"column", each.column}, {"importance", each.mean}, {"deviation", each.deviation}});
      lines.push_back({each.column, decimals(each.mean, 4), decimals(each.deviation, 4)});
    }
    const std::string_view name = figure_name(options.measure);
    if (out.wants_json()) {
      out.print_json({{"measure", name},
                      {"label", label.empty() ? json() : json(label)},
                      {"rows", report.rows},
                      {"repeats", options.repeats},
                      {"seed", options.seed},
                      {"unshuffled", report.unshuffled},
                      {"columns", columns}});
      return;
    }
    out.print(concat(name, label.empty() ? "" : " of " + shown(label), " is ", decimals(report.unshuffled, 4), " on ",
                     report.rows, " rows of ", file, ".\nA column's importance is how much worse that gets when it is ",
                     "shuffled, as the mean over ", counted(options.repeats, "shuffle"), ".\n\n", aligned(lines),
                     listed < all ? concat("  and ", all - listed, " more; see --top\n") : ""));
  }
};

}  // namespace

void add_importance_command(std::vector<command>& commands) {
  const auto call = std::make_shared<importance_call>();
  commands.push_back(
      {.name = "importance",
       .summary = "Show how much a model relies on each column, by shuffling it in labelled rows",
       .examples = "  multilabel importance songs.model new_songs.csv\n"
                   "  multilabel importance songs.model new_songs.csv --label sad --measure macro_auc",
       .arguments = {required(text("MODEL", "", call->model_file, "A file that 'train' wrote")),
                     required(text("FILE", "", call->file, data_file_help)),
                     text("--label", "L", call->label, "Measure this label alone"),
                     text("--measure", "M", call->measure_text, "Any measure of 'evaluate' (default: macro_pr_auc)"),
                     whole_number("--repeats", call->repeats, 1, "How often each column is shuffled (default: 5)"),
                     whole_number("--rows", call->rows, 2, "The most rows to use, drawn at random (default: 5000)"),
                     whole_number("--top", call->top, 1, "How many columns to show (default: 30, and all in JSON)")},
       .run = [call](console& out) { call->run(out); }});
  commands.back().add(call->data.arguments());
}

}  // namespace multilabel::cli
