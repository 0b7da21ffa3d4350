#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include <multilabel/validation/folds.hpp>

#include "peer.hpp"
#include "side_by_side.hpp"
#include "support/real_data.hpp"

/// The public data sets. Without them, a case that asks for one is skipped.
namespace multilabel::benchmarks {

inline const dataset& all_rows(const std::string& set) {
  if (!testing::has_real_data()) throw missing("no data sets; run 'make data', or set MULTILABEL_DATA_DIR");
  if (!std::filesystem::exists(testing::real_file(set))) throw missing("needs " + set + ".arff");
  return testing::real_data(set);
}

/// The set in `file`, which the program `unpacker` has compressed.
inline dataset unpacked_rows(const std::string& file, const std::string& unpacker, const read_options& options = {}) {
  const scratch_folder scratch;
  const std::filesystem::path packed = testing::data_directory() / file;
  const std::filesystem::path plain = scratch / packed.stem().string();
  const std::string command = unpacker + " -dc" + peer_files::shell_word(packed) + " >" + peer_files::shell_word(plain);
  if (!std::filesystem::exists(packed) || std::system(command.c_str()) != 0)
    throw missing("needs " + file + " and " + unpacker);
  return read_dataset(plain, options);
}

/// The rows that the first of the fixed folds trains on.
inline dataset training_rows(const std::string& set) {
  const dataset& data = all_rows(set);
  return data.select_rows(given_folds(testing::real_folds(set)).training_rows(0));
}

/// The rows that the first of the fixed folds tests.
inline dataset test_rows(const std::string& set) {
  const dataset& data = all_rows(set);
  return data.select_rows(given_folds(testing::real_folds(set)).test_rows(0));
}

}  // namespace multilabel::benchmarks
