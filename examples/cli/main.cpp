// The multilabel program: it parses, calls the library and prints. docs/program.md describes it.

#include <cstdint>
#include <exception>
#include <new>
#include <string>
#include <vector>

#include "command.hpp"
#include "console.hpp"
#include "interrupt.hpp"

namespace multilabel::cli {
namespace {

enum exit_status : std::uint8_t { success, failed_run, wrong_call };

void run_call(int argc, const char* const* argv, console& out) {
  std::vector<command> commands;
  add_info_command(commands);
  add_evaluate_command(commands);
  add_train_command(commands);
  add_predict_command(commands);
  add_score_command(commands);
  add_importance_command(commands);
  add_explain_command(commands);
  add_export_command(commands);
  add_compare_command(commands);
  add_methods_command(commands);
  if (const command* const chosen = parse_call(argc, argv, commands, out.arguments(), out)) {
    out.advise_flags(chosen->arguments);
    chosen->run(out);
  }
}

exit_status run_program(int argc, const char* const* argv) {
  watch_for_interrupts();
  console out;
  const auto failure = [&](exit_status status, const std::string& message) {
    // An interrupt also ends a read, which then looks like a file that is cut short.
    out.report_error(is_interrupted() ? "interrupted" : message);
    return status;
  };
  try {
    reserve_standard_streams();
    run_call(argc, argv, out);
    out.erase_progress();
    return success;
  } catch (const invalid_option& wrong) {
    return failure(wrong_call, out.with_flags(wrong));
  } catch (const error& thrown) {
    return failure(failed_run, out.with_flags(thrown));
  } catch (const std::bad_alloc&) {
    return failure(failed_run, "out of memory; use fewer threads, less data or a cheaper method");
  } catch (const std::exception& thrown) {
    return failure(failed_run, thrown.what());
  }
}

}  // namespace
}  // namespace multilabel::cli

int main(int argc, char** argv) {
  const int status = multilabel::cli::run_program(argc, argv);
  if (multilabel::cli::is_interrupted()) multilabel::cli::end_interrupted();
  return status;
}
