#pragma once

#include <multilabel/core/memory.hpp>
#include <multilabel/detail/views/view_bytes.hpp>

namespace multilabel::detail {

MULTILABEL_ENGINE double feature_bytes(const feature_view& x) { return cell_bytes(x); }

MULTILABEL_ENGINE double dataset_bytes(const dataset& data) {
  const feature_view& x = data.features();
  double kept = 0;
  for (const kept_column& each : data.kept()) kept += string_bytes(each.cells);
  return cell_bytes(x) + area(x.rows(), sizeof(feature_row)) + schema_bytes(x.schema()) +
         label_bytes(access::data(data).labels) + area(std::ssize(data.ids()), sizeof(std::string)) +
         schema_bytes(data.label_schema()) + kept;
}

}  // namespace multilabel::detail
