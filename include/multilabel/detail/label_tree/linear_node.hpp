#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/detail/archive/object_codecs.hpp>
#include <multilabel/detail/kernels/pack.hpp>
#include <multilabel/detail/text/radix_sort.hpp>
#include <multilabel/detail/views/float_rows.hpp>

namespace multilabel::detail {

/// Gives each column a key of as many bits, by Fibonacci hashing. Common terms have neighbouring columns, but their
/// keys lie evenly spread.
class column_keys {
 public:
  explicit column_keys(Index columns) : bits_(bits_for(columns)), factor_((0x9e3779b9U >> (32 - bits_)) | 1U) {}

  [[nodiscard]] unsigned bits() const { return bits_; }
  [[nodiscard]] std::uint32_t key(int column) const { return masked(static_cast<std::uint32_t>(column) * factor_); }

  /// Undoes `key`. The factor is odd, and so has an inverse modulo 2^32. It is its own inverse in the lowest three
  /// bits, and each step of Newton's method doubles the bits that are right.
  [[nodiscard]] int column(std::uint32_t of_key) const {
    std::uint32_t inverse = factor_;
    for (int step = 0; step < 4; ++step) inverse *= 2 - factor_ * inverse;
    return static_cast<int>(masked(of_key * inverse));
  }

 private:
  [[nodiscard]] std::uint32_t masked(std::uint32_t number) const { return number & (~0U >> (32 - bits_)); }

  unsigned bits_;
  std::uint32_t factor_;
};

/// The weight of one column in the score of one child.
struct child_weight {
  int column;
  int child;
  float weight;
};

/// A linear score for each child of a node. The weights are the same bytes in memory as in a file: for each column that
/// has some, by increasing key, the step from the last key, their number, and pairs of a child and a multiple of
/// `unit`. The first two are counts in base 128, and each of a pair takes `width` bytes.
template <class = void>
class linear_node {
 public:
  linear_node() = default;

  /// A `width` of 1 serves up to 256 children, and rounds a weight to 1/127 of the largest.
  linear_node(std::vector<float> intercepts, std::vector<child_weight> weights, Index columns, int width)
      : intercepts_(std::move(intercepts)), columns_(columns), width_(width), keys_(columns) {
    const int most = width == 1 ? 127 : 32767;
    for (const child_weight& each : weights) unit_ = std::max(unit_, std::abs(each.weight) / static_cast<float>(most));
    sort_by_bits(weights, keys_.bits(), [keys = keys_](const child_weight& each) { return keys.key(each.column); });
    lists_.resize(weights.size() * (2 * width + 6));  // a step takes up to five bytes
    char* at = lists_.data();
    std::uint32_t previous = 0;
    for (std::size_t first = 0, last = 0; first < weights.size(); first = last) {
      while (last < weights.size() && weights[last].column == weights[first].column) ++last;
      const std::uint32_t key = keys_.key(weights[first].column);
      put_count(key - std::exchange(previous, key), at);
      put_count(last - first, at);
      for (const child_weight& each : std::span(weights).subspan(first, last - first)) {
        put_number(each.child, width, at);
        put_number(static_cast<int>(each.weight / unit_ + std::copysign(0.5F, each.weight)), width, at);
      }
      ++list_count_;
    }
    lists_.resize(at - lists_.data());
    lists_.shrink_to_fit();
    if (!std::in_range<std::uint32_t>(lists_.size()))
      fail<budget_exceeded>("a node of the tree passes 4 GB; raise 'prune'");
    index_lists();
  }

  [[nodiscard]] Index children() const { return std::ssize(intercepts_); }
  [[nodiscard]] Index columns() const { return columns_; }

  /// Sets `scores` to those of the children for `row`.
  void score(std::span<const float_cell> row, std::vector<float>& scores) const {
    scores.assign(child_mask() + 1, 0);
    for (std::size_t first = 0; first < row.size(); first += batch_cells) {
      add_units(row.subspan(first, std::min(batch_cells, row.size() - first)), scores.data());
    }
    scores.resize(intercepts_.size());
    for (std::size_t child = 0; child < scores.size(); ++child)
      scores[child] = intercepts_[child] + unit_ * scores[child];
  }

  /// Calls `visit(child_weight)` for each weight.
  template <std::invocable<child_weight> Visit>
  void for_each_weight(const Visit& visit) const {
    std::uint32_t key = 0;
    for (const char* at = lists_.data(); at != lists_.data() + lists_.size();) {
      const std::string_view list = take_list(at, key);
      for_each_pair(list, [&, column = keys_.column(key)](int child, int units) {
        if (column < columns_ && child < children()) visit({column, child, unit_ * static_cast<float>(units)});
      });
    }
  }

  [[nodiscard]] double heap_bytes() const {
    return static_cast<double>(lists_.size() + sizeof(bucket) * buckets_.size() + sizeof(float) * intercepts_.size());
  }

 private:
  friend access;

  /// Where the lists of a range of keys start, and the key of the list before them.
  struct bucket {
    std::uint32_t start;
    std::uint32_t key_before;
    /// The `mark` of each key that has a list. In a small node, this tells of most cells that they have none.
    std::uint32_t marks;
  };

  static constexpr std::size_t batch_cells = 64;

  linear_node(std::vector<float> intercepts, Index columns, int width, float unit, Index list_count, std::string lists)
      : intercepts_(std::move(intercepts)),
        columns_(columns),
        width_(width),
        unit_(unit),
        list_count_(list_count),
        lists_(std::move(lists)),
        keys_(columns) {
    const auto is_finite = [](float value) { return std::isfinite(value); };
    expect_consistent(columns >= 0 && std::in_range<int>(columns) && (width == 1 || width == 2) && is_finite(unit) &&
                          std::all_of(intercepts_.begin(), intercepts_.end(), is_finite) && list_count >= 0 &&
                          list_count <= std::ssize(lists_) && std::in_range<std::uint32_t>(lists_.size()),
                      "a node of a label tree");
    index_lists();
  }

  [[nodiscard]] auto fields() const { return std::tie(intercepts_, columns_, width_, unit_, list_count_, lists_); }

  static void put_count(std::size_t count, char*& at) {
    for (; count >= 0x80; count >>= 7U) *at++ = static_cast<char>(count | 0x80U);
    *at++ = static_cast<char>(count);
  }

  static void put_number(int number, int width, char*& at) {
    *at++ = static_cast<char>(number);
    if (width == 2) *at++ = static_cast<char>(static_cast<unsigned>(number) >> 8U);
  }

  /// It cannot run past a damaged `lists_`, since the zero that ends a string also ends a count.
  static std::uint32_t take_count(const char*& at) {
    std::uint32_t count = 0;
    for (unsigned shift = 0;; shift += 7) {
      const std::uint32_t byte = static_cast<unsigned char>(*at++);
      count |= (byte & 0x7fU) << (shift % 32);
      if (byte < 0x80) return count;
    }
  }

  static std::uint32_t mark(std::uint32_t key) { return 1U << (key % 32); }

  /// Adds to each child's sum the products of `cells` with its weights, in units. The work goes in rounds, so that all
  /// cells wait for memory together.
  void add_units(std::span<const float_cell> cells, float* sums) const {
    const auto bucket_of = [this](const float_cell& cell) { return &buckets_[keys_.key(cell.column) >> shift_]; };
    for (const float_cell& cell : cells) prefetch(bucket_of(cell));
    std::array<float_cell, batch_cells> marked{};
    std::size_t count = 0;
    for (const float_cell& cell : cells) {
      marked[count] = cell;
      count += (bucket_of(cell)->marks & mark(keys_.key(cell.column))) != 0 ? 1 : 0;
    }
    for (const float_cell& cell : std::span(marked).first(count)) {
      const std::size_t start = bucket_of(cell)->start;
      const std::size_t end = bucket_of(cell)[1].start;
      prefetch(lists_.data() + start);
      prefetch(lists_.data() + std::min<std::size_t>(start + cache_line, end));
      prefetch(lists_.data() + end);
    }
    for (const float_cell& cell : std::span(marked).first(count)) {
      for_each_pair(list_of(keys_.key(cell.column)), [sums, value = cell.value](int child, int units) {
        sums[child] += value * static_cast<float>(units);
      });
    }
  }

  /// The pairs of the list that starts `at`. It moves on past them, and `key` to theirs.
  std::string_view take_list(const char*& at, std::uint32_t& key) const {
    key += take_count(at);
    const std::size_t bytes = std::size_t{take_count(at)} * 2 * width_;
    return {std::exchange(at, at + bytes), bytes};
  }

  /// The pairs of the key `wanted`; empty if its column has no weights.
  [[nodiscard]] std::string_view list_of(std::uint32_t wanted) const {
    const bucket* const own = &buckets_[wanted >> shift_];
    std::uint32_t key = own->key_before;
    for (const char* at = lists_.data() + own->start; at != lists_.data() + own[1].start;) {
      const std::string_view list = take_list(at, key);
      if (key >= wanted) return key == wanted ? list : std::string_view();
    }
    return {};
  }

  /// Calls `visit(child, weight in units)`.
  template <std::invocable<int, int> Visit>
  void for_each_pair(std::string_view list, const Visit& visit) const {
    const auto* at = reinterpret_cast<const unsigned char*>(list.data());
    const unsigned char* const end = at + list.size();
    if (width_ == 1) {
      for (; at != end; at += 2) visit(at[0], static_cast<std::int8_t>(at[1]));
      return;
    }
    // Compilers make one read of two bytes that are joined in this way.
    const auto number = [](const unsigned char* two) { return static_cast<std::uint16_t>(two[0] | (two[1] << 8U)); };
    const int mask = child_mask();
    for (; at != end; at += 4) visit(number(at) & mask, static_cast<std::int16_t>(number(at + 2)));
  }

  /// A damaged file may name any child; these bits of it are used.
  [[nodiscard]] int child_mask() const {
    return width_ == 1 ? 255 : static_cast<int>(std::bit_ceil(intercepts_.size())) - 1;
  }

  /// Checks the lists, which may come from a file, and gives a bucket to every one or two of them.
  void index_lists() {
    const auto bucket_bits = static_cast<unsigned>(std::bit_width(static_cast<std::size_t>(list_count_ / 2)));
    shift_ = keys_.bits() - std::min(keys_.bits(), bucket_bits);
    const auto size = static_cast<std::uint32_t>(lists_.size());
    // No list starts at the end, which marks a bucket as empty so far.
    buckets_.assign((std::size_t{1} << (keys_.bits() - shift_)) + 1, {size, 0, 0});
    std::uint32_t key = 0;
    for (std::uint32_t start = 0; start < size;) {
      const char* at = lists_.data() + start;
      const std::uint32_t step = take_count(at);
      expect_consistent(at < lists_.data() + size && (std::uint64_t{key} + step) >> keys_.bits() == 0,
                        "a weight's key");
      const std::uint64_t bytes = std::uint64_t{take_count(at)} * 2 * width_;
      const std::uint64_t end = (at - lists_.data()) + bytes;
      expect_consistent(end <= size, "the weights of a label tree");
      bucket& own = buckets_[(key + step) >> shift_];
      own = {std::min(own.start, start), own.start < start ? own.key_before : key, own.marks | mark(key + step)};
      key += step;
      start = static_cast<std::uint32_t>(end);
    }
    for (std::size_t k = buckets_.size() - 1; k-- > 0;)
      buckets_[k].start = std::min(buckets_[k].start, buckets_[k + 1].start);
  }

  std::vector<float> intercepts_;
  Index columns_ = 0;
  int width_ = 1;
  float unit_ = 1e-30F;
  Index list_count_ = 0;
  std::string lists_;
  column_keys keys_{0};
  unsigned shift_ = 0;  // from a key to its bucket
  std::vector<bucket> buckets_;
};

}  // namespace multilabel::detail
