#pragma once

#include <cstdint>
#include <tuple>

#include <multilabel/core/index.hpp>
#include <multilabel/detail/base/access.hpp>

namespace multilabel {

/// How a condition tests a cell. The first four compare a numeric feature with a number, the last two a nominal one
/// with a category.
enum class relation : std::uint8_t { greater, at_least, less, at_most, equal, not_equal };

/// A test of one feature. A missing cell passes none.
class condition {
 public:
  /// The test "cell `test` `value`" of the feature at that position.
  condition(Index feature, multilabel::relation test, double value) : feature_(feature), test_(test), value_(value) {}

  /// The position of the feature in the model's schema.
  [[nodiscard]] Index feature() const { return feature_; }
  /// How a cell is compared with `value()`.
  [[nodiscard]] multilabel::relation relation() const { return test_; }
  /// A number in the feature's own units, or the position of a category.
  [[nodiscard]] double value() const { return value_; }

  /// Whether `cell` passes the test.
  [[nodiscard]] bool holds(double cell) const {
    switch (test_) {
      case relation::greater:
        return cell > value_;
      case relation::at_least:
        return cell >= value_;
      case relation::less:
        return cell < value_;
      case relation::at_most:
        return cell <= value_;
      case relation::equal:
        return cell == value_;
      default:
        return cell < value_ || cell > value_;
    }
  }

  bool operator==(const condition&) const = default;

 private:
  friend detail::access;

  [[nodiscard]] auto fields() const { return std::tie(feature_, test_, value_); }

  Index feature_;
  multilabel::relation test_;
  double value_;
};

}  // namespace multilabel
