#pragma once

#include <optional>
#include <vector>

#include <multilabel/coupling/coupling_matrix.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/options.hpp>

/// Couplings without cycles, from the mutual information I of each pair of labels over the rows that know both. A tie
/// goes to the lower label. Each is a `label_order_policy` too, whose order has the parents first.
namespace multilabel {

/// Options of `chow_liu_coupling`.
struct chow_liu_coupling_options {
  /// The label that reads no other.
  Index root = 0;

  friend void list_options(auto& list, chow_liu_coupling_options& options) {
    list("root", options.root, detail::at_least(0), "the label that reads no other");
  }
};

/// Options of `trellis_coupling`.
struct trellis_coupling_options {
  /// The label in the first corner, which reads no other.
  Index root = 0;
  /// The labels in a row of the grid. Without a value, the square root of their number, rounded down.
  std::optional<Index> width = {};

  friend void list_options(auto& list, trellis_coupling_options& options) {
    list("root", options.root, detail::at_least(0), "the label that reads no other");
    list("width", options.width, detail::at_least(1).or_word("square"), "labels in a row of the grid");
  }
};

namespace detail {

struct label_graph {
  coupling_matrix parents;
  /// That in which the labels joined.
  std::vector<Index> order;
};

MULTILABEL_ENGINE label_graph grow_tree(const label_view& y, const chow_liu_coupling_options& options,
                                        const context& run);
MULTILABEL_ENGINE label_graph grow_trellis(const label_view& y, const trellis_coupling_options& options,
                                           const context& run);

}  // namespace detail

/// The spanning tree of greatest total I (Chow and Liu, 1968), directed away from the root. Each other label reads its
/// one parent, as in the Bayesian chain of Zaragoza et al., 2011.
class chow_liu_coupling {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  explicit chow_liu_coupling(chow_liu_coupling_options options = {})
      : options_(detail::checked("chow_liu_coupling", options)) {}

  [[nodiscard]] const chow_liu_coupling_options& options() const { return options_; }

  template <class = void>
  [[nodiscard]] coupling_matrix fit(const label_view& y, const context& run = {}) const {
    return detail::grow_tree(y, options_, run).parents;
  }

  /// The labels in the order in which they join the tree, so parents first.
  template <class = void>
  [[nodiscard]] std::vector<Index> order(const label_view& y, const context& run = {}) const {
    return detail::grow_tree(y, options_, run).order;
  }

 private:
  chow_liu_coupling_options options_;
};

/// The classifier trellis (Read et al., 2015): a grid that is filled row by row. Each place reads its left and upper
/// neighbours, and takes the unplaced label of greatest summed I with them.
class trellis_coupling {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  explicit trellis_coupling(trellis_coupling_options options = {})
      : options_(detail::checked("trellis_coupling", options)) {}

  [[nodiscard]] const trellis_coupling_options& options() const { return options_; }

  template <class = void>
  [[nodiscard]] coupling_matrix fit(const label_view& y, const context& run = {}) const {
    return detail::grow_trellis(y, options_, run).parents;
  }

  /// The labels in the order in which they fill the grid, so parents first.
  template <class = void>
  [[nodiscard]] std::vector<Index> order(const label_view& y, const context& run = {}) const {
    return detail::grow_trellis(y, options_, run).order;
  }

 private:
  trellis_coupling_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/coupling/structured_coupling_engine.hpp>
#endif
