#include "prediction_writer.hpp"

#include <cmath>
#include <utility>

#include <nlohmann/json.hpp>

#include "layout.hpp"
#include "text.hpp"

namespace multilabel::cli {

prediction_writer::prediction_writer(output& target, const schema& labels, prediction_layout layout, bool as_json)
    : target_(&target), names_(labels.names()), layout_(layout), as_json_(as_json), is_terminal_(target.is_terminal()) {
  for (const std::string& name : names_) {
    cells_.push_back(as_text(name));
    if (layout != prediction_layout::list || as_json || name.find(';') == std::string::npos) continue;
    fail<invalid_option>("the label ", shown(name), " has a ';', which stands between the labels of a list; use ",
                         "another layout, or --format json");
  }
}

void prediction_writer::start(const std::vector<std::string>& leading, bool has_id) {
  if (std::exchange(has_started_, true)) return;
  std::vector<std::string> columns = leading;
  if (layout_ == prediction_layout::list) columns.emplace_back("labels");
  if (layout_ == prediction_layout::ranked) columns.insert(columns.end(), {"rank", "label", "score"});
  if (layout_ == prediction_layout::wide) columns.insert(columns.end(), names_.begin(), names_.end());
  for (std::size_t k = 0; k < leading.size(); ++k) {
    if (!has_name(std::span(columns).subspan(k + 1), leading[k])) continue;
    fail<invalid_option>("the output would have two columns named ", shown(leading[k]),
                         "; rename that column or label in the input, or do not keep it");
  }
  for (std::string& name : columns) name = as_text(name);
  if (!as_json_) {
    pending_ = join(columns, ",") + "\n";
    return;
  }
  const bool has_others = leading.size() > (has_id ? 1U : 0U) || layout_ != prediction_layout::wide;
  pending_ = concat("{", has_id ? "\"id_name\":" + columns[0] + "," : "",
                    has_others ? "\"columns\":[" + join(columns, ",") + "]," : "", "\"label_names\":[",
                    join(cells_, ","), "],\"predictions\":[");
}

void prediction_writer::lead_with(Index number) { leading_ += concat(number, ','); }

void prediction_writer::lead_with(std::string_view cell) {
  // A number such as -7 is no formula, and must still match when the output is joined to its input.
  leading_ += !as_json_ && parse_number(cell) ? std::string(cell) : as_text(cell);
  leading_ += ',';
}

void prediction_writer::write(std::span<const double> cells) {
  start_line();
  for (const double& cell : cells) {
    if (&cell != cells.data()) pending_ += ',';
    append_number(cell);
  }
  end_line();
}

void prediction_writer::write(std::span<const scored_label> chosen) {
  if (layout_ == prediction_layout::list) {
    std::vector<std::string> listed;
    bool is_plain = true;
    for (const scored_label& each : chosen) {
      listed.push_back((as_json_ ? cells_ : names_)[each.label]);
      is_plain = is_plain && cells_[each.label] == names_[each.label];
    }
    start_line();
    if (as_json_) {
      pending_ += "[" + join(listed, ",") + "]";
    } else {
      pending_ += is_plain ? join(listed, ";") : as_text(join(listed, ";"));
    }
    end_line();
    return;
  }
  for (std::size_t place = 0; place < chosen.size(); ++place) {
    start_line();
    pending_ += concat(place + 1, ',', cells_[chosen[place].label], ',');
    append_number(chosen[place].score);
    end_line();
  }
}

void prediction_writer::flush() {
  target_->write(pending_);
  pending_.clear();
}

void prediction_writer::finish() {
  if (as_json_) pending_ += "\n]}\n";
  flush();
  target_->commit();
}

std::string prediction_writer::as_text(std::string_view text) const {
  if (as_json_) return json(text).dump(-1, ' ', false, json::error_handler_t::replace);
  return csv_cell(is_terminal_ ? printable_name(text) : std::string(text));
}

void prediction_writer::start_line() {
  if (as_json_) pending_ += std::exchange(has_lines_, true) ? ",\n[" : "\n[";
  pending_ += leading_;
}

void prediction_writer::end_line() {
  constexpr std::size_t most_pending = 1U << 20U;
  pending_ += as_json_ ? ']' : '\n';
  if (pending_.size() >= most_pending) flush();
}

void prediction_writer::append_number(double value) {
  if (value == 0 || value == 1) {  // as all cells are, unless they are scores
    pending_ += value == 0 ? '0' : '1';
  } else if (as_json_ && !std::isfinite(value)) {
    pending_ += "null";
  } else {
    cli::append(pending_, value);
  }
}

}  // namespace multilabel::cli
