#pragma once

#include <cstdint>
#include <span>
#include <tuple>

#include <multilabel/core/prediction.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/options.hpp>
#include <multilabel/learners/link_network.hpp>

namespace multilabel {

/// How a classifier chain finds a label set. The probability of a set is the product of the links' probabilities for
/// its values. Except under a beam, a label's score is its link's probability given the set's earlier labels.
enum class chain_inference : std::uint8_t {
  /// Each link takes its likelier value.
  greedy,
  /// Keeps the likeliest prefixes at each label, and answers with the likeliest set (Kumar et al., 2013). A label's
  /// score is its share of the probability of the final beam.
  beam,
  /// The likeliest of all sets (Dembczyński et al., 2010). It warns of rows on which its budget ends the search.
  exact,
  /// The likeliest of the greedy set and some sets that are drawn link by link (Read et al., 2014).
  monte_carlo,
  /// As `beam`, but answers with the set of greatest expected F1 over the final beam (Dembczyński et al., 2011).
  beam_f1
};

namespace detail {

/// What a chain's model keeps of its options. For a greedy one it is blank.
struct inference_settings {
  chain_inference kind = chain_inference::greedy;
  /// The width of the beam, the number of draws, or the most prefixes of an exact search.
  Index effort = 0;
  std::uint64_t seed = 0;

  [[nodiscard]] auto fields() const { return std::tie(kind, effort, seed); }
};

inline constexpr auto inference_names = one_of("greedy", "beam", "exact", "monte-carlo", "beam-f1");
/// The time of a beam grows with the square of its width.
inline constexpr Index most_width = 1024;
inline constexpr Index most_draws = 100'000;

/// Throws `file_error` unless `settings` are valid, and `links` are one for each label with its parents before it.
MULTILABEL_ENGINE void check_inference(const inference_settings& settings, const link_network& links,
                                       std::span<const Index> order);

/// The prediction under any inference but the greedy. `x` are the features as the links see them.
MULTILABEL_ENGINE prediction infer_sets(const inference_settings& settings, const link_network& links,
                                        std::span<const Index> order, const feature_view& x, const context& run);

}  // namespace detail
}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/methods/chain_inference_engine.hpp>
#endif
