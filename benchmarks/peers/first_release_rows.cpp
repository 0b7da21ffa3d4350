// Usage: first_release_rows TRAINING_ROWS TEST_ROWS ecc|rakel
// One row at a time with the headers of release 1.0, where that takes a call of `predict`. The rows are dense.

#include <fstream>
#include <iostream>
#include <string>

#include <multilabel/chains/chain_ensemble.hpp>
#include <multilabel/label_sets/rakel.hpp>

#include "support/single_rows.hpp"

namespace ml = multilabel;

namespace {

template <class Matrix>
Matrix read(const std::string& path, ml::Index rows, ml::Index cols) {
  Matrix cells(rows, cols);
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit);
  file.read(reinterpret_cast<char*>(cells.data()), cells.size() * static_cast<ml::Index>(sizeof(cells(0))));
  return cells;
}

template <class Learner>
double seconds(const std::string& training, const std::string& test) {
  const ml::context one_thread{.threads = 1};
  const auto shape = read<Eigen::MatrixXi>(training + "/shape", 3, 1);
  const auto model = Learner{}.fit(read<Eigen::MatrixXd>(training + "/values", shape(0), shape(1)),
                                   read<Eigen::MatrixXi>(training + "/labels", shape(0), shape(2)), one_thread);
  const ml::Index rows = read<Eigen::MatrixXi>(test + "/shape", 1, 1)(0);
  const ml::benchmarks::rows_in_order x = read<Eigen::MatrixXd>(test + "/values", rows, shape(1));
  ml::prediction out;
  return ml::benchmarks::seconds_per_row(rows, [&](ml::Index i) {
    out = model.predict(Eigen::Map<const ml::benchmarks::rows_in_order>(&x(i, 0), 1, x.cols()), one_thread);
  });
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) return 2;
  const auto time = std::string(argv[3]) == "ecc" ? seconds<ml::chain_ensemble<>> : seconds<ml::rakel<>>;
  std::cout << "seconds " << time(argv[1], argv[2]) << '\n';
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
