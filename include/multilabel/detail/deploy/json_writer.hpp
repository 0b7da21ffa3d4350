#pragma once

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include <multilabel/core/version.hpp>
#include <multilabel/detail/deploy/exported_part.hpp>
#include <multilabel/detail/models/model_base.hpp>

namespace multilabel::detail {

/// Raised when a kind of part changes its meaning. A new kind does not raise it.
inline constexpr int exported_json_version = 1;

inline std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < ' ') {
      quoted.append(byte < 16 ? "\\u000" : "\\u001").push_back(std::string_view("0123456789abcdef")[byte % 16]);
      continue;
    }
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

inline std::string json_strings(std::span<const std::string> texts) {
  std::string list = "[";
  for (const std::string& text : texts) list.append(list.size() > 1 ? ", " : "").append(json_string(text));
  return list + ']';
}

/// A float is written as the double that it equals, which is what every reader makes of a number.
inline std::string json_number(double value, number_type type) {
  if (std::isnan(value)) return "\"nan\"";
  if (std::isinf(value)) return value < 0 ? "\"-inf\"" : "\"inf\"";
  return number_text(value, type == number_type::whole ? type : number_type::precise);
}

inline void append_json(std::string& text, const exported_part& part, const std::string& indent) {
  const std::string next = concat(",\n", indent, "  ");
  text += concat("{\n", indent, "  \"kind\": ", json_string(part.kind));
  for (const exported_table& table : part.tables) {
    if (table.is_derived) continue;
    text += concat(next, json_string(table.name), table.is_list ? ": [" : ": ");
    for (std::size_t k = 0; k < table.values.size(); ++k) {
      text.append(k > 0 ? "," : "").append(json_number(table.values[k], table.type));
    }
    if (table.is_list) text += ']';
  }
  for (std::size_t m = 0; m < part.members.size(); ++m) {
    text += m == 0 ? next + "\"members\": [" : ", ";
    append_json(text, part.members[m], indent + "  ");
  }
  text += concat(part.members.empty() ? "\n" : "]\n", indent, "}");
}

inline std::string json_document(const exported_part& root, const signature& columns) {
  std::string text = concat("{\n  \"format\": \"multilabel-model\",\n  \"version\": ", exported_json_version,
                            ",\n  \"release\": ", json_string(version), ",\n  \"features\": [");
  for (Index j = 0; j < columns.features.size(); ++j) {
    text += concat(j > 0 ? "," : "", "\n    {\"name\": ", json_string(columns.features.name(j)),
                   ", \"categories\": ", json_strings(columns.features.categories(j)), "}");
  }
  text += concat("\n  ],\n  \"labels\": ", json_strings(columns.labels.names()), ",\n  \"model\": ");
  append_json(text, root, "  ");
  return text + "\n}\n";
}

}  // namespace multilabel::detail
