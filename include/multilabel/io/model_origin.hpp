#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <multilabel/core/label_frequencies.hpp>
#include <multilabel/core/version.hpp>
#include <multilabel/detail/archive/object_codecs.hpp>

namespace multilabel {

/// How a model was made. A model file may hold this after the model, which predicts the same without it.
struct model_origin {
  /// The method's name in the registry.
  std::string method = {};
  /// Its options, as keys with their values.
  std::vector<std::tuple<std::string, std::string>> options = {};
  /// The seed of the fit.
  std::uint64_t seed = 0;
  /// The column that listed the labels, if one did.
  std::string label_list = {};
  /// The labels' frequencies in the training rows.
  label_frequencies training = {};
  /// The release of the library.
  std::string release = std::string(version);

 private:
  friend detail::access;

  [[nodiscard]] auto fields() const { return std::tie(method, options, seed, label_list, training, release); }
};

namespace detail {

inline constexpr std::uint32_t origin_format_version = 4;

/// The origin that follows a model, if one does.
template <class = void>
std::optional<model_origin> read_origin(reader& in) {
  if (in.version() < origin_format_version || in.remaining() == 0) return std::nullopt;
  return read<model_origin>(in);
}

}  // namespace detail
}  // namespace multilabel
