#include <memory>
#include <string>
#include <vector>

#include <multilabel/deploy/export.hpp>

#include "console.hpp"
#include "inputs.hpp"
#include "model_facts.hpp"
#include "output.hpp"
#include "text.hpp"

namespace multilabel::cli {
namespace {

struct export_call {
  std::string model_file;
  std::string form;
  std::string file;
  export_c_options options;

  void run(console& out) const {
    if (form != "c" && form != "json") throw invalid_option(concat("--to is ", shown(form), "; use c or json"));
    check_output(file, {model_file});
    const any_model model = read_described(model_file, out.run()).model;
    write_whole(file, form == "c" ? export_c(model, options) : export_json(model), out);
  }
};

}  // namespace

void add_export_command(std::vector<command>& commands) {
  const auto call = std::make_shared<export_call>();
  commands.push_back(
      {.name = "export",
       .summary = "Write a model as one C file, or as JSON, for use without this library",
       .examples = "  multilabel train songs.arff --method boosted-trees --output songs.model\n"
                   "  multilabel export songs.model --to c --output songs.c --name songs\n"
                   "  multilabel export songs.model --to json --output songs.json",
       .arguments = {required(text("MODEL", "", call->model_file,
                                   "A file that 'train' wrote with a linear, rule or tree method")),
                     required(text("--to", "c|json", call->form, "C99 that needs only <math.h>, or JSON")),
                     required(text("--output", "F", call->file, "The file to write, or - for standard output")),
                     text("--name", "NAME", call->options.name, "The C function is NAME_predict (default: model)")},
       .run = [call](console& out) { call->run(out); }});
}

}  // namespace multilabel::cli
