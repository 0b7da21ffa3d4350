#include "output.hpp"

#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

#include "interrupt.hpp"
#include "layout.hpp"
#include "text.hpp"

namespace multilabel::cli {
namespace {

/// What the system knows of the file at `path`, or for "-" of that behind the `standard` descriptor.
std::optional<struct stat> facts_of(const std::string& path, int standard) {
  struct stat facts{};
  if ((path == "-" ? fstat(standard, &facts) : stat(path.c_str(), &facts)) != 0) return std::nullopt;
  return facts;
}

bool is_same_file(const std::optional<struct stat>& a, const std::optional<struct stat>& b) {
  return a && b && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

}  // namespace

output::output(const std::string& path, console& standard) : standard_(&standard) {
  if (path != "-") remove_on_interrupt(file_.emplace(path).temporary());
}

output::~output() {
  file_.reset();
  remove_on_interrupt("");
}

bool output::is_terminal() const { return file_ ? file_->is_terminal() : isatty(STDOUT_FILENO) != 0; }

void output::write(std::string_view bytes) {
  if (!file_) {
    standard_->write(bytes);
  } else if (is_terminal()) {
    standard_->erase_progress();
    file_->write(printable(bytes));
  } else {
    file_->write(bytes);
  }
}

void output::commit() {
  if (is_interrupted()) throw cancelled("stopped on request");
  if (file_) file_->commit();
}

void write_whole(const std::string& path, std::string_view bytes, console& standard) {
  output target(path, standard);
  target.write(bytes);
  target.commit();
}

bool is_standard_output(const std::string& path) {
  return path == "-" || is_same_file(facts_of(path, STDOUT_FILENO), facts_of("-", STDOUT_FILENO));
}

bool is_same_place(const std::string& first, const std::string& second) {
  return detail::end_of_links(first) == detail::end_of_links(second);
}

bool is_ordinary_file(const std::string& path) {
  std::error_code unknown;
  return std::filesystem::is_regular_file(path, unknown) && !detail::names_descriptor(detail::end_of_links(path));
}

void check_output(const std::string& path, const std::vector<std::string>& inputs) {
  const std::optional<struct stat> target = facts_of(path, STDOUT_FILENO);
  // A pipe or a device holds nothing to lose, and opening a pipe twice would end it for its reader.
  if (target && !S_ISREG(target->st_mode) && !S_ISDIR(target->st_mode)) return;
  const auto check_against = [&](const std::string& input) {
    if (!is_same_file(target, facts_of(input, STDIN_FILENO))) return;
    fail<invalid_option>(input == "-" ? "the file on standard input" : input,
                         " is both an input and the output; choose another name for the output");
  };
  for (const std::string& input : inputs) check_against(input);
  check_against("-");
  if (path != "-") const detail::output_file trial(path);
}

}  // namespace multilabel::cli
