#pragma once

#include <string>
#include <string_view>

#include <multilabel/deploy/export.hpp>
#include <multilabel/detail/deploy/c_writer.hpp>
#include <multilabel/detail/deploy/json_writer.hpp>
#include <multilabel/detail/deploy/part_collector.hpp>

namespace multilabel::detail {

MULTILABEL_ENGINE std::string c_source_of(const model_ref& model, const signature& columns,
                                          const export_c_options& options) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  const std::string& name = options.name;
  if (name.find_first_of(letters) != 0 || name.find_first_not_of(concat(letters, "0123456789_")) != std::string::npos) {
    fail<invalid_option>("export: ", option_key{"name"}, " is ", shown(name),
                         "; it must be a letter, then letters, digits and underscores");
  }
  return c_writer::source(part_collector::collect(model, columns), columns, name);
}

MULTILABEL_ENGINE std::string json_of(const model_ref& model, const signature& columns) {
  return json_document(part_collector::collect(model, columns), columns);
}

}  // namespace multilabel::detail
