#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <multilabel/core/index.hpp>

/// Marks every function on packs. It then becomes part of its caller, as do the lambdas that it calls, and so is
/// compiled for the caller's instruction set.
#define MULTILABEL_KERNEL [[gnu::always_inline, gnu::flatten]] inline

#ifdef __clang__  // which otherwise fuses a * b + c only within one expression
#define MULTILABEL_DETAIL_FUSED _Pragma("clang fp contract(fast) reassociate(off)")
#else
#define MULTILABEL_DETAIL_FUSED
#endif

// An operator on two packs, or on a pack and a number. The number must meet the vector here: made into a pack first,
// g++ would fill that lane by lane.
#define MULTILABEL_DETAIL_OPERATOR(op)                                                           \
  MULTILABEL_KERNEL friend vector_pack operator op(const vector_pack& a, const vector_pack& b) { \
    MULTILABEL_DETAIL_FUSED return {a.lanes op b.lanes};                                         \
  }                                                                                              \
  MULTILABEL_KERNEL friend vector_pack operator op(const vector_pack& a, Scalar b) {             \
    MULTILABEL_DETAIL_FUSED return {a.lanes op b};                                               \
  }                                                                                              \
  MULTILABEL_KERNEL friend vector_pack operator op(Scalar a, const vector_pack& b) {             \
    MULTILABEL_DETAIL_FUSED return {a op b.lanes};                                               \
  }

namespace multilabel::detail {

/// One SIMD register as a value, on the vector types of g++ and clang. Unlike Eigen's arrays, its width does not follow
/// from the compiler's flags, and it costs nothing to compile. The struct keeps the vector out of the signatures of
/// functions, where one that is wider than the flags allow would draw warnings.
template <class Scalar, Index Size>
struct vector_pack {
  using scalar = Scalar;
  using word = std::conditional_t<sizeof(Scalar) == 4, std::uint32_t, std::uint64_t>;
  static constexpr Index size = Size;
  /// It asks for no alignment, so that it can be loaded from anywhere.
  // NOLINTNEXTLINE(modernize-use-using): g++ drops the attributes from an alias
  typedef Scalar vector __attribute__((vector_size(Size * sizeof(Scalar)), aligned(sizeof(Scalar))));

  vector lanes;

  // Not by memcpy, which g++ would cut into pieces of the width that the flags allow.
  MULTILABEL_KERNEL static vector_pack loaded(const Scalar* from) { return {*reinterpret_cast<const vector*>(from)}; }
  MULTILABEL_KERNEL void store(Scalar* to) const { *reinterpret_cast<vector*>(to) = lanes; }

  /// Of as many numbers of another type.
  template <class From>
  MULTILABEL_KERNEL static vector_pack converted(const From* numbers) {
    return converted(numbers, std::make_index_sequence<Size>{});
  }

  MULTILABEL_DETAIL_OPERATOR(+)
  MULTILABEL_DETAIL_OPERATOR(-)
  MULTILABEL_DETAIL_OPERATOR(*)
  MULTILABEL_DETAIL_OPERATOR(/)

  /// In each lane `yes` if a < b, and else `no`.
  MULTILABEL_KERNEL friend vector_pack if_less(const vector_pack& a, const vector_pack& b, const vector_pack& yes,
                                               const vector_pack& no) {
    return {a.lanes < b.lanes ? yes.lanes : no.lanes};
  }

  /// `value`, with `fill` in the lanes where it is NaN.
  MULTILABEL_KERNEL friend vector_pack filled(const vector_pack& value, const vector_pack& fill) {
    return {value.lanes == value.lanes ? value.lanes : fill.lanes};  // NOLINT(misc-redundant-expression)
  }

  template <class To>
  [[nodiscard]] MULTILABEL_KERNEL vector_pack<To, Size> cast() const {
    return {__builtin_convertvector(lanes, typename vector_pack<To, Size>::vector)};
  }

  /// The bits of each lane, moved up by `count` places.
  [[nodiscard]] MULTILABEL_KERNEL vector_pack shifted_bits(int count) const {
    using words = typename vector_pack<word, Size>::vector;
    return {reinterpret_cast<vector>(reinterpret_cast<words>(lanes) << count)};
  }

  /// `value`, with the bits under `mask` replaced by `bits` in each lane.
  MULTILABEL_KERNEL friend vector_pack with_bits(const vector_pack& value, word mask, word bits) {
    using words = typename vector_pack<word, Size>::vector;
    return {reinterpret_cast<vector>((reinterpret_cast<words>(value.lanes) & ~mask) | bits)};
  }

  /// The lanes with those numbers, where the lanes of `other` are counted on after these.
  template <Index... Lane>
  [[nodiscard]] MULTILABEL_KERNEL vector_pack<Scalar, sizeof...(Lane)> shuffled(const vector_pack& other) const {
    return {__builtin_shufflevector(lanes, other.lanes, Lane...)};
  }

 private:
  template <class From, std::size_t... Lane>
  MULTILABEL_KERNEL static vector_pack converted(const From* numbers, std::index_sequence<Lane...> /*lanes*/) {
    return {vector{static_cast<Scalar>(numbers[Lane])...}};
  }
};

}  // namespace multilabel::detail

#undef MULTILABEL_DETAIL_OPERATOR
#undef MULTILABEL_DETAIL_FUSED
