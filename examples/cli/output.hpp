#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <multilabel/detail/files/output_file.hpp>

#include "console.hpp"

namespace multilabel::cli {

/// Standard output if the path is "-". Otherwise a file that appears whole or not at all, even after Ctrl-C.
class output {
 public:
  output(const std::string& path, console& standard);
  output(const output&) = delete;
  output& operator=(const output&) = delete;
  ~output();

  [[nodiscard]] bool is_terminal() const;

  /// Control characters are masked on a terminal.
  void write(std::string_view bytes);
  /// Throws `cancelled` after Ctrl-C, which may have cut the input short.
  void commit();

 private:
  console* standard_;
  std::optional<detail::output_file> file_;
};

/// All of `bytes` as one `output`.
void write_whole(const std::string& path, std::string_view bytes, console& standard);

/// Whether `path` is "-", or leads to where standard output goes.
bool is_standard_output(const std::string& path);

/// Whether the two paths lead to one place, whether or not a file is there.
bool is_same_place(const std::string& first, const std::string& second);

/// Whether `path` leads to a regular file, and not by way of an open descriptor as /dev/stdout does.
bool is_ordinary_file(const std::string& path);

/// For the start of a long run: throws if `path` is one of the `inputs` or standard input's file, or cannot be written.
void check_output(const std::string& path, const std::vector<std::string>& inputs);

}  // namespace multilabel::cli
