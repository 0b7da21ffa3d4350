#pragma once

#include <vector>

#include "../page.hpp"
#include "analysis.hpp"
#include "results_table.hpp"

namespace multilabel::cli::comparison {

/// The page of a study, with its plots.
page make_report(const analysis& study, const std::vector<label_profile>& profiles);

}  // namespace multilabel::cli::comparison
