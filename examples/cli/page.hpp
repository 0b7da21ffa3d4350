#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "text.hpp"

namespace multilabel::cli {

/// `subject` as the stem of a file's name that is safe, and unlike each of `taken`.
std::string new_file_stem(std::string_view subject, std::span<const std::string> taken);

struct page_cell {
  std::string text;
  bool is_best = false;
  /// Is set to the left, and may take several lines.
  bool is_words = false;
};

/// One HTML page that loads nothing and runs no script. All text that it is given is escaped.
class page {
 public:
  explicit page(std::string title) : title_(std::move(title)) {}

  /// A heading, and its `link` at the top of the page.
  void section(std::string_view title, std::string_view link);
  void paragraph(std::string_view text);
  void list(const std::vector<std::string>& items);
  /// The first cell of a row names it.
  void table(std::span<const std::string> header, const std::vector<std::vector<page_cell>>& rows);
  /// `subject` names the file as which it can be saved.
  void plot(std::string_view subject, std::string svg);
  /// The same for plots that stand side by side, as far as there is room. Their names are their subjects.
  void plots_in_row(std::vector<named_text> plots);

  [[nodiscard]] std::string html() const;
  /// As SVG files, whose names are safe and differ.
  [[nodiscard]] const std::vector<named_text>& plots() const { return plots_; }

 private:
  std::string title_;
  int sections_ = 0;
  std::string links_;
  std::string body_;
  std::vector<named_text> plots_;
  std::vector<std::string> stems_;
};

}  // namespace multilabel::cli
