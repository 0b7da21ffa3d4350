#pragma once

#include <string>
#include <vector>

#include "../text.hpp"
#include "findings.hpp"

namespace multilabel::cli::comparison {

/// Each table of a study as NAME.tex, for the package booktabs, and as NAME.md.
std::vector<named_text> paper_tables(const analysis& study, const std::vector<label_profile>& profiles);

}  // namespace multilabel::cli::comparison
