#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include <multilabel/detail/kernels/simd.hpp>

namespace multilabel::detail {

/// G = sum of (y - p) and H = sum of p (1 - p) over some rows, for eight labels, in one cache line. They are
/// fixed-point numbers, so sums are exact: subtracting rows leaves no residue, and the order of adding does not matter.
struct alignas(64) gradient_tile {
  static constexpr Index lanes = 8;

  std::array<std::int32_t, lanes> g = {};
  std::array<std::int32_t, lanes> h = {};

  gradient_tile& operator+=(const gradient_tile& other) {
    const gradient_tile copy = other;  // rules out overlap, so that the loops vectorize
    for (Index l = 0; l < lanes; ++l) g[l] += copy.g[l];
    for (Index l = 0; l < lanes; ++l) h[l] += copy.h[l];
    return *this;
  }

  gradient_tile& operator-=(const gradient_tile& other) {
    const gradient_tile copy = other;
    for (Index l = 0; l < lanes; ++l) g[l] -= copy.g[l];
    for (Index l = 0; l < lanes; ++l) h[l] -= copy.h[l];
    return *this;
  }

  friend gradient_tile operator-(const gradient_tile& a, const gradient_tile& b) { return gradient_tile(a) -= b; }
};

/// How many tiles hold `labels`. One more lane follows the labels; it has G = 0, and its H counts the rows.
constexpr Index tiles_for(Index labels) { return groups_of(labels + 1, gradient_tile::lanes); }

/// The lane that counts rows if there is only one tile.
inline constexpr Index last_lane = gradient_tile::lanes - 1;

/// What 1 is in fixed point: the largest power of two at which numbers that add up to `total` cannot overflow, with
/// room to spare for their rounding.
inline double fixed_point_unit(double total) { return std::ldexp(1.0, std::ilogb(0x1p30 / total)); }

/// A tile in the registers of a kernel: the packs of G, then those of H.
template <a_pack Pack>
struct tile_packs {
  static constexpr Index half = gradient_tile::lanes / Pack::size;
  std::array<Pack, 2 * half> packs = {};

  MULTILABEL_KERNEL static tile_packs loaded(const gradient_tile& tile) {
    return each([&](Index p) { return load_as<Pack>(place(tile, p)); });
  }

  MULTILABEL_KERNEL void store(gradient_tile& tile) const {
#pragma GCC unroll 4
    for (Index p = 0; p < 2 * half; ++p) packs[p].store(place(tile, p));
  }

  MULTILABEL_KERNEL friend tile_packs operator+(const tile_packs& a, const tile_packs& b) {
    return each([&](Index p) { return a.packs[p] + b.packs[p]; });
  }
  MULTILABEL_KERNEL friend tile_packs operator-(const tile_packs& a, const tile_packs& b) {
    return each([&](Index p) { return a.packs[p] - b.packs[p]; });
  }
  MULTILABEL_KERNEL friend tile_packs operator*(const tile_packs& a, std::int32_t factor) {
    return each([&](Index p) { return a.packs[p] * factor; });
  }
  MULTILABEL_KERNEL void operator+=(const gradient_tile& tile) { *this = *this + loaded(tile); }
  MULTILABEL_KERNEL void add_to(gradient_tile& sums) const { (*this + loaded(sums)).store(sums); }

  /// Adds itself to the `sums` of each of a row's `slots`.
  MULTILABEL_KERNEL void add_to(gradient_tile* sums, std::span<const std::uint32_t> slots) const {
    for (const std::uint32_t slot : slots) add_to(sums[slot]);
  }

  [[nodiscard]] MULTILABEL_KERNEL auto floats(Index p) const { return packs[p].template cast<float>(); }
  /// The H of `last_lane`.
  [[nodiscard]] MULTILABEL_KERNEL std::int32_t count() const { return packs.back().lanes[Pack::size - 1]; }

 private:
  template <class Tile>
  MULTILABEL_KERNEL static auto* place(Tile& tile, Index p) {
    return (p < half ? tile.g : tile.h).data() + p % half * Pack::size;
  }

  template <class Make>
  MULTILABEL_KERNEL static tile_packs each(const Make& make) {
    if constexpr (half == 1) {
      return {{make(0), make(1)}};
    } else {
      return {{make(0), make(1), make(2), make(3)}};
    }
  }
};

}  // namespace multilabel::detail
