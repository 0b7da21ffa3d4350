#include <algorithm>
#include <cmath>
#include <vector>

#include "../layout.hpp"
#include "../text.hpp"
#include "findings.hpp"
#include "plots.hpp"
#include "svg.hpp"

namespace multilabel::cli::comparison {
namespace {

constexpr double row_height = 19;

double rows(std::size_t count) { return row_height * static_cast<double>(count); }

/// The outline of a histogram of `chance` over `x`, with bins wide enough to hide that only some sums can occur.
std::string histogram(const std::vector<double>& chance, const axis& x, double base, double height) {
  const std::size_t bin = 2 * (chance.size() / 200 + 1);
  std::vector<double> bars(chance.size() / bin + 1);
  for (std::size_t sum = 0; sum < chance.size(); ++sum) bars[sum / bin] += chance[sum];
  const double tallest = *std::max_element(bars.begin(), bars.end());
  std::string outline = concat('M', x.from, ' ', base);
  for (std::size_t k = 0; k < bars.size(); ++k) {
    const double end = std::min(x.high, static_cast<double>((k + 1) * bin) - 1);
    outline += concat('V', decimals(base - height * bars[k] / tallest, 1), 'H', decimals(x(end), 1));
  }
  return concat(outline, 'V', base, 'z');
}

}  // namespace

std::string critical_difference_plot(const analysis& study, const measure_analysis& ranked) {
  const rank_tests& tests = *ranked.tests;
  const std::vector<std::string>& names = study.table.methods;
  const auto count = static_cast<double>(names.size());
  const double room = room_for(names);
  const double side = margin + room + 52;
  // With few data sets the critical difference is longer than the axis of ranks.
  const axis x{1, std::max(count, 1 + tests.nemenyi_difference), side, side + std::max(460.0, 24 * count)};
  const double axis_y = 92;
  const double bar_step = 8;
  const double names_y = axis_y + 26 + bar_step * static_cast<double>(tests.groups.size());
  const std::size_t on_left = (names.size() + 1) / 2;
  svg plot(x.to + side, names_y + rows(on_left),
           concat(title_of(ranked.name), ": mean rank on ", tests.datasets, " data sets (1 is best)"));

  const double reach = x(1 + tests.nemenyi_difference);
  plot.line({{x.from, 55}, {x.from, 61}, {x.from, 58}, {reach, 58}, {reach, 55}, {reach, 61}}, {});
  plot.text({x.from, 45},
            concat("critical difference ", decimals(tests.nemenyi_difference, 2),
                   " (Nemenyi, α = ", study.options.alpha, "); a bar joins methods that do not differ"),
            {.size = 12});
  plot.line({{x(1), axis_y}, {x(count), axis_y}}, {});
  for (std::size_t rank = 1; rank <= names.size(); ++rank) {
    const double at = x(static_cast<double>(rank));
    plot.line({{at, axis_y}, {at, axis_y - 5}}, {});
    plot.text({at, axis_y - 14}, concat(rank), {.at = anchor::middle, .size = 11});
  }

  const std::vector<std::size_t> order = ascending_order(ranked.mean_ranks);
  for (std::size_t place = 0; place < order.size(); ++place) {
    const bool left = place < on_left;
    const double rank = ranked.mean_ranks[order[place]];
    const double y = names_y + rows(left ? place : order.size() - 1 - place);
    const double edge = left ? x.from - 8 : x(count) + 8;
    const double outwards = left ? -1 : 1;
    const anchor at = left ? anchor::end : anchor::start;
    plot.line({{x(rank), axis_y}, {x(rank), y}, {edge, y}}, {.colour = colour::grey});
    plot.text({edge + 4 * outwards, y}, decimals(rank, 2), {.at = at, .size = 11, .colour = colour::grey});
    plot.text({edge + 40 * outwards, y}, names[order[place]], {.at = at, .room = room});
  }

  double y = axis_y + 12;
  for (const std::vector<std::size_t>& group : tests.groups) {
    plot.line({{x(ranked.mean_ranks[group.front()]) - 3, y}, {x(ranked.mean_ranks[group.back()]) + 3, y}},
              {.colour = colour::blue, .width = 4});
    y += bar_step;
  }
  return plot.finish();
}

std::string interval_plot(const analysis& study, const measure_analysis& ranked) {
  const rank_tests& tests = *ranked.tests;
  const std::vector<std::string>& names = study.table.methods;
  std::vector<std::size_t> order = ascending_order(ranked.mean_ranks);
  const auto difference = [&](std::size_t j) { return ranked.mean_ranks[j] - ranked.mean_ranks[study.control]; };
  const double half = tests.interval_half_width;
  const double room = room_for(names);
  const axis x{1.05 * std::min(difference(order.front()) - half, -tests.dunn_difference),
               1.05 * std::max(difference(order.back()) + half, tests.dunn_difference), 2 * margin + room,
               2 * margin + room + 560};
  std::erase(order, study.control);
  const double top = 58;
  const double bottom = top + rows(order.size());
  svg plot(x.to + 2 * margin, bottom + 48,
           concat(title_of(ranked.name), ": mean rank minus that of ", names[study.control]));

  plot.text({x.from, 42},
            concat(rounded(100 * (1 - study.options.alpha)), "% intervals, filled if without 0; dashed: the ",
                   "Bonferroni–Dunn critical difference ", decimals(tests.dunn_difference, 2)),
            {.size = 12});
  plot.x_grid(x, top, bottom, "difference of mean rank; positive is worse than the control");
  plot.line({{x(0), top}, {x(0), bottom}}, {});
  for (const double limit : {-tests.dunn_difference, tests.dunn_difference}) {
    plot.line({{x(limit), top}, {x(limit), bottom}}, {.dashed = true});
  }
  for (std::size_t place = 0; place < order.size(); ++place) {
    const double middle = difference(order[place]);
    const double y = top + rows(place) + row_height / 2;
    const bool differs = std::abs(middle) > half;
    const std::string_view side = middle < 0 ? colour::blue : colour::vermilion;
    plot.text({margin + room, y}, names[order[place]], {.at = anchor::end, .room = room});
    plot.line({{x(middle - half), y}, {x(middle + half), y}}, {.colour = differs ? side : colour::grey, .width = 2});
    plot.dot({x(middle), y}, differs ? side : colour::grey, differs);
  }
  return plot.finish();
}

std::string srd_plot(const analysis& study) {
  const srd_analysis& srd = *study.srd;
  const std::vector<std::string>& names = study.table.methods;
  const double room = std::max(room_for(names), text_width("at random"));
  const axis x{0, srd.maximum, 2 * margin + room, 2 * margin + room + 600};
  const double top = 120;
  const double bottom = top + rows(names.size());
  svg plot(x.to + 4 * margin, bottom + 48,
           concat("Sum of ranking differences over ", srd.rows, " rows (scaling: ", study.options.srd_scaling, ')'));

  plot.x_grid({0, 100, x.from, x.to}, top, bottom, "SRD as a percentage of its maximum; filled if better than chance");
  plot.shape(histogram(srd.chance, x, top, 60), "#c8c8c8");
  plot.line({{x.from, top}, {x.to, top}}, {.colour = colour::grey});
  plot.text({margin + room, top - 24}, "at random", {.at = anchor::end, .colour = colour::grey});
  const auto mark = [&](double sum, double share, anchor at, double y) {
    plot.line({{x(sum), y + 8}, {x(sum), bottom}}, {.dashed = true});
    plot.text({x(sum), y}, concat(rounded(100 * share), '%'), {.at = at, .size = 11});
  };
  mark(srd.low, study.options.alpha, anchor::end, 54);
  mark(srd.median, 0.5, anchor::middle, 40);
  mark(srd.high, 1 - study.options.alpha, anchor::start, 54);

  double y = top + row_height / 2;
  for (const std::size_t j : ascending_order(srd.sums)) {
    const bool beats_chance = srd.p_values[j] < study.options.alpha;
    const std::string_view shade = beats_chance ? colour::blue : colour::grey;
    plot.text({margin + room, y}, names[j], {.at = anchor::end, .room = room});
    plot.line({{x.from, y}, {x(srd.sums[j]), y}}, {.colour = shade, .width = 2});
    plot.dot({x(srd.sums[j]), y}, shade, beats_chance);
    plot.text({x.to + 38, y}, decimals(100 * srd.sums[j] / srd.maximum, 1), {.at = anchor::end, .size = 11});
    y += row_height;
  }
  return plot.finish();
}

}  // namespace multilabel::cli::comparison
