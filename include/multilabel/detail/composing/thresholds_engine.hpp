#pragma once

#include <limits>
#include <optional>

#include <multilabel/compose/thresholds.hpp>
#include <multilabel/detail/read/result_table.hpp>

namespace multilabel::detail {

MULTILABEL_ENGINE label_thresholds read_threshold_file(const byte_source& source, const schema& labels,
                                                       const context& run) {
  result_table<> table(source, {}, false, run);
  const std::optional<Index> label = table.column("label");
  const std::optional<Index> threshold = table.column("threshold");
  if (!label || !threshold) {
    table.lines().fail_at(0, "thresholds need the columns 'label' and 'threshold', but the header has ",
                          shown_list(table.head().names));
  }
  const name_index names(labels.names());
  label_thresholds cuts(labels.size());
  while (table.next()) {
    const int j = find_written(names, table.cell(*label));
    if (j == name_index::absent) {
      table.fail("the model has no label ", shown(table.cell(*label)), "; it has ", shown_list(names.names()));
    }
    if (cuts[j]) table.fail("the label ", shown(names.names()[j]), " has a threshold already");
    const bool is_never = same_word(table.cell(*threshold), "never");
    if (!is_never && !is_spelled_number(table.cell(*threshold))) {
      table.fail("the threshold is ", shown(table.cell(*threshold)), "; it must be a number, or never");
    }
    cuts[j] = is_never ? std::numeric_limits<double>::infinity() : table.number(*threshold);
  }
  return cuts;
}

}  // namespace multilabel::detail
