#pragma once

#include <cstddef>
#include <limits>

#include <multilabel/core/concepts.hpp>
#include <multilabel/core/context.hpp>
#include <multilabel/core/dataset.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/footprint.hpp>

/// One memory budget for several calls, and for what the caller keeps between them.
namespace multilabel {

namespace detail {

/// An estimate of memory as a whole number, which is at least 0 and cannot overflow.
constexpr std::size_t whole_bytes(double bytes) {
  constexpr std::size_t most = std::numeric_limits<std::size_t>::max() / 2;
  if (bytes <= 0) return 0;
  return bytes < static_cast<double>(most) ? static_cast<std::size_t>(bytes) : most;
}

MULTILABEL_ENGINE double feature_bytes(const feature_view& x);
MULTILABEL_ENGINE double dataset_bytes(const dataset& data);

}  // namespace detail

/// About how many bytes the cells of `x` take, if they are its own.
inline std::size_t memory_of(const feature_view& x) { return detail::whole_bytes(detail::feature_bytes(x)); }

/// About how many bytes the features and labels of `data` take, with their names.
inline std::size_t memory_of(const dataset& data) { return detail::whole_bytes(detail::dataset_bytes(data)); }

/// About how many bytes a fitted model takes. A part of your own counts nothing.
template <multilabel_model Model>
std::size_t memory_of(const Model& model) {
  return detail::whole_bytes(detail::footprint(model));
}

/// The context for work beside `bytes` that the caller holds: the memory budget is for both together.
/// A refusal may name them by `use`, such as "the data", which must outlive the context and its copies.
[[nodiscard]] inline context with_memory_held(const context& run, std::size_t bytes, const char* use) {
  return detail::holding(run, static_cast<double>(bytes), use);
}

/// How many more bytes the work under `run` may take.
inline std::size_t memory_left(const context& run) {
  return detail::whole_bytes((detail::memory_budget(run) - run.account.held) / run.account.workers);
}

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/views/memory_engine.hpp>
#endif
