#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include <multilabel/detail/read/encoding.hpp>
#include <multilabel/io/model_origin.hpp>
#include <multilabel/registry.hpp>

namespace multilabel {

/// A model, and how it was made if that is known.
struct described_model {
  /// What predicts.
  any_model model;
  /// Nothing if its file records none.
  std::optional<model_origin> origin = {};
};

/// Writes both to a path or a binary stream, as `save` does. `load` and `load_any` open the model in that file too.
template <class Target>
  requires requires(const any_model& model, Target&& target) { save(model, target); }
void save_described(const described_model& described, Target&& target) {
  const auto write_body = [&](detail::writer& out) {
    detail::write(out, described.model);
    if (!described.origin) return;
    out.need_version(detail::origin_format_version);
    detail::write(out, *described.origin);
  };
  detail::write_model(write_body, target);
}

/// `load_any`, with the origin if the file has one.
template <detail::readable Source>
described_model load_described(Source&& source, const context& run = {}) {
  const auto read_body = [](detail::reader& in) {
    any_model model = detail::read_any_model(in);
    std::optional<model_origin> origin = detail::read_origin(in);
    return described_model{std::move(model), std::move(origin)};
  };
  return detail::load_with(source, read_body, run);
}

/// Whether `path` is a regular file that starts as a model file does.
template <class = void>
bool is_model_file(const std::filesystem::path& path) {
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(path, unknown)) return false;
  // The rest of the magic number tells whether the file was copied as text, which loading reports.
  std::string start(4, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return detail::model_magic.starts_with(start);
}

}  // namespace multilabel
