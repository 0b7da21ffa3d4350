#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <multilabel/core/index.hpp>

/// The commands as plain data, so that only parser.cpp compiles CLI11.
namespace multilabel::cli {

class console;

enum class arity : std::uint8_t { flag, one, many };

struct argument {
  /// "--name" for an option, and any other word for a positional argument.
  std::string name;
  /// What the help shows for the value.
  std::string value;
  std::string help;
  /// Called with each value that is given. Throws `invalid_option` for a wrong one.
  std::function<void(const std::string&)> store;
  arity count = arity::one;
  bool is_required = false;
  /// The heading under which the help lists it.
  std::string group = "Options";
};

/// The flags under these headings are options of the library, and have their keys as names.
inline constexpr const char* reading_group = "Reading data";
inline constexpr const char* conventions_group = "Conventions of the measures";

struct command {
  std::string name;
  std::string summary;
  /// Whole lines, shown at the end of the help.
  std::string examples;
  std::vector<argument> arguments;
  /// Owns whatever the arguments store into. A failure is thrown: `invalid_option` for a wrong call.
  std::function<void(console&)> run;

  void add(const std::vector<argument>& more) { arguments.insert(arguments.end(), more.begin(), more.end()); }
};

argument flag(std::string name, bool& target, std::string help);
argument text(std::string name, std::string value, std::string& target, std::string help);
/// May be repeated.
argument texts(std::string name, std::string value, std::vector<std::string>& target, std::string help);
/// May be repeated, and each value is a list for `split_names`.
argument list(std::string name, std::string value, std::vector<std::string>& target, std::string help);
/// From `least` to the largest `int`.
argument whole_number(std::string name, std::optional<int>& target, int least, std::string help);
/// Any finite number.
argument real_number(std::string name, std::optional<double>& target, std::string help);
argument required(argument optional);

void add_info_command(std::vector<command>& commands);
void add_evaluate_command(std::vector<command>& commands);
void add_train_command(std::vector<command>& commands);
void add_predict_command(std::vector<command>& commands);
void add_score_command(std::vector<command>& commands);
void add_importance_command(std::vector<command>& commands);
void add_explain_command(std::vector<command>& commands);
void add_export_command(std::vector<command>& commands);
void add_compare_command(std::vector<command>& commands);
void add_methods_command(std::vector<command>& commands);

/// Stores the arguments of the call, those that are `shared` by all commands too, and gives the chosen command.
/// Null if the help or the version was asked for, which `out` then has. Throws `invalid_option` for a wrong call.
const command* parse_call(int argc, const char* const* argv, const std::vector<command>& commands,
                          const std::vector<argument>& shared, console& out);

}  // namespace multilabel::cli
