#pragma once

#include <algorithm>
#include <chrono>

#include <multilabel/core/jobs.hpp>
#include <multilabel/detail/measures/listed_scores.hpp>
#include <multilabel/detail/validation/scorer.hpp>

/// Predicting rows for their measures, a batch at a time.
namespace multilabel::detail {

/// The most scores that a batch holds.
inline constexpr Index batch_cells = 4'000'000;

/// How many of each row's highest scores are looked at, where that need not be all of them.
inline Index usual_top_scores(Index rows, Index labels) {
  constexpr Index many_labels = 1000;
  constexpr Index top_of_many = 100;
  return labels > many_labels && area(rows, labels) > batch_cells ? top_of_many : labels;
}

/// Models score in blocks that divide 192 rows, so that batches of a multiple of that change no score.
inline Index batch_rows(Index labels) {
  constexpr Index block = 192;
  const Index most = std::max<Index>(1, batch_cells / std::max<Index>(1, labels));
  return most < block ? most : most - most % block;
}

class stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Gives `visit` the prediction of each row of `x`, and returns the seconds that the model took. A row has all its
/// scores, or only its `top` highest if the model can find those without the others.
template <class = void>
double predict_rows(const scorer& model, const feature_view& x, Index top, const context& caller, row_visitor visit) {
  const bool ranks = model.predict_top && top < model.labels;
  const Index size = batch_rows(ranks ? top : model.labels);
  context run = without_repeated_warnings(with_pool(caller));
  run.account.hold(model.bytes * run.account.models, "the model");
  const context inner = x.rows() > size ? without_progress(run) : run;
  double seconds = 0;
  Index begin = 0;
  do {  // once even without rows, so that the model checks the columns
    const Index end = std::min(x.rows(), begin + size);
    const feature_view rows = end - begin == x.rows() ? x : x.select_rows(indices(begin, end));
    const stopwatch clock;
    const auto pass_on = [&](const auto& batch) {
      seconds += clock.seconds();
      visit_rows(batch, begin, visit);
    };
    ranks ? pass_on(model.predict_top(rows, top, inner)) : pass_on(model.predict(rows, inner));
    check_stop(run);
    if (x.rows() > size) report_progress(run, "predicting", end, x.rows());
    begin = end;
  } while (begin < x.rows());
  return seconds;
}

}  // namespace multilabel::detail
