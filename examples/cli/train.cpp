#include <chrono>
#include <memory>
#include <ostream>
#include <streambuf>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "inputs.hpp"
#include "model_facts.hpp"
#include "output.hpp"
#include "text.hpp"

namespace multilabel::cli {
namespace {

/// Passes the bytes of a stream on to an `output`.
class output_buffer final : public std::streambuf {
 public:
  explicit output_buffer(output& target) : target_(&target) {}

 protected:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    target_->write({bytes, static_cast<std::size_t>(count)});
    return count;
  }

 private:
  output* target_;
};

struct train_call {
  std::string file;
  method_flags method;
  std::string model_file;
  data_flags data;

  void run(console& out) const {
    const any_learner learner = method.learner(out.seed());
    check_output(model_file, data.inputs({file}));
    const dataset rows = data.read(file, out.run());
    const auto start = std::chrono::steady_clock::now();
    const any_model model = learner.fit(rows.features(), rows.labels(), beside(rows, out.run()));
    const std::chrono::duration<double> fitting = std::chrono::steady_clock::now() - start;
    const bool fills_standard_output = is_standard_output(model_file);
    const method_settings settings = method.settings_of(model);
    store({model, origin_of(rows, settings, out.seed())}, out);
    if (fills_standard_output) return;
    json facts{{"method", method.name()},
               {"settings", settings},
               {"seed", out.seed()},
               {"rows", rows.rows()},
               {"features", rows.features().cols()},
               {"labels", rows.labels().cols()},
               {"fit_seconds", fitting.count()},
               {"output", model_file}};
    std::string lines = concat("Trained ", method.name(), " on ", counted(rows.rows(), "row"), ", ",
                               counted(rows.features().cols(), "feature"), " and ",
                               counted(rows.labels().cols(), "label"), ", and saved it as ", model_file, ".\n");
    std::vector<std::string> chosen;
    for (const auto& [key, values] : method.searched()) {
      facts["search"][key] = values;
      chosen.push_back(concat(key, '=', settings.at(key)));
    }
    if (!chosen.empty()) lines += "The search chose " + join(chosen) + ".\n";
    const auto* const decided = decision_of(model);
    if (decided != nullptr && !decided->outcomes().empty()) lines += describe_decision(*decided, facts);
    if (out.wants_json()) {
      out.print_json(facts);
    } else if (!out.is_quiet()) {
      out.print(lines);
    }
  }

  /// It has the defaults too, since those of a later release may differ.
  [[nodiscard]] model_origin origin_of(const dataset& rows, const method_settings& settings, std::uint64_t seed) const {
    model_origin origin{.method = method.name(),
                        .seed = seed,
                        .label_list = data.options().label_list,
                        .training = label_frequencies(rows.labels())};
    for (const option_info& option : method_named(method.name()).options()) {
      const auto set = settings.find(option.key());
      origin.options.emplace_back(option.key(), set == settings.end() ? option.default_value() : set->second);
    }
    return origin;
  }

  void store(const described_model& model, console& out) const {
    output target(model_file, out);
    output_buffer buffer(target);
    std::ostream stream(&buffer);
    stream.exceptions(std::ios::badbit);  // passes on the error of the output
    save_described(model, stream);
    target.commit();
  }
};

}  // namespace

void add_train_command(std::vector<command>& commands) {
  const auto call = std::make_shared<train_call>();
  commands.push_back(
      {.name = "train",
       .summary = "Fit a method to all rows of a file, and save the model",
       .examples =
           "  multilabel train songs.arff --method pcc-fs --output songs.model\n"
           "  multilabel train songs.arff --method br --search c=0.1,1,10 --set decision=precision --output s.model\n"
           "  multilabel train songs.csv --labels -6 --method ml-cba --set min-support=0.05 --output rules.model",
       .arguments = {required(text("FILE", "", call->file, data_file_help))},
       .run = [call](console& out) { call->run(out); }});
  command& added = commands.back();
  added.add(call->method.arguments());
  added.add(
      {required(text("--output", "MODEL", call->model_file, "The model file to write, or - for standard output"))});
  added.add(call->data.arguments());
}

}  // namespace multilabel::cli
