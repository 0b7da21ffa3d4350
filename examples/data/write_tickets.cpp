// Prints the synthetic text sample: made-up messages to a shop, each put together from phrases about its topics.

#include <array>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include <multilabel/detail/base/random.hpp>
#include <multilabel/detail/base/text.hpp>

namespace tickets {

using multilabel::detail::join;
using multilabel::detail::random_stream;

/// Any start goes with any end.
struct topic {
  std::string_view tag;
  std::array<std::string_view, 4> starts;
  std::array<std::string_view, 4> ends;
};

constexpr int rows = 300;
constexpr auto topics =
    std::to_array<topic>({{"account",
                           {"my password", "the login link", "my profile", "the code for signing in"},
                           {"is not accepted", "has expired", "cannot be reset", "is locked"}},
                          {"app",
                           {"the app", "the latest update", "the search screen", "the page on my phone"},
                           {"keeps crashing", "freezes", "shows an error", "will not load"}},
                          {"billing",
                           {"my card", "the invoice", "the last payment", "the monthly fee"},
                           {"was charged twice", "shows the wrong amount", "was declined", "is too high"}},
                          {"damage",
                           {"the lid", "the glass", "one of the items", "the box"},
                           {"is cracked", "was broken", "is scratched", "came in pieces"}},
                          {"delivery",
                           {"my parcel", "the order", "the package", "the courier"},
                           {"has not arrived", "is a week late", "went to the wrong address", "cannot be tracked"}},
                          {"refund",
                           {"I would like", "please send", "I am waiting for", "how do I get"},
                           {"my money back", "a refund", "a return label", "a voucher for the return"}}});
constexpr auto greetings = std::to_array<std::string_view>({"", "Hello, ", "Hi, ", "Good morning, ", "Once again, "});
constexpr auto closings = std::to_array<std::string_view>({"", ".", "!", ". Thank you.", ". Can you help?"});

std::string draw_ticket(random_stream& random) {
  const auto any_of = [&](const auto& phrases) { return phrases.at(random.below(std::ssize(phrases))); };
  std::vector<std::string> phrases;
  std::vector<std::string_view> tags;
  const multilabel::Index count = random.below(3) == 0 ? 2 : 1;
  for (const multilabel::Index k : random_sample(std::ssize(topics), count, random)) {
    const topic& own = topics.at(k);
    phrases.emplace_back(any_of(own.starts)).append(" ");
    phrases.back() += any_of(own.ends);
    tags.push_back(own.tag);
  }
  if (random.below(15) == 0) tags.front() = any_of(topics).tag;  // a slip of whoever tagged it
  random.shuffle(phrases);
  std::string line = "\"";
  line += any_of(greetings);
  line += join(phrases, " and ");
  line += any_of(closings);
  return line + "\"," + join(tags, ";");
}

}  // namespace tickets

int main() {
  tickets::random_stream random(1);
  std::cout << "text,tags\n";
  for (int i = 0; i < tickets::rows; ++i) std::cout << tickets::draw_ticket(random) << '\n';
}
