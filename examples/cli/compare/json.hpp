#pragma once

#include <nlohmann/json_fwd.hpp>

#include "analysis.hpp"

namespace multilabel::cli::comparison {

/// The figures, ranks and tests, keyed by the names of measures, data sets and methods.
nlohmann::ordered_json as_json(const analysis& study, const std::vector<label_profile>& profiles);

}  // namespace multilabel::cli::comparison
