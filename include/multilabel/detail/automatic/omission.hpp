#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace multilabel::detail {

/// Why `automatic` leaves a member out. It is saved by its number, so a new one goes at the end.
enum class omission : std::uint8_t { none, rows, labels, features, unknown_labels, text, memory, not_needed };

inline constexpr std::array<std::string_view, 8> omission_texts{"",
                                                                "too many rows",
                                                                "too many labels",
                                                                "too many sparse features",
                                                                "too slow with so many unknown labels",
                                                                "the features have text",
                                                                "too large for the memory budget",
                                                                "only for text, or very many labels or features"};

}  // namespace multilabel::detail
