#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <multilabel/core/index.hpp>
#include <multilabel/detail/base/aligned_vector.hpp>
#include <multilabel/detail/base/compiler.hpp>

#ifdef MULTILABEL_DETAIL_HAS_VECTOR_TYPES
#include <multilabel/detail/kernels/vector_pack.hpp>
#define MULTILABEL_DETAIL_PACK vector_pack
#else
#include <multilabel/detail/kernels/array_pack.hpp>
#define MULTILABEL_DETAIL_PACK array_pack
#define MULTILABEL_KERNEL inline
#endif

/// A pack is a few numbers that are worked on at once, one in each lane. Most functions here also take a single
/// number for a pack, so that one piece of code serves for an array and for its last few entries.
namespace multilabel::detail {

template <class Scalar, Index Size>
using pack = MULTILABEL_DETAIL_PACK<Scalar, Size>;

/// What every processor has.
template <class Scalar>
using narrow_pack = pack<Scalar, 16 / sizeof(Scalar)>;

/// The widest that a kernel uses. Arrays are padded to it, so their layout is the same on every processor.
template <class Scalar>
using wide_pack = pack<Scalar, 32 / sizeof(Scalar)>;

template <class Pack>
concept a_pack = std::same_as<Pack, pack<typename Pack::scalar, Pack::size>>;

template <class Value, class Scalar>
MULTILABEL_KERNEL Value load_as(const Scalar* from) {
  if constexpr (a_pack<Value>) {
    return Value::loaded(from);
  } else {
    return *from;
  }
}

template <class Scalar, class Value>
MULTILABEL_KERNEL void store(Scalar* to, const Value& value) {
  if constexpr (a_pack<Value>) {
    value.store(to);
  } else {
    *to = value;
  }
}

template <a_pack Pack>
MULTILABEL_KERNEL void operator+=(Pack& sum, const Pack& term) {
  sum.lanes = (sum + term).lanes;
}

/// `value` in every lane, for use outside a loop. Subtracting zero, unlike adding it, changes no number.
template <class Value, std::floating_point Scalar>
MULTILABEL_KERNEL Value broadcast(Scalar value) {
  return value - Value{};
}

template <std::floating_point Scalar>
MULTILABEL_KERNEL Scalar if_less(Scalar a, Scalar b, Scalar yes, Scalar no) {
  return a < b ? yes : no;
}

template <std::floating_point Scalar>
MULTILABEL_KERNEL Scalar filled(Scalar value, Scalar fill) {
  return value == value ? value : fill;  // NOLINT(misc-redundant-expression)
}

MULTILABEL_KERNEL double with_bits(double value, std::uint64_t mask, std::uint64_t bits) {
  return std::bit_cast<double>((std::bit_cast<std::uint64_t>(value) & ~mask) | bits);
}

/// The lesser and the greater in each lane; `b` where `a` is NaN.
template <class Value>
MULTILABEL_KERNEL Value lesser(const Value& a, const Value& b) {
  return if_less(a, b, a, b);
}

template <class Value>
MULTILABEL_KERNEL Value greater(const Value& a, const Value& b) {
  return if_less(b, a, a, b);
}

/// The lower half of the lanes plus the upper half.
template <a_pack Pack, Index... Lane>
MULTILABEL_KERNEL auto add_halves(const Pack& all, std::integer_sequence<Index, Lane...> /*half*/) {
  return all.template shuffled<Lane...>(all) + all.template shuffled<(Lane + Pack::size / 2)...>(all);
}

template <a_pack Pack>
MULTILABEL_KERNEL auto add_halves(const Pack& all) {
  return add_halves(all, std::make_integer_sequence<Index, Pack::size / 2>{});
}

template <a_pack Pack>
MULTILABEL_KERNEL typename Pack::scalar sum_of_lanes(const Pack& all) {
  if constexpr (Pack::size == 2) {
    return all.lanes[0] + all.lanes[1];
  } else {
    return sum_of_lanes(add_halves(all));
  }
}

/// out[k] += the sum of the lanes of the k-th pack. Four sums share their shuffles.
template <a_pack Pack>
MULTILABEL_KERNEL void add_sums_of_lanes(typename Pack::scalar* out, const Pack& a, const Pack& b, const Pack& c,
                                         const Pack& d) {
  if constexpr (Pack::size == 8) {
    const Pack ab =
        a.template shuffled<0, 8, 1, 9, 4, 12, 5, 13>(b) + a.template shuffled<2, 10, 3, 11, 6, 14, 7, 15>(b);
    const Pack cd =
        c.template shuffled<0, 8, 1, 9, 4, 12, 5, 13>(d) + c.template shuffled<2, 10, 3, 11, 6, 14, 7, 15>(d);
    const auto sums = add_halves(ab.template shuffled<0, 1, 8, 9, 4, 5, 12, 13>(cd) +
                                 ab.template shuffled<2, 3, 10, 11, 6, 7, 14, 15>(cd));
    store(out, load_as<std::remove_const_t<decltype(sums)>>(out) + sums);
  } else {
    out[0] += sum_of_lanes(a);
    out[1] += sum_of_lanes(b);
    out[2] += sum_of_lanes(c);
    out[3] += sum_of_lanes(d);
  }
}

/// Covers 0 to `size` with `step(i, Value{})`: whole packs first, then single numbers.
template <a_pack Pack, class Step>
MULTILABEL_KERNEL void for_each_pack(Index size, const Step& step) {
  const Index whole = size - size % Pack::size;
  for (Index i = 0; i < whole; i += Pack::size) step(i, Pack{});
#pragma GCC unroll 1
  for (Index i = whole; i < size; ++i) step(i, typename Pack::scalar{});
}

/// Calls `use` with `count`, which is from 1 to `Most`, as a constant: the choice of a kernel's tile.
template <Index Most, class Use>
MULTILABEL_KERNEL void with_constant(Index count, const Use& use) {
  if constexpr (Most > 1) {
    if (count < Most) return with_constant<Most - 1>(count, use);
  }
  use(std::integral_constant<Index, Most>{});
}

}  // namespace multilabel::detail

#undef MULTILABEL_DETAIL_PACK
