#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/detail/base/access.hpp>
#include <multilabel/detail/base/options.hpp>
#include <multilabel/detail/base/parse_number.hpp>
#include <multilabel/detail/base/words.hpp>

/// Options to text and back.
namespace multilabel {

/// Values by the keys of their options, such as `{{"rounds", "2"}, {"scaler", "rank"}}`.
using method_settings = std::map<std::string, std::string, std::less<>>;

/// One option of a method, as text.
class option_info {
 public:
  /// Its name in `method_settings`, such as "max-iterations".
  [[nodiscard]] const std::string& key() const { return key_; }
  /// Its value unless another is set.
  [[nodiscard]] const std::string& default_value() const { return default_value_; }
  /// What it may be, such as "a number from 0 to 1, or search".
  [[nodiscard]] const std::string& valid_values() const { return valid_values_; }
  /// What it does, in one line.
  [[nodiscard]] const std::string& help() const { return help_; }

 private:
  friend detail::access;

  option_info(std::string_view key, std::string_view default_value, std::string valid_values, std::string_view help)
      : key_(key), default_value_(default_value), valid_values_(std::move(valid_values)), help_(help) {}

  std::string key_;
  std::string default_value_;
  std::string valid_values_;
  std::string help_;
};

namespace detail {

template <number Number>
std::string describe_values(const number_range& range) {
  std::string text = range.describe();
  return std::integral<Number> ? text.insert(std::string_view("a ").size(), "whole ") : text;
}

/// Notes each option with its present value as the default.
class option_describer {
 public:
  explicit option_describer(std::vector<option_info>& options) : options_(&options) {}

  template <number Number>
  void operator()(std::string_view key, Number value, const number_range& range, std::string_view help) const {
    (*this)(key, std::optional(value), range, help);
  }

  template <number Number>
  void operator()(std::string_view key, const std::optional<Number>& value, const number_range& range,
                  std::string_view help) const {
    add(key, value ? concat(*value) : concat(range.word), describe_values<Number>(range), help);
  }

  template <class Choice, std::size_t Count>
  void operator()(std::string_view key, Choice value, const choices<Count>& valid, std::string_view help) const {
    add(key, valid.names.at(static_cast<std::size_t>(value)), valid.describe(), help);
  }

 private:
  void add(std::string_view key, std::string_view value, std::string valid, std::string_view help) const {
    options_->push_back(access::make<option_info>(key, value, std::move(valid), help));
  }

  std::vector<option_info>* options_;
};

/// Gives each option the value that `settings` has for its key, if any. `owner` is what a message names.
class option_setter {
 public:
  option_setter(std::string_view owner, const method_settings& settings) : owner_(owner), settings_(&settings) {}

  template <number Number>
  void operator()(std::string_view key, Number& value, const number_range& range, std::string_view /*help*/) const {
    if (const std::string* const text = find(key)) value = parse<Number>(key, *text, range);
  }

  template <number Number>
  void operator()(std::string_view key, std::optional<Number>& value, const number_range& range,
                  std::string_view /*help*/) const {
    const std::string* const text = find(key);
    if (text == nullptr) return;
    value = !text->empty() && *text == range.word ? std::nullopt : std::optional(parse<Number>(key, *text, range));
  }

  template <class Choice, std::size_t Count>
  void operator()(std::string_view key, Choice& value, const choices<Count>& valid, std::string_view /*help*/) const {
    const std::string* const text = find(key);
    if (text == nullptr) return;
    const auto found = std::find(valid.names.begin(), valid.names.end(), *text);
    if (found == valid.names.end()) refuse(key, *text, valid.describe());
    value = static_cast<Choice>(found - valid.names.begin());
  }

 private:
  [[nodiscard]] const std::string* find(std::string_view key) const {
    const auto found = settings_->find(key);
    return found == settings_->end() ? nullptr : &found->second;
  }

  template <number Number>
  [[nodiscard]] Number parse(std::string_view key, const std::string& text, number_range range) const {
    const std::optional<double> value = parse_number(text);
    if constexpr (std::integral<Number>) {
      constexpr double most = std::min(0x1p53, static_cast<double>(std::numeric_limits<Number>::max()));
      if (value && *value > most) range.high = std::min(range.high, most);
      if (value && *value < -most) range.low = std::max(range.low, -most);
    }
    if (!value || !range.contains(*value) || (std::integral<Number> && *value != std::floor(*value))) {
      refuse(key, text, describe_values<Number>(range));
    }
    return static_cast<Number>(*value);
  }

  [[noreturn]] void refuse(std::string_view key, const std::string& text, const std::string& valid) const {
    fail<invalid_option>(owner_, owner_.empty() ? "option " : ": option ", option_key{key}, " is ", shown(text),
                         "; it must be ", valid);
  }

  std::string_view owner_;
  const method_settings* settings_;
};

/// Appends the options of `defaults` to `options`.
template <class Options>
void describe_options(std::vector<option_info>& options, Options defaults) {
  option_describer describer(options);
  list_options(describer, defaults);
}

/// `options` with those of `settings` that are theirs.
template <class Options>
Options with_settings(std::string_view owner, Options options, const method_settings& settings) {
  option_setter setter(owner, settings);
  list_options(setter, options);
  return options;
}

/// An aggregate of the library's options.
template <class Options>
concept listed_options = requires(option_setter& list, Options& options) { list_options(list, options); };

}  // namespace detail

/// The numbers and choices among `options`, such as `measure_options{}`, as text. Their values stand as the defaults.
template <detail::listed_options Options>
std::vector<option_info> describe_options(const Options& options) {
  std::vector<option_info> described;
  detail::describe_options(described, options);
  return described;
}

/// `options` with the values of `settings`. Throws `invalid_option`, with the valid ones, for an unknown key or value.
template <detail::listed_options Options>
Options with_settings(Options options, const method_settings& settings) {
  std::vector<std::string> keys;
  for (const option_info& option : describe_options(options)) keys.push_back(option.key());
  for (const auto& [key, value] : settings) {
    if (detail::has_name(keys, key)) continue;
    detail::fail<invalid_option>("there is no option ", detail::shown(key), "; use one of ", detail::join(keys));
  }
  return detail::with_settings({}, std::move(options), settings);
}

}  // namespace multilabel
