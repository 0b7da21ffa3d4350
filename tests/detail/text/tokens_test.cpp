#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/detail/base/message.hpp>
#include <multilabel/detail/text/term_table.hpp>
#include <multilabel/detail/text/tokens.hpp>

namespace multilabel::testing::tokens {

std::string tokens_of(std::string_view text) {
  std::vector<std::string> found;
  detail::tokeniser<>().for_each(text, [&](const detail::token& next) { found.emplace_back(next.spelling()); });
  return detail::join(found, "|");
}

std::string grams_of(std::string_view text) {
  std::vector<std::string> found;
  detail::tokeniser<>().for_each(text, [&](const detail::token& next) {
    next.for_each_gram([&](std::string_view gram) { found.emplace_back(gram); });
  });
  return detail::join(found, "|");
}

TEST(Tokens, AreWordsSignsAndIdeographs) {
  EXPECT_EQ(tokens_of("  Don't pay $3.50,\tOK?!\n"), "don|'|t|pay|$|3|.|50|,|ok|?|!");
  EXPECT_EQ(tokens_of("a1_b"), "a1|_|b");
  EXPECT_EQ(tokens_of("裁员4000人です"), "裁|员|4000|人|で|す");
  EXPECT_EQ(tokens_of("good\U0001F600\U0001F600\u00A0e\u0301t\u200Bx"), "good|\U0001F600|\U0001F600|e\u0301t|x");
  EXPECT_EQ(tokens_of("한국어 हिन्दी \U00020000\U00020001"), "한국어|हिन्दी|\U00020000|\U00020001");
  EXPECT_EQ(tokens_of(" \r\n"), "");
}

TEST(Tokens, AreFoldedOneToOne) {
  EXPECT_EQ(tokens_of("ÄITI ΟΔΟΣ οδος МИР Straße \u1E9E"), "äiti|οδοσ|οδοσ|мир|straße|ß");
  EXPECT_EQ(tokens_of("ＡＢｃ１！ it\u2019s"), "abc1|!|it|'|s");
  EXPECT_EQ(tokens_of("\u023A\u212A\U00010400"), "\u2C65k\U00010428");
}

TEST(Tokens, EndAtBrokenUtf8) {
  // A lone follower, a cut character, an overlong one, a surrogate, one past the last, and a zero.
  for (const std::string broken : {"\x80", "\xE4\xB8", "\xC1\x81", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xFF"}) {
    EXPECT_EQ(tokens_of(detail::concat("x", broken, "yé", broken)), "x|yé");
  }
  EXPECT_EQ(tokens_of(std::string_view("x\0y", 3)), "x|y");
}

TEST(Tokens, HaveGramsOfFiveCharacters) {
  EXPECT_EQ(grams_of("a to cat!"), " cat ");
  EXPECT_EQ(grams_of("Äitiä"), " äiti|äitiä|itiä ");
}

// Saved models rely on every entry. The sum is that of the tables of Unicode 15.0.0.
TEST(UnicodeTables, NeverChange) {
  std::uint64_t sum = 0;
  for (const std::span<const char32_t> table :
       {std::span<const char32_t>(detail::class_runs), {detail::folded_from}, {detail::folded_to}}) {
    for (const char32_t entry : table) sum = 31 * sum + entry;
  }
  EXPECT_EQ(sum, 12482279806532060912U);
}

TEST(UnicodeTables, FoldNoCharacterToMoreThanHalfAsManyBytesAgain) {
  for (std::size_t k = 0; k < detail::folded_from.size(); ++k) {
    std::string from;
    std::string to;
    detail::append_utf8(from, detail::folded_from[k]);
    detail::append_utf8(to, detail::folded_to[k]);
    EXPECT_LE(2 * to.size(), 3 * from.size()) << from;
  }
}

TEST(TermTable, TellsKindsAndLengthsApartAsItGrows) {
  detail::term_table<> table;
  const auto spelled = [](int k) { return detail::concat(std::string(k % 11, '\0'), k / 2); };
  const auto kind = [](int k) { return k % 2 == 0 ? detail::term_kind::token : detail::term_kind::gram; };
  for (int k = 0; k < 500; ++k) EXPECT_EQ(table.add(kind(k), spelled(k)), k);
  for (int k = 0; k < 500; ++k) {
    EXPECT_EQ(table.find(kind(k), spelled(k)), k);
    EXPECT_EQ(table.spelling(k), spelled(k));
    EXPECT_EQ(table.find(detail::term_kind::pair, spelled(k)), -1);
  }
}

}  // namespace multilabel::testing::tokens
