#pragma once

#include <vector>

#include <multilabel/detail/read/remembered_options.hpp>
#include <multilabel/io/input_columns.hpp>

namespace multilabel::detail {

MULTILABEL_ENGINE std::vector<input_column> list_input_columns(const schema& features) {
  const read_request request = recalled({.features = features});
  const schema& in_file = *request.features;
  std::vector<input_column> columns(in_file.size());
  Index first = 0;
  for (Index j = 0; j < in_file.size(); ++j) {
    input_column& next = columns[j] = {.name = in_file.name(j), .first = first};
    if (in_file.is_nominal(j)) next.kind = input_kind::category;
    if (in_file.is_text(j)) next.kind = input_kind::text;
    if (has_name(request.options.date, next.name)) {
      next.kind = input_kind::date;
      next.features = std::ssize(date_features<>::columns_of(next.name));
    }
    first += next.features;
  }
  return columns;
}

MULTILABEL_ENGINE read_options recall_options(const schema& features) {
  return recalled({.features = features}).options;
}

}  // namespace multilabel::detail
