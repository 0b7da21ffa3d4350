#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/core/concepts.hpp>
#include <multilabel/detail/archive/object_codecs.hpp>
#include <multilabel/detail/base/engine.hpp>

namespace multilabel::detail {

/// A learner, transformer or coupling policy says what it makes use of:
///
///     static constexpr bool accepts_unknown_labels = true;
///     static constexpr bool accepts_weights = true;
template <class Part>
concept accepts_unknown_labels = requires { requires Part::accepts_unknown_labels; };

template <class Part>
concept accepts_weights = requires { requires Part::accepts_weights; };

/// The registered methods that accept both.
inline constexpr std::string_view methods_for_any_rows =
    "auto, boosted-trees, forest, label-tree, br, cc, ecc, cce, br-plus, pcc-fs, kernel-chain, rule-ensemble, prior";

/// Throws `invalid_input` if `y` has what `method` does not take. No name stands for a part of the user's own.
MULTILABEL_ENGINE void check_rows(std::string_view method, const label_view& y, bool takes_unknown = false,
                                  bool takes_weights = false);

/// The same for what `Part` declares.
template <class Part>
void check_accepted([[maybe_unused]] const label_view& y) {
  if constexpr (!accepts_unknown_labels<Part> || !accepts_weights<Part>) {
    std::string_view name;
    if constexpr (requires { requires tagged<model_t<Part>>; }) name = model_t<Part>::tag;
    check_rows(name, y, accepts_unknown_labels<Part>, accepts_weights<Part>);
  }
}

/// The rows that a method learns from if it accepts unknown labels and weights. A row of weight 0, or without a known
/// label, is left out before anything sees it, a scaler too. A label that no row knows counts as absent.
MULTILABEL_ENGINE std::pair<feature_view, label_view> telling_rows(const feature_view& x, const label_view& y,
                                                                   const context& run);
/// The places of those rows among all.
MULTILABEL_ENGINE std::vector<Index> telling_places(const label_view& y);

}  // namespace multilabel::detail

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/models/accepted_rows_engine.hpp>
#endif
