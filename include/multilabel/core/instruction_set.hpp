#pragma once

#include <cstdint>

#include <multilabel/detail/base/compiler.hpp>

namespace multilabel {

/// The processor instructions that the numeric kernels use. The sets round differently, so the last digits of a result
/// depend on the choice.
enum class instruction_set : std::uint8_t {
  /// The fastest that this processor has.
  automatic,
  /// Those that the program was compiled for, on registers of 16 bytes: SSE2 or NEON in an ordinary build.
  baseline,
  /// AVX2 with fused multiply-add, which nearly every x86 processor since 2015 has.
  avx2
};

/// Whether this build can use `instructions` on this processor.
[[nodiscard]] inline bool is_available(instruction_set instructions) {
  if (instructions == instruction_set::avx2) return detail::runs_avx2();
  return instructions == instruction_set::automatic || instructions == instruction_set::baseline;
}

}  // namespace multilabel
