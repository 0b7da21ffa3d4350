// Usage: write_visits visits|next_month
// Prints a synthetic sample as a spreadsheet exports it: made-up hygiene visits to shops, and the faults that they
// found.

#include <algorithm>
#include <array>
#include <cmath>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include <multilabel/detail/base/message.hpp>
#include <multilabel/detail/base/random.hpp>

namespace visits {

using multilabel::Index;
using multilabel::detail::concat;
using multilabel::detail::random_stream;

constexpr auto trades = std::to_array<std::string_view>({"bakery", "butcher", "cafe", "grocer"});
constexpr Index shop_count = 100;

struct shop {
  std::string name;
  Index trade;
  double age;
  /// What no column tells: visits to one shop are alike, so folds must keep them together.
  double care;
};

shop draw_shop(Index number, random_stream& random) {
  // One name is what a spreadsheet would run as a formula.
  return {number == 7 ? "@Home Bakery" : concat("Shop ", number), random.below(trades.size()),
          std::floor(40 * random.uniform()), random.normal()};
}

std::string with_comma(double value) {
  const long tenths = std::lround(10 * std::max(0.0, value));
  return concat(tenths / 10, ',', tenths % 10);
}

std::string two_digits(Index value) { return concat(value < 10 ? "0" : "", value); }

std::string draw_visit(Index number, Index month, Index year, const shop& place, random_stream& random) {
  const Index day = 1 + random.below(28);
  const double fridge = 5 + 2 * random.normal();
  const Index complaints = random.below(3) + random.below(3);
  const Index staff = 1 + random.below(12);
  const bool is_measured = random.below(20) > 0;
  const double summer = month >= 6 && month <= 9 ? 1 : 0;
  const double butcher = trades[place.trade] == "butcher" ? 1 : 0;
  // The log odds of cooling, pests, hygiene, building and labelling. Nothing tells of the last, and staff tells
  // nothing.
  const std::array odds{2 * (fridge - 6), 3 * summer + 0.08 * place.age - 4,
                        1.6 * static_cast<double>(complaints) + 2.5 * butcher - 4.2, 0.22 * (place.age - 28), -2.8};
  std::string row = concat("V-", number, ';', place.name, ';', two_digits(day), '.', two_digits(month), '.', year, ';',
                           trades[place.trade], ';', place.age, ';', staff, ';',
                           is_measured ? with_comma(fridge) : "not read", ';', complaints);
  for (const double each : odds) row += random.uniform() * (1 + std::exp(0.5 * place.care - each)) < 1 ? ";x" : ";";
  return row;
}

}  // namespace visits

int main(int argc, char** argv) {
  using namespace visits;
  const std::string_view wanted = argc == 2 ? argv[1] : "";
  if (wanted != "visits" && wanted != "next_month") {
    std::cerr << "Usage: write_visits visits|next_month\n";
    return 2;
  }
  random_stream random(18);
  std::vector<shop> shops;
  shops.reserve(shop_count);
  for (Index k = 1; k <= shop_count; ++k) shops.push_back(draw_shop(k, random));
  std::cout << "Hygiene visits (synthetic)\n\n"
               "visit;shop;day;trade;building age;staff;fridge;complaints;cooling;pests;hygiene;building;labelling\n";
  constexpr Index a_year = 480;
  for (Index k = 0; k < a_year + shop_count; ++k) {
    const bool is_next = k >= a_year;
    const shop& place = shops[is_next ? k - a_year : random.below(shop_count)];
    const std::string row =
        draw_visit(1001 + k, is_next ? 1 : 1 + 12 * k / a_year, is_next ? 2025 : 2024, place, random);
    if (is_next == (wanted == "next_month")) std::cout << row << '\n';
  }
}
