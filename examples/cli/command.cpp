#include "command.hpp"

#include <limits>
#include <string_view>

#include <multilabel/core/error.hpp>
#include <multilabel/io/read_options.hpp>

#include "text.hpp"

namespace multilabel::cli {

argument flag(std::string name, bool& target, std::string help) {
  return {std::move(name), "", std::move(help), [&target](const std::string&) { target = true; }, arity::flag};
}

argument text(std::string name, std::string value, std::string& target, std::string help) {
  const auto store = [&target, name](const std::string& given) {
    // An unset shell variable must not pass for an option that was left out.
    if (given.empty()) fail<invalid_option>(name, " is empty; give it a value");
    target = given;
  };
  return {std::move(name), std::move(value), std::move(help), store};
}

argument texts(std::string name, std::string value, std::vector<std::string>& target, std::string help) {
  const auto store = [&target](const std::string& given) { target.push_back(given); };
  return {std::move(name), std::move(value), std::move(help), store, arity::many};
}

argument list(std::string name, std::string value, std::vector<std::string>& target, std::string help) {
  const auto store = [&target](std::string_view given) {
    for (std::string& each : split_names(given)) target.push_back(std::move(each));
  };
  return {std::move(name), std::move(value), std::move(help), store, arity::many};
}

argument whole_number(std::string name, std::optional<int>& target, int least, std::string help) {
  const auto store = [&target, name, least](const std::string& given) {
    constexpr int most = std::numeric_limits<int>::max();
    const std::optional<std::int64_t> value = parse_integer(given);
    if (!value || *value < least || *value > most) {
      fail<invalid_option>(name, " is ", shown(given), "; it must be a whole number from ", least,
                           value && *value > most ? concat(" to ", most) : "");
    }
    target = static_cast<int>(*value);
  };
  return {std::move(name), "N", std::move(help), store};
}

argument real_number(std::string name, std::optional<double>& target, std::string help) {
  const auto store = [&target, name](const std::string& given) {
    target = parse_number(given);
    if (!target) fail<invalid_option>(name, " is ", shown(given), "; it must be a number, such as 0.3");
  };
  return {std::move(name), "P", std::move(help), store};
}

argument required(argument optional) {
  optional.is_required = true;
  return optional;
}

}  // namespace multilabel::cli
