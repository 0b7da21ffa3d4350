#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <multilabel/core/ranked_labels.hpp>

#include "output.hpp"

namespace multilabel::cli {

enum class prediction_layout : std::uint8_t {
  /// A column for each label.
  wide,
  /// One column that lists the labels.
  list,
  /// A line for each of a row's labels, with its rank and score.
  ranked
};

/// Writes predictions as they come, as CSV or as `{"label_names": [...], "predictions": [[...], ...]}`. Each line
/// starts with the cells that lead its row, such as an id.
class prediction_writer {
 public:
  /// Throws `invalid_option` if the layout cannot tell these labels apart.
  prediction_writer(output& target, const schema& labels, prediction_layout layout, bool as_json);

  /// Only the first call counts. `leading` names the cells that lead a row, of which the first may be its id.
  void start(const std::vector<std::string>& leading, bool has_id);

  void start_row() { leading_.clear(); }
  void lead_with(Index number);
  void lead_with(std::string_view cell);

  /// Writes the row in the wide layout.
  void write(std::span<const double> cells);
  /// Writes it in one of the others.
  void write(std::span<const scored_label> chosen);

  /// Passes on what has been written.
  void flush();
  void finish();

 private:
  [[nodiscard]] std::string as_text(std::string_view text) const;
  void start_line();
  void end_line();
  void append_number(double value);

  output* target_;
  std::vector<std::string> names_;
  /// The names as cells.
  std::vector<std::string> cells_;
  prediction_layout layout_;
  bool as_json_;
  bool is_terminal_;
  bool has_started_ = false;
  bool has_lines_ = false;
  std::string leading_;
  std::string pending_;
};

}  // namespace multilabel::cli
