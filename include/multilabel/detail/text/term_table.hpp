#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <multilabel/core/index.hpp>
#include <multilabel/detail/kernels/pack.hpp>

namespace multilabel::detail {

/// A token, two adjacent tokens, two adjacent ideographs, or five characters of a word. Model files have these numbers.
enum class term_kind : std::uint8_t { token, pair, ideographs, gram };

/// How a pair is spelled: by the numbers of its tokens, in 28 bits each, the least significant first.
class token_pair {
 public:
  static constexpr int most_terms = 1 << 28;
  static constexpr std::size_t length = 7;

  token_pair() = default;

  token_pair(int first, int second) {
    const std::uint64_t bits = static_cast<std::uint64_t>(second) * most_terms + first;
    for (std::size_t k = 0; k < length; ++k) bytes_[k] = static_cast<char>(bits >> (8 * k));
  }

  [[nodiscard]] std::string_view spelling() const { return {bytes_.data(), length}; }

  static std::array<int, 2> tokens_of(std::string_view spelled) {
    std::uint64_t bits = 0;
    for (std::size_t k = 0; k < length; ++k) bits |= std::uint64_t{static_cast<unsigned char>(spelled[k])} << (8 * k);
    return {static_cast<int>(bits % most_terms), static_cast<int>(bits / most_terms)};
  }

 private:
  std::array<char, length> bytes_{};
};

/// Distinct terms, numbered in the order of their arrival. Unlike a `name_index` it keeps no string for each, and most
/// terms are short enough to be found by one read of memory.
template <class = void>
class term_table {
 public:
  static constexpr int absent = -1;

  /// With room for `expected` terms.
  explicit term_table(Index expected = 0)
      : slots_(std::bit_ceil(static_cast<std::size_t>(expected + expected / 2 + 2))) {}

  [[nodiscard]] Index size() const { return std::ssize(kinds_); }
  [[nodiscard]] term_kind kind(Index term) const { return kinds_[term]; }

  [[nodiscard]] bool is_pair(Index term) const {
    return kind(term) == term_kind::pair || kind(term) == term_kind::ideographs;
  }

  [[nodiscard]] std::string_view spelling(Index term) const {
    return {spellings_.data() + starts_[term], starts_[term + 1] - starts_[term]};
  }

  /// The number of a term, or `absent`.
  [[nodiscard]] int find(term_kind of_kind, std::string_view text) const {
    return slots_[place_of(key_of(of_kind, text), text)].term;
  }

  /// Asks for the memory that finding a term will read.
  void expect(term_kind of_kind, std::string_view text) const { prefetch(&slots_[first_place(key_of(of_kind, text))]); }

  /// The number of a term, which is added if it is new.
  int add(term_kind of_kind, std::string_view text) {
    const std::uint64_t key = key_of(of_kind, text);
    slot& found = slots_[place_of(key, text)];
    if (found.term != absent) return found.term;
    const auto term = static_cast<int>(size());
    found = {key, term};
    kinds_.push_back(of_kind);
    starts_.push_back(spellings_.append(text).size());
    if (3 * kinds_.size() > 2 * slots_.size()) grow();
    return term;
  }

  [[nodiscard]] double heap_bytes() const {
    return static_cast<double>(sizeof(slot) * slots_.size() + sizeof(std::size_t) * starts_.capacity() +
                               kinds_.capacity() + spellings_.capacity());
  }

 private:
  struct slot {
    std::uint64_t key = 0;
    int term = absent;
  };

  static constexpr std::size_t longest_in_key = 7;

  /// The lowest byte has the kind and the length. The others are the term itself if it fits, and else its hash.
  static std::uint64_t key_of(term_kind of_kind, std::string_view text) {
    std::uint64_t bytes = 0;
    if (text.size() > longest_in_key) {
      bytes = std::hash<std::string_view>{}(text);
    } else {
      for (const char c : text) bytes = (bytes << 8U) | static_cast<unsigned char>(c);
    }
    return (bytes << 8U) | (std::min(text.size(), longest_in_key + 1) << 2U) | static_cast<std::uint64_t>(of_kind);
  }

  /// Fibonacci hashing, and then linear probing.
  [[nodiscard]] std::size_t first_place(std::uint64_t key) const {
    return static_cast<std::size_t>(((key ^ (key >> 29U)) * 0x9e3779b97f4a7c15U) >>
                                    (64 - std::countr_zero(slots_.size())));
  }

  [[nodiscard]] std::size_t place_of(std::uint64_t key, std::string_view text) const {
    for (std::size_t place = first_place(key);; place = (place + 1) & (slots_.size() - 1)) {
      const slot& here = slots_[place];
      if (here.term == absent) return place;
      if (here.key == key && (text.size() <= longest_in_key || spelling(here.term) == text)) return place;
    }
  }

  void grow() {
    std::vector<slot> old(2 * slots_.size());
    old.swap(slots_);
    for (const slot& each : old) {
      if (each.term == absent) continue;
      std::size_t place = first_place(each.key);
      while (slots_[place].term != absent) place = (place + 1) & (slots_.size() - 1);
      slots_[place] = each;
    }
  }

  std::vector<slot> slots_;
  std::vector<term_kind> kinds_;
  std::vector<std::size_t> starts_ = {0};
  std::string spellings_;
};

}  // namespace multilabel::detail
