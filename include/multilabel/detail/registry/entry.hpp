#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <multilabel/compose/any_learner.hpp>
#include <multilabel/registry/option_text.hpp>

/// A method joins the registry by one entry in methods_engine.hpp:
///
///     plain_method<mmac<>>("mmac", "one line on it", score_kind::other)
///     method_on<binary_relevance<>, logistic_regression<>>("br", "one line on it", score_kind::probability)
///     method("mine", "one line on it", score_kind::other,
///            [](const my_options& own, const logistic_options& base) { return mine(logistic_regression(base), own); },
///            my_options{}, logistic_options{.c = 10})
///
/// The options and their parsing follow from the types. The keys of one method must differ.
namespace multilabel::detail {

/// A method whose scores are probabilities gets the option `decision`, unless it has one of that name.
enum class score_kind : std::uint8_t { probability, other };

struct registry_entry {
  std::string_view name = {};
  std::string_view summary = {};
  score_kind scores = score_kind::other;
  std::vector<option_info> options = {};
  /// Takes the settings whose keys it knows.
  std::function<any_learner(const method_settings&)> make = {};
};

/// The learner `make(options...)`, where the options are `defaults` with the user's settings.
template <class Make, class... Options>
  requires multilabel_learner<std::invoke_result_t<Make, Options...>>
registry_entry method(std::string_view name, std::string_view summary, score_kind scores, Make make,
                      const Options&... defaults) {
  registry_entry entry{.name = name, .summary = summary, .scores = scores};
  (describe_options(entry.options, defaults), ...);
  entry.make = [=]([[maybe_unused]] const method_settings& settings) {
    return any_learner(make(with_settings(name, defaults, settings)...));
  };
  return entry;
}

template <class Learner>
using options_t = std::remove_cvref_t<decltype(std::declval<const Learner&>().options())>;

/// The learner `Learner(options)`.
template <multilabel_learner Learner>
registry_entry plain_method(std::string_view name, std::string_view summary, score_kind scores) {
  return method(
      name, summary, scores, [](const options_t<Learner>& own) { return Learner(own); }, options_t<Learner>{});
}

/// The learner `Learner(Base(base_options), options)`.
template <multilabel_learner Learner, class Base>
registry_entry method_on(std::string_view name, std::string_view summary, score_kind scores,
                         const options_t<Base>& base_defaults = {}) {
  return method(
      name, summary, scores,
      [](const options_t<Learner>& own, const options_t<Base>& base) { return Learner(Base(base), own); },
      options_t<Learner>{}, base_defaults);
}

}  // namespace multilabel::detail
