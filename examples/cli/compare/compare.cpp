#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "../command.hpp"
#include "../console.hpp"
#include "../layout.hpp"
#include "../output.hpp"
#include "../text.hpp"
#include "findings.hpp"
#include "json.hpp"
#include "paper_tables.hpp"
#include "peers.hpp"
#include "report.hpp"
#include "results_file.hpp"
#include "runner.hpp"
#include "study_flags.hpp"
#include "summary.hpp"

namespace multilabel::cli::comparison {
namespace {

std::string table_text(const standings& content) {
  table cells{content.header};
  for (const std::vector<standings::entry>& row : content.rows) {
    cells.emplace_back();
    for (const standings::entry& entry : row) cells.back().push_back(entry.text);
  }
  return aligned(cells);
}

std::string as_text(const analysis& study) {
  std::string lines;
  for (const measure_analysis& ranked : study.measures) {
    lines += concat(heading(ranked), '\n', table_text(figures_by_dataset(study, ranked)));
    for (const std::string& verdict : verdicts(study, ranked)) lines += "  " + verdict + '\n';
    if (!ranked.differences.empty()) {
      lines += concat("  ", difference_caption(study, ranked), ":\n", table_text(difference_standings(study, ranked)));
    }
    lines += '\n';
  }
  lines += "Mean ranks (1 is best)\n" + table_text(overview(study));
  if (study.srd) lines += "\nSum of ranking differences (lower is better)\n" + table_text(srd_standings(study));
  for (const std::string& remark : remarks(study)) lines += remark + '\n';
  return lines;
}

struct compare_call {
  study_flags design;
  run_options running;
  std::vector<std::string> measures;
  analysis_options testing;
  std::string report_path;
  std::string plots_folder;
  std::string tables_folder;
  std::string folds_folder;
  std::vector<std::string> peer_paths;
  bool is_alone = false;

  void run(console& out) const {
    const std::unique_ptr<cluster> processes = is_alone ? nullptr : join_cluster(out.run().threads != 1);
    if (processes && processes->is_worker()) {
      work(*processes, out);
    } else if (design.files().empty()) {
      analyse_file(out);
    } else {
      lead(processes.get(), out);
    }
  }

  void analyse_file(console& out) const {
    if (running.results_path.empty()) {
      fail<invalid_option>("name data files and --methods to run a study, or only --results to analyse one");
    }
    if (!folds_folder.empty()) fail<invalid_option>("--write-folds needs the data files");
    design.check_unused();
    check_outputs();
    const sheet results = read_sheet(running.results_path, out.run());
    const std::vector<std::string> datasets = names_in(results, "dataset");
    const std::vector<sheet> peers = read_peers(datasets, names_in(results, "method"), out);
    selection chosen{.methods = design.method_names(), .measures = measures};
    // --methods may choose among the peers' methods too. If it names none of them, all take part.
    const std::vector<std::string> theirs = peer_methods(peers, datasets);
    const auto is_chosen = [&](const std::string& name) { return has_name(chosen.methods, name); };
    if (!chosen.methods.empty() && std::none_of(theirs.begin(), theirs.end(), is_chosen)) {
      chosen.methods.insert(chosen.methods.end(), theirs.begin(), theirs.end());
    }
    show(results, peers, chosen, {}, out);
  }

  [[nodiscard]] std::vector<sheet> read_peers(const std::vector<std::string>& datasets,
                                              const std::vector<std::string>& own_methods, console& out) const {
    std::vector<sheet> peers;
    for (const std::string& path : peer_paths) {
      check_peer(peers.emplace_back(read_sheet(path, out.run())), datasets, own_methods, out.run());
    }
    return peers;
  }

  /// A worker reads nothing until its first job, so that a wrong call or file is reported once.
  void work(cluster& processes, console& out) const {
    const context shared = out.run();
    const context silent{.threads = shared.threads > 0 ? shared.threads : processes.cores(),
                         .stop_requested = shared.stop_requested,
                         .memory_budget = shared.memory_budget,
                         .instructions = shared.instructions};
    std::optional<study_plan> plan;
    processes.serve(
        [&](Index cell) {
          if (!plan) plan = design.plan(out.seed(), columns_of(running.results_path), silent);
          return answer_job(*plan, cell, silent);
        },
        silent);
  }

  void lead(cluster* workers, console& out) const {
    // Whatever is wrong with the call shows before the work starts.
    selection chosen{design.dataset_names(), design.method_names(), measures};
    const bool runs_nothing = chosen.methods.empty();
    if (runs_nothing && (folds_folder.empty() || !peer_paths.empty())) {
      fail<invalid_option>("--methods is required with data files, such as br,pcc-fs");
    }
    const std::vector<sheet> peers = read_peers(chosen.datasets, chosen.methods, out);
    for (std::string& name : peer_methods(peers, chosen.datasets)) chosen.methods.push_back(std::move(name));
    check(testing, chosen.methods);
    choose_measures(results_header(results_columns::all), measures);
    if (measures.empty()) shared_measures(results_header(results_columns::all), peers);
    const results_columns columns = columns_of(running.results_path);
    const study_plan plan = design.plan(out.seed(), columns, out.run());
    check_outputs();
    for (const study_data& set : plan.datasets()) {
      if (!folds_folder.empty()) write_files(folds_folder, folds_files(set), out);
    }
    if (runs_nothing) return;
    if (const context run = out.run(); run.on_warning && columns == results_columns::first_release) {
      run.on_warning(
          warning(running.results_path +
                  ": release 1.0 began this file, and its results with decision=label-thresholds, and on data "
                  "with repeated rows, have since been corrected; for those, start a new file"));
    }
    show(run_study(plan, running, workers, out.run()), peers, chosen, plan.profiles(), out);
  }

  /// The results count too, since they are read back.
  [[nodiscard]] std::vector<std::string> inputs() const {
    std::vector<std::string> all = design.inputs();
    all.push_back(running.results_path);
    all.insert(all.end(), peer_paths.begin(), peer_paths.end());
    return all;
  }

  void check_outputs() const {
    if (running.results_path == "-" || report_path == "-") {
      fail<invalid_option>("--results and --report must name files; standard output has the tables");
    }
    check_output("-", inputs());
    if (!report_path.empty()) {
      if (!running.results_path.empty() && is_same_place(report_path, running.results_path)) {
        fail<invalid_option>(report_path, " is both the results and the report; choose another name for one");
      }
      check_output(report_path, inputs());
    }
    for (const std::string& folder : {plots_folder, tables_folder, folds_folder}) {
      std::error_code failure;
      if (!folder.empty()) std::filesystem::create_directories(folder, failure);
      if (failure) fail<file_error>(folder, ": cannot be made a folder: ", failure.message());
    }
  }

  /// Their names are known only once they are made.
  void write_files(const std::string& folder, const std::vector<named_text>& files, console& out) const {
    std::vector<std::string> kept = inputs();
    kept.push_back(report_path);
    for (const named_text& file : files) check_output(folder + '/' + file.name, kept);
    for (const named_text& file : files) write_whole(folder + '/' + file.name, file.text, out);
  }

  void show(sheet results, const std::vector<sheet>& peers, selection chosen,
            const std::vector<label_profile>& profiles, console& out) const {
    if (chosen.measures.empty()) chosen.measures = shared_measures(results.header, peers);
    for (const sheet& peer : peers) include_peer(peer, results);
    results_table found = summarise(results, chosen, out.run());
    found.included = peer_paths;
    const analysis study = analyse(std::move(found), testing);
    if (study.measures.empty()) {
      fail<error>("no method has a figure on any data set", study.table.failures.empty() ? "" : "\n",
                  join(remarks(study), "\n"));
    }
    if (!report_path.empty() || !plots_folder.empty()) {
      const page made = make_report(study, profiles);
      if (!report_path.empty()) write_whole(report_path, made.html(), out);
      if (!plots_folder.empty()) write_files(plots_folder, made.plots(), out);
    }
    if (!tables_folder.empty()) write_files(tables_folder, paper_tables(study, profiles), out);
    if (out.wants_json()) {
      out.print_json(as_json(study, profiles));
    } else {
      out.print(as_text(study));
    }
  }
};

argument alpha_argument(double& target) {
  const auto store = [&target](const std::string& given) {
    const std::optional<double> value = parse_number(given);
    if (!value) fail<invalid_option>("--alpha is ", shown(given), "; it must be a number such as 0.05");
    target = *value;
  };
  return {"--alpha", "A", "The significance level (default: 0.05)", store};
}

}  // namespace
}  // namespace multilabel::cli::comparison

namespace multilabel::cli {

void add_compare_command(std::vector<command>& commands) {
  const auto call = std::make_shared<comparison::compare_call>();
  commands.push_back(
      {.name = "compare",
       .summary = "Compare methods over data sets, with ranks, tests and plots",
       .examples = "  multilabel compare a.arff b.arff --methods pcc-fs,br,cc --results study.csv --report study.html\n"
                   "  multilabel compare a.arff b.arff --methods pcc-fs,full=pcc-fs --set full.position=0\n"
                   "  multilabel compare --results made_elsewhere.csv --control PCC-FS --plots figures",
       .arguments = call->design.arguments(),
       .run = [call](console& out) { call->run(out); }});
  commands.back().add(
      {text("--results", "R.csv", call->running.results_path, "Keep each finished fold here, and resume from it"),
       flag("--retry-failed", call->running.retry_failed, "Run again what the results file has as failed"),
       list("--measures", "A,B", call->measures, "What to rank by; NAME:lower or NAME:higher for a column of your own"),
       text("--control", "M", call->testing.control,
            "The method that the others are tested against (default: the first)"),
       comparison::alpha_argument(call->testing.alpha),
       flag("--tie-correction", call->testing.tie_correction, "Correct Friedman's test for tied ranks"),
       texts("--include", "PEER.csv", call->peer_paths, "Add another tool's results, by fold or as means; repeatable"),
       text("--write-folds", "DIR", call->folds_folder, "Write the folds of each data set, for another tool to use"),
       text("--srd-scaling", "S", call->testing.srd_scaling,
            "For the sum of ranking differences: none (default), norm, maximum, range or standard"),
       text("--report", "R.html", call->report_path, "Write one page with all tables and plots"),
       text("--plots", "DIR", call->plots_folder, "Write each plot as an SVG file"),
       text("--tables", "DIR", call->tables_folder, "Write each table as LaTeX and as Markdown"),
       flag("--no-mpi", call->is_alone, "Do all the work in this process, even if mpirun or Slurm started several")});
}

}  // namespace multilabel::cli
