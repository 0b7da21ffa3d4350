#include "curve_plots.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "compare/svg.hpp"
#include "text.hpp"

namespace multilabel::cli {
namespace {

namespace colour = comparison::colour;
using comparison::anchor;
using comparison::point;

/// A drawing whose two axes run from 0 to 1.
class unit_square {
 public:
  unit_square(std::string_view title, std::string_view across, std::string_view up, double size)
      : drawing(size, size + 20, title), x_{0, 1, 56, size - 16}, y_{0, 1, size - 32, 40} {
    constexpr double step = 0.2;
    drawing.x_grid(x_, y_.to, y_.from, across, step);
    for (const double tick : y_.ticks(5, step)) {
      drawing.line({at(0, tick), at(1, tick)}, {.colour = colour::faint});
      drawing.text({x_.from - 7, y_(tick)}, rounded(tick), {.at = anchor::end, .size = 11, .colour = colour::grey});
    }
    drawing.text({16, y_(0.5)}, up, {.at = anchor::middle, .size = 12, .upright = true});
  }

  [[nodiscard]] point at(double x, double y) const { return {x_(x), y_(y)}; }

  comparison::svg drawing;

 private:
  comparison::axis x_;
  comparison::axis y_;
};

}  // namespace

std::string precision_recall_plot(std::string_view title, std::span<const curve_point> curve, double chance,
                                  double size) {
  constexpr double finest_recall = 0.004;  // about a unit of the drawing
  unit_square plot(title, "Recall", "Precision", size);
  plot.drawing.line({plot.at(0, chance), plot.at(1, chance)}, {.colour = colour::grey, .dashed = true});
  // A step for each point, as PR-AUC sums them.
  std::vector<point> steps;
  double reached = 0;
  for (const curve_point& next : curve) {
    if (next.recall - reached < finest_recall && &next != &curve.back()) continue;
    steps.insert(steps.end(), {plot.at(reached, next.precision), plot.at(next.recall, next.precision)});
    reached = next.recall;
  }
  plot.drawing.line(steps, {.colour = colour::blue, .width = 2});
  return plot.drawing.finish();
}

std::string calibration_plot(std::string_view title, std::span<const calibration_bin> bins, double size) {
  constexpr double enough_cells = 20;
  unit_square plot(title, "Mean score", "Share that is true", size);
  plot.drawing.line({plot.at(0, 0), plot.at(1, 1)}, {.colour = colour::grey, .dashed = true});
  std::vector<point> points;
  for (const calibration_bin& bin : bins) points.push_back(plot.at(bin.mean_score, bin.true_share));
  plot.drawing.line(points, {.colour = colour::vermilion, .width = 1.5});
  for (std::size_t k = 0; k < bins.size(); ++k)
    plot.drawing.dot(points[k], colour::vermilion, bins[k].cells >= enough_cells);
  return plot.drawing.finish();
}

}  // namespace multilabel::cli
