#pragma once

#include <memory>
#include <optional>
#include <utility>

#include <multilabel/core/memory.hpp>
#include <multilabel/detail/read/joined_tables.hpp>
#include <multilabel/detail/read/table_reader.hpp>
#include <multilabel/io/read_dataset.hpp>

namespace multilabel::detail {

/// The rows of a table, with the labels of another if the options name one.
template <class = void>
class table_batches final : public row_batches {
 public:
  table_batches(const byte_source& source, read_request request, const context& run)
      : options_(request.options), run_(run) {
    if (!options_.label_file.empty() && request.is_labelled()) read_label_file(request);
    table_.emplace(open_input(source), std::move(request),
                   labels_ ? with_memory_held(run, memory_of(*labels_), "the labels") : run);
  }

  dataset read(Index most_rows, std::size_t most_bytes) override {
    dataset rows = labels_ ? table_->read() : table_->read(most_rows, most_bytes);
    if (std::exchange(has_read_, true) && labels_) return rows;  // none, after the one batch of a join
    if (labels_ && rows.id_name().empty()) warn_of_shared_column();
    if (labels_) rows = joined(rows, *labels_, options_.label_file, run_);
    return options_.drop_unknown ? without_unknown_rows(rows, run_) : rows;
  }

 private:
  /// Leaves `request` with what is still to be read.
  [[gnu::cold]] void read_label_file(read_request& request) {
    read_request own = request;
    own.part = table_part::labels;
    own.options.keep.clear();
    own.options.file_format = file_format::detect;
    table_reader<> table(input_file(options_.label_file), std::move(own), run_);
    labels_ = table.read();
    request.part = table_part::features;
    request.elsewhere = label_columns_ = table.column_names();
    request.options.labels = {};
    request.options.label_list.clear();
  }

  /// A column that both tables have is most likely a key, and they may be sorted differently.
  [[gnu::cold]] void warn_of_shared_column() {
    const name_index theirs(std::exchange(label_columns_, {}));
    for (const std::string& name : theirs.size() > 0 ? table_->column_names() : std::vector<std::string>{}) {
      if (theirs.find(name) == name_index::absent) continue;
      warn(run_, options_.label_file, ": its rows are matched by position, although both tables have the column ",
           shown(name), "; to match by that, name it in ", option_key{"id"});
      return;
    }
  }

  read_options options_;
  context run_;
  std::optional<dataset> labels_;
  std::vector<std::string> label_columns_;
  std::optional<table_reader<>> table_;
  bool has_read_ = false;
};

MULTILABEL_ENGINE std::unique_ptr<row_batches> open_rows(const byte_source& source, const read_options& options,
                                                         const schema* features, const schema* labels,
                                                         const context& run) {
  read_request request{.options = options};
  if (features != nullptr) request.features = *features;
  if (labels != nullptr) request.labels = *labels;
  return std::make_unique<table_batches<>>(source, std::move(request), run);
}

}  // namespace multilabel::detail
