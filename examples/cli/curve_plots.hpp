#pragma once

#include <span>
#include <string>
#include <string_view>

#include <multilabel/validation/diagnosis.hpp>

/// The plots of a verdict, as SVG. Each is a square of about `size` units.
namespace multilabel::cli {

/// `chance` is the precision of guessing.
std::string precision_recall_plot(std::string_view title, std::span<const curve_point> curve, double chance,
                                  double size);
std::string calibration_plot(std::string_view title, std::span<const calibration_bin> bins, double size);

}  // namespace multilabel::cli
