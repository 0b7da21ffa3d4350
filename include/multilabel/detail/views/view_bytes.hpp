#pragma once

#include <span>
#include <string>

#include <multilabel/core/feature_view.hpp>
#include <multilabel/core/label_view.hpp>
#include <multilabel/core/schema.hpp>

/// About how much memory the views take.
namespace multilabel::detail {

inline double schema_bytes(const schema& columns) {
  if (!columns.has_names()) return 0;
  double bytes = area(columns.size(), sizeof(column));
  for (Index j = 0; j < columns.size(); ++j) bytes += area(std::ssize(columns.categories(j)), sizeof(std::string));
  return bytes;
}

inline double string_bytes(std::span<const std::string> strings) {
  std::size_t bytes = strings.size_bytes();
  for (const std::string& each : strings) bytes += each.size();
  return static_cast<double>(bytes);
}

/// The cells of `x`, stored as doubles, with their columns if they are sparse.
inline double cell_bytes(const feature_view& x) {
  const feature_data& data = data_of(x);
  return (x.is_sparse() ? 12 * data.stored + area(x.cols(), sizeof(double)) : 8 * data.stored) +
         (data.texts ? string_bytes(*data.texts) : 0);
}

inline double label_bytes(const label_view& y) {
  const row_details& more = details_of(y);
  const std::size_t numbers = more.unknown.starts.size() + more.unseen.starts.size() + more.weights.size() +
                              more.groups.size() + more.times.size() + more.lines.size();
  return static_cast<double>(y.rows()) * (sizeof(Index) + sizeof(int) * y.cardinality()) +
         static_cast<double>(sizeof(double) * numbers + sizeof(int) * more.unknown.labels.size());
}

/// A fold or a sample of the rows: their positions, once as a list and once in the view, and a copy of their labels.
inline double selection_bytes(const label_view& y) { return area(y.rows(), 2 * sizeof(Index)) + label_bytes(y); }

}  // namespace multilabel::detail
