#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <type_traits>

#include <multilabel/core/index.hpp>

namespace multilabel::detail {

/// What a `vector_pack` is, in standard C++, for compilers without vector types.
template <class Scalar, Index Size>
struct array_pack {
  using scalar = Scalar;
  using word = std::conditional_t<sizeof(Scalar) == 4, std::uint32_t, std::uint64_t>;
  static constexpr Index size = Size;

  std::array<Scalar, Size> lanes;

  /// An operand: a pack, or a number that stands for itself in every lane.
  struct operand {
    std::array<Scalar, Size> lanes;

    operand(array_pack all) : lanes(all.lanes) {}         // NOLINT(*-explicit-*)
    operand(Scalar each) : lanes() { lanes.fill(each); }  // NOLINT(*-explicit-*)
  };

  static array_pack loaded(const Scalar* from) { return converted(from); }
  void store(Scalar* to) const { std::copy(lanes.begin(), lanes.end(), to); }

  template <class From>
  static array_pack converted(const From* numbers) {
    array_pack result{};
    for (Index k = 0; k < Size; ++k) result.lanes[k] = static_cast<Scalar>(numbers[k]);
    return result;
  }

  friend array_pack operator+(operand a, operand b) { return each_lane(std::plus<>{}, a, b); }
  friend array_pack operator-(operand a, operand b) { return each_lane(std::minus<>{}, a, b); }
  friend array_pack operator*(operand a, operand b) { return each_lane(std::multiplies<>{}, a, b); }
  friend array_pack operator/(operand a, operand b) { return each_lane(std::divides<>{}, a, b); }

  friend array_pack if_less(array_pack a, array_pack b, array_pack yes, array_pack no) {
    return each_lane([](Scalar x, Scalar y, Scalar then, Scalar other) { return x < y ? then : other; }, a, b, yes, no);
  }

  friend array_pack filled(array_pack value, array_pack fill) {
    return each_lane([](Scalar x, Scalar other) { return std::isnan(x) ? other : x; }, value, fill);
  }

  template <class To>
  [[nodiscard]] array_pack<To, Size> cast() const {
    return array_pack<To, Size>::converted(lanes.data());
  }

  [[nodiscard]] array_pack shifted_bits(int count) const {
    return each_lane([count](Scalar x) { return std::bit_cast<Scalar>(std::bit_cast<word>(x) << count); }, *this);
  }

  friend array_pack with_bits(array_pack value, word mask, word bits) {
    return each_lane([=](Scalar x) { return std::bit_cast<Scalar>((std::bit_cast<word>(x) & ~mask) | bits); }, value);
  }

  template <Index... Lane>
  [[nodiscard]] array_pack<Scalar, sizeof...(Lane)> shuffled(array_pack other) const {
    return {{(Lane < Size ? lanes : other.lanes)[Lane % Size]...}};
  }

 private:
  template <class Operation, class... Operands>
  static array_pack each_lane(Operation operation, const Operands&... operands) {
    array_pack result{};
    for (Index k = 0; k < Size; ++k) result.lanes[k] = static_cast<Scalar>(operation(operands.lanes[k]...));
    return result;
  }
};

}  // namespace multilabel::detail
