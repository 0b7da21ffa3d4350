#pragma once

#include <string>
#include <vector>

#include "../text.hpp"
#include "sheet.hpp"
#include "study.hpp"

/// Other tools in a study: the folds that they are to use, and the results that they bring.
namespace multilabel::cli::comparison {

/// NAME.csv, which has each row's part in each fold, and NAME.txt for `--fold-dir` if one number a row can say that.
std::vector<named_text> folds_files(const study_data& set);

/// The methods that `peers` have on the `datasets`, each once.
std::vector<std::string> peer_methods(const std::vector<sheet>& peers, const std::vector<std::string>& datasets);

/// Throws unless `peer` has some of the `datasets` and none of our own `methods`, and warns if it lacks a data set.
void check_peer(const sheet& peer, const std::vector<std::string>& datasets, const std::vector<std::string>& methods,
                const context& run);

/// The usual measures among the columns of `header` that every peer has too; none without a peer.
std::vector<std::string> shared_measures(std::vector<std::string> header, const std::vector<sheet>& peers);

/// Adds the rows of `peer` that are on the data sets of `results`.
void include_peer(const sheet& peer, sheet& results);

}  // namespace multilabel::cli::comparison
