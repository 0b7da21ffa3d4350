#include <algorithm>
#include <cmath>
#include <iterator>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <multilabel/core/memory.hpp>

#include "inputs.hpp"
#include "output.hpp"
#include "prediction_writer.hpp"
#include "text.hpp"

namespace multilabel::cli {
namespace {

/// How many rows to predict at once, since with very many labels a whole batch of scores would be too large. Models
/// score in blocks that divide 192 rows, so that among multiples of that the choice changes no score.
Index rows_at_once(Index labels, const context& run) {
  constexpr Index most_cells = 4'000'000;
  constexpr Index block = 192;
  constexpr Index cell_bytes = 64;  // an ensemble has several predictions at once
  const Index most = std::max<Index>(1, most_cells / std::max<Index>(1, labels));
  if (most < block) return most;
  const auto affordable = static_cast<Index>(memory_left(run)) / (block * cell_bytes * std::max<Index>(1, labels));
  return block * std::clamp<Index>(affordable, 1, most / block);
}

/// Which labels of a row are written: those that meet every condition.
struct label_choice {
  std::optional<Index> top;
  std::optional<double> min_score;
  /// Only those of the model's label set.
  bool is_predicted = true;

  /// How many of the best labels are asked for at first. Without `top`, more are if those do not suffice.
  [[nodiscard]] Index first_depth() const {
    constexpr Index usual = 32;
    return top.value_or(usual);
  }

  /// Those of row `i`, best first.
  [[nodiscard]] std::vector<scored_label> of(const ranked_labels& ranked, Index i) const {
    const std::span<const int> label_set = ranked.predicted(i);
    std::vector<scored_label> chosen;
    for (const scored_label& each : ranked.top(i)) {
      if (min_score && each.score < *min_score) break;
      if (!is_predicted || std::binary_search(label_set.begin(), label_set.end(), each.label)) chosen.push_back(each);
    }
    return chosen;
  }

  /// Whether a chosen label may lie below rankings of that depth.
  [[nodiscard]] bool needs_more(const ranked_labels& ranked, Index depth) const {
    for (Index i = 0; !top && i < ranked.rows(); ++i) {
      if (std::ssize(ranked.top(i)) < depth || (min_score && ranked.top(i).back().score < *min_score)) continue;
      if (!is_predicted || of(ranked, i).size() < ranked.predicted(i).size()) return true;
    }
    return false;
  }
};

/// Predicts and writes the rows of a file, a batch at a time.
class row_predictions {
 public:
  row_predictions(const any_model& model, label_choice choice, prediction_layout layout, bool wants_scores,
                  prediction_writer& writer)
      : model_(&model), choice_(choice), layout_(layout), wants_scores_(wants_scores), writer_(&writer) {}

  /// The header waits for the first rows, so a file without the model's columns writes nothing.
  void start(const std::string& id_name, const std::vector<std::string>& kept) {
    std::vector<std::string> leading;
    if (!id_name.empty() || layout_ != prediction_layout::wide) leading.push_back(id_name.empty() ? "row" : id_name);
    std::copy_if(kept.begin(), kept.end(), std::back_inserter(leading),
                 [&](const std::string& name) { return name != id_name; });
    writer_->start(leading, !id_name.empty());
  }

  void write(const feature_view& batch, const batch_reader& reader, const context& run) {
    const bool takes_all = layout_ == prediction_layout::wide && !choice_.top && !choice_.min_score;
    const Index labels = model_->label_schema().size();
    const Index most_rows = rows_at_once(
        !takes_all && choice_.top && model_->ranks_natively() ? std::min(labels, *choice_.top) : labels, run);
    for (Index begin = 0; begin < batch.rows(); begin += most_rows) {
      std::vector<Index> rows(std::min(most_rows, batch.rows() - begin));
      std::iota(rows.begin(), rows.end(), begin);
      takes_all ? write_all_labels(batch.select_rows(rows), begin, reader, run)
                : write_chosen(batch.select_rows(rows), begin, reader, run);
      writer_->flush();
    }
  }

 private:
  /// `i` is the row's place in the reader's batch.
  void start_row(const batch_reader& reader, Index i) {
    writer_->start_row();
    if (!reader.ids().empty()) {
      writer_->lead_with(reader.ids()[i]);
    } else if (layout_ != prediction_layout::wide) {
      writer_->lead_with(written_);
    }
    for (const kept_column& kept : reader.kept()) {
      if (kept.name != reader.id_name()) writer_->lead_with(kept.cells[i]);
    }
    ++written_;
  }

  void write_all_labels(const feature_view& x, Index first, const batch_reader& reader, const context& run) {
    const prediction result = model_->predict(x, run);
    std::vector<double> cells(result.scores.cols());
    for (Index i = 0; i < x.rows(); ++i) {
      for (Index j = 0; j < result.scores.cols(); ++j)
        cells[j] = wants_scores_ ? result.scores(i, j) : result.labels(i, j);
      start_row(reader, first + i);
      writer_->write(cells);
    }
  }

  void write_chosen(const feature_view& x, Index first, const batch_reader& reader, const context& run) {
    const Index labels = model_->label_schema().size();
    depth_ = std::max(depth_, choice_.first_depth());
    ranked_labels ranked = predict_top(*model_, x, depth_, run);
    while (depth_ < labels && choice_.needs_more(ranked, depth_)) ranked = predict_top(*model_, x, depth_ *= 8, run);
    for (Index i = 0; i < x.rows(); ++i) {
      start_row(reader, first + i);
      const std::vector<scored_label> chosen = choice_.of(ranked, i);
      if (layout_ != prediction_layout::wide) {
        writer_->write(chosen);
        continue;
      }
      std::vector<double> cells(labels);
      for (const scored_label& each : chosen) cells[each.label] = wants_scores_ ? each.score : 1;
      writer_->write(cells);
    }
  }

  const any_model* model_;
  label_choice choice_;
  prediction_layout layout_;
  bool wants_scores_;
  prediction_writer* writer_;
  Index written_ = 0;
  Index depth_ = 0;
};

struct predict_call {
  std::string model_file;
  std::string file;
  bool wants_scores = false;
  std::optional<int> top;
  std::optional<double> min_score;
  std::string layout_name;
  threshold_flags thresholds;
  std::string output_path = "-";
  data_flags data;

  [[nodiscard]] prediction_layout layout() const {
    if (layout_name.empty()) return top || min_score ? prediction_layout::ranked : prediction_layout::wide;
    if (layout_name != "wide" && layout_name != "list") {
      fail<invalid_option>("--layout is ", shown(layout_name), "; it must be one of wide, list");
    }
    if (layout_name == "list" && wants_scores) fail<invalid_option>("a list has no scores; for those use --top K");
    return layout_name == "list" ? prediction_layout::list : prediction_layout::wide;
  }

  void run(console& out) const {
    const prediction_layout chosen_layout = layout();
    if (wants_scores && thresholds.are_given() && !top && !min_score) {
      fail<invalid_option>("a threshold changes the labels, and not the scores; leave out --scores");
    }
    check_one_standard_input({model_file, file, thresholds.file()});
    check_output(output_path, data.inputs({file}, {model_file, thresholds.file()}));
    const any_model saved = read_model(model_file, out.run());
    const context reading = with_memory_held(out.run(), memory_of(saved), "the model");
    const any_model model = thresholds.applied_to(saved, reading);
    output target(output_path, out);
    prediction_writer writer(target, model.label_schema(), chosen_layout, out.wants_json());
    row_predictions rows(model, {top, min_score, thresholds.are_given() || (!top && !min_score)}, chosen_layout,
                         wants_scores, writer);
    const std::vector<std::string> kept = data.options().keep;
    data.read_batches(file, model.feature_schema(), reading,
                      [&](const feature_view& batch, const batch_reader& reader) {
                        std::vector<std::string> names;
                        for (const kept_column& each : reader.kept()) names.push_back(each.name);
                        rows.start(reader.id_name(), names);
                        context predicting = with_memory_held(reading, memory_of(batch), "a batch of rows");
                        predicting.on_progress = nullptr;  // the bar follows the reading
                        rows.write(batch, reader, predicting);
                        return true;
                      });
    rows.start(data.options().id, kept);
    writer.finish();
  }
};

}  // namespace

void add_predict_command(std::vector<command>& commands) {
  const auto call = std::make_shared<predict_call>();
  commands.push_back(
      {.name = "predict",
       .summary = "Write a model's labels for each row of a file, as CSV",
       .examples = "  multilabel predict songs.model new_songs.csv\n"
                   "  multilabel predict songs.model new_songs.csv --scores --output scores.csv\n"
                   "  multilabel predict songs.model new_songs.csv.gz --id title --keep year --layout list\n"
                   "  multilabel predict songs.model new_songs.csv --top 3 --min-score 0.2",
       .arguments = {required(text("MODEL", "", call->model_file, "A file that 'train' wrote")),
                     required(text("FILE", "", call->file, data_file_help)),
                     flag("--scores", call->wants_scores, "Write each label's score, not 0 or 1"),
                     whole_number("--top", call->top, 1,
                                  "Write each row's N best labels, a line for each with its score"),
                     real_number("--min-score", call->min_score,
                                 "Write the labels that reach this score, as --top does"),
                     text("--layout", "wide|list", call->layout_name,
                          "A column for each label, or one that lists a row's labels"),
                     call->data.keep_argument(), text("--output", "OUT", call->output_path, "Write to this file")},
       .run = [call](console& out) { call->run(out); }});
  commands.back().add(call->thresholds.arguments());
  commands.back().add(call->data.arguments());
}

}  // namespace multilabel::cli
