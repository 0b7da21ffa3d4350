#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/core/error.hpp>
#include <multilabel/core/index.hpp>
#include <multilabel/core/instruction_set.hpp>
#include <multilabel/detail/base/access.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/memory_account.hpp>

namespace multilabel {
namespace detail {

class thread_pool;

}  // namespace detail

/// How far a stage of the work has come. Valid during the callback only.
class progress {
 public:
  /// `done` of the `total` steps of `stage` are done.
  progress(std::string_view stage, Index done, Index total) : stage_(stage), done_(done), total_(total) {}

  /// What is being done, in a few words.
  [[nodiscard]] std::string_view stage() const { return stage_; }
  /// How many of its steps are done.
  [[nodiscard]] Index done() const { return done_; }
  /// The value of `done()` at the end of the stage, or 0 if that is not known.
  [[nodiscard]] Index total() const { return total_; }

 private:
  std::string_view stage_;
  Index done_;
  Index total_;
};

/// Something that the caller should know although the work went on.
class warning {
 public:
  /// A warning that names no option.
  explicit warning(std::string message) : message_{std::move(message)} {}

  /// What happened, in words.
  [[nodiscard]] const std::string& message() const { return message_.text; }

  /// The keys of the options of reading that the message names, in its order.
  template <class = void>
  [[nodiscard]] std::vector<std::string> option_keys() const {
    return message_.keys();
  }

  /// The message with the text `spell(key)` in place of each of those keys and its quotes, such as a program's flag.
  template <std::invocable<std::string_view> Spell>
  [[nodiscard]] std::string message_with(const Spell& spell) const {
    return message_.respelled(spell);
  }

 private:
  friend detail::access;

  warning(detail::keyed_text message, std::string_view topic) : message_(std::move(message)), topic_(topic) {}
  /// What warnings that repeat each other have in common.
  [[nodiscard]] const std::string& topic() const { return topic_.empty() ? message() : topic_; }

  detail::keyed_text message_;
  std::string topic_;
};

/// How to run, as opposed to what to learn: no field changes a result, except that `instructions` moves its rounding,
/// and that `automatic` chooses its members to fit the budget.
/// The callbacks may be called from any worker, but within one call of the library never concurrently.
struct context {
  /// The most threads to use, nested work included; 0 means every core that the process may use.
  int threads = 0;
  /// Called as the work advances, with its stage and how much of that is done.
  std::function<void(const progress&)> on_progress = {};
  /// Called with each warning. The library prints nothing, so without this a warning is not seen.
  std::function<void(const warning&)> on_warning = {};
  /// Polled during the work, which throws `cancelled` once this returns true.
  std::function<bool()> stop_requested = {};
  /// The most bytes that a call, with all its threads, may allocate. It takes fewer threads to stay within them, and
  /// throws `budget_exceeded` if one is too many. 0 means the memory that the process may use.
  std::size_t memory_budget = 0;
  /// The instructions of the numeric kernels. Name a set, and their rounding is the same on every machine.
  instruction_set instructions = instruction_set::automatic;
  /// The library's record of how much of the budget is in use. Leave it as it is.
  detail::memory_account account = {};
  /// The library's threads for the call. Leave it as it is.
  std::shared_ptr<detail::thread_pool> pool = {};
};

namespace detail {

inline void check_stop(const context& run) {
  if (run.stop_requested && run.stop_requested()) throw cancelled("stopped on request");
}

MULTILABEL_ENGINE void warn_with(const context& run, std::string_view topic, text_parts parts);

/// A warning whose details may differ from fold to fold. All those on one `topic` count as repeats of the first.
template <class... Parts>
void warn_about(const context& run, std::string_view topic, const Parts&... parts) {
  warn_with(run, topic, {parts...});
}

template <class... Parts>
void warn(const context& run, const Parts&... parts) {
  warn_with(run, {}, {parts...});
}

inline void report_progress(const context& run, std::string_view stage, Index done, Index total) {
  if (run.on_progress) run.on_progress(progress{stage, done, total});
}

/// The same context for a step whose caller reports the progress.
inline context without_progress(context run) {
  run.on_progress = nullptr;
  return run;
}

/// The same context for a part of `stage` that starts when `done` of its `total` steps are.
MULTILABEL_ENGINE context progress_within(context run, std::string_view stage, Index done, Index total);

/// The same context for the part of `stage` that lies between two shares of it. Whatever the part reports counts there.
MULTILABEL_ENGINE context progress_between(context run, std::string_view stage, double from, double to);

/// The same context, but a warning that it has passed on is not passed on again.
MULTILABEL_ENGINE context without_repeated_warnings(context run);

MULTILABEL_ENGINE double memory_budget(const context& run);

/// Whether `bytes` more, over all workers, fit into the budget.
inline bool fits_in_all(const context& run, double bytes) {
  constexpr double always_there = 16e6;  // spares a small job the questions to the system
  const double total = run.account.held + bytes;
  return (run.memory_budget == 0 && total < always_there) || total <= memory_budget(run);
}

/// Whether this work has room for `bytes` more.
inline bool has_room(const context& run, double bytes) { return fits_in_all(run, bytes * run.account.workers); }

/// How many things of `bytes_each` this work has room for: at least 1, and at most `wanted`.
MULTILABEL_ENGINE Index affordable(const context& run, Index wanted, double bytes_each);

/// Refuses `job` unless its `bytes` fit beside what is in use. `mend` tells the user how to need less.
MULTILABEL_ENGINE void require_memory(const context& run, double bytes, std::string_view job, std::string_view mend);

/// The context for work that runs while `bytes` are in use. `use` is a string literal.
[[nodiscard]] inline context holding(context run, double bytes, const char* use) {
  run.account.hold(bytes * run.account.workers, use);
  return run;
}

/// `require_memory`, then `holding`.
[[nodiscard]] inline context reserve(const context& run, double bytes, const char* use, std::string_view mend) {
  require_memory(run, bytes, use, mend);
  return holding(run, bytes, use);
}

/// `require_memory` for bytes that stay in the fitted model, and so count once for each member of an ensemble.
MULTILABEL_ENGINE void require_for_model(const context& run, double bytes, std::string_view job, std::string_view mend);

/// `reserve` for such bytes.
[[nodiscard]] inline context reserve_for_model(context run, double bytes, const char* use, std::string_view mend) {
  require_for_model(run, bytes, use, mend);
  run.account.hold(bytes * run.account.models, use);
  return run;
}

/// The memory of a prediction: a score and a label for each cell, unless the model needs more.
inline constexpr double prediction_cell_bytes = sizeof(double) + sizeof(int);

[[nodiscard]] inline context reserve_prediction(const context& run, Index rows, Index labels,
                                                double cell_bytes = prediction_cell_bytes) {
  return reserve(run, cell_bytes * area(rows, labels), "the prediction", "predict fewer rows at a time");
}

inline void require_prediction(const context& run, Index rows, Index labels,
                               double cell_bytes = prediction_cell_bytes) {
  static_cast<void>(reserve_prediction(run, rows, labels, cell_bytes));
}

}  // namespace detail
}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/base/context_engine.hpp>
#endif
