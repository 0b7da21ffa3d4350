#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <multilabel/core/context.hpp>
#include <multilabel/detail/archive/added_field.hpp>
#include <multilabel/detail/files/input_file.hpp>
#include <multilabel/detail/read/encoding.hpp>

/// The envelope of a model file, the same in every version (docs/model-format.md):
///
///     magic (8 bytes) | version (4) | length of the body (8) | CRC-32 of these (4) | body | CRC-32 of the body (4)
namespace multilabel::detail {

/// The latest version that this release reads. Raise it with the first field that is added `since` a later one.
inline constexpr std::uint32_t latest_format_version = 4;
inline constexpr Index model_header_bytes = 24;
inline constexpr Index checksum_bytes = 4;

/// The CRC-32 of zip and PNG, of `bytes` after those whose checksum is `earlier`.
inline std::uint32_t crc32(std::string_view bytes, std::uint32_t earlier = 0) {
  // tables[k][b] is the remainder of the byte b with k zeros after it, so a step takes many bytes side by side.
  constexpr std::size_t step = 16;
  static const auto tables = [] {
    std::array<std::array<std::uint32_t, 256>, step> remainders{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
      std::uint32_t rest = byte;
      for (auto& table : remainders) {
        for (int bit = 0; bit < 8; ++bit) rest = (rest >> 1U) ^ ((rest & 1U) * 0xEDB88320U);
        table[byte] = rest;
      }
    }
    return remainders;
  }();
  std::uint32_t crc = ~earlier;
  for (; bytes.size() >= step; bytes.remove_prefix(step)) {
    std::uint32_t carried = std::exchange(crc, 0);
#pragma GCC unroll 16
    for (std::size_t k = 0; k < step; ++k, carried >>= 8U) {
      crc ^= tables[step - 1 - k][(carried ^ static_cast<unsigned char>(bytes[k])) & 0xFFU];
    }
  }
  for (const char c : bytes) crc = tables[0][(crc ^ static_cast<unsigned char>(c)) & 0xFFU] ^ (crc >> 8U);
  return ~crc;
}

inline std::string header_bytes(std::uint64_t body_length, std::uint32_t version) {
  writer header;
  for (const char c : model_magic) header.fixed(static_cast<std::uint8_t>(c));
  header.fixed(version);
  header.fixed(body_length);
  header.fixed(crc32(header.bytes()));
  return header.bytes();
}

inline std::string trailer_bytes(std::uint32_t checksum) {
  writer trailer;
  trailer.fixed(checksum);
  return trailer.bytes();
}

/// Gives `put` the pieces of a model file around `body`, which was written in that `version` of the format.
template <std::invocable<std::string_view> Put>
void write_envelope(std::string_view body, const Put& put, std::uint32_t version) {
  put(header_bytes(body.size(), version));
  put(body);
  put(trailer_bytes(crc32(body)));
}

/// Removes the checksum from the end of `bytes`, and throws unless it is theirs.
inline void strip_checksum(std::string& bytes, const input_file& file) {
  const std::size_t size = bytes.size() - checksum_bytes;
  const auto stored = reader(std::string_view(bytes).substr(size)).fixed<std::uint32_t>();
  bytes.resize(size);
  if (stored != crc32(bytes)) {
    fail<file_error>(file.name(), ": the model is corrupt: its checksum is wrong; copy or save it again");
  }
}

struct model_header {
  std::uint32_t version;
  std::uint64_t body_length;
};

/// The checked header of a model file.
[[gnu::cold]] inline model_header read_model_header(input_file& file) {
  std::string header;
  const bool is_whole = file.append_to(header, model_header_bytes);
  if (header.empty()) fail<file_error>(file.name(), ": the file is empty, so it holds no model");
  if (!model_magic.starts_with(std::string_view(header).substr(0, model_magic.size()))) {
    fail<file_error>(file.name(), header.starts_with(model_magic.substr(0, 4))
                                      ? ": the model is corrupt: it was copied as text; copy it in binary mode"
                                      : ": this is not a model file of this library");
  }
  if (!is_whole) fail<file_error>(file.name(), ": the model is truncated within its header; copy or save it again");
  strip_checksum(header, file);
  reader fields(std::string_view(header).substr(model_magic.size()));
  const auto version = fields.fixed<std::uint32_t>();
  if (version < first_format_version) fail<file_error>(file.name(), ": the model is corrupt: its format version is 0");
  if (version > latest_format_version) {
    fail<file_error>(file.name(), ": the model has format version ", version, ", and this release reads up to version ",
                     latest_format_version, "; use a newer release of the library");
  }
  return {version, fields.fixed<std::uint64_t>()};
}

/// The checked body of a model file. It grows as the bytes arrive, so a false length allocates nothing.
inline std::string read_model_body(input_file& file, std::uint64_t length, const context& run) {
  constexpr std::uint64_t step = 1U << 20U;
  // The model is about as large as its bytes, and is built beside them.
  const auto require = [&](std::uint64_t bytes) {
    require_memory(run, 2 * static_cast<double>(bytes), concat(file.name(), ": loading the model"),
                   "use a smaller model");
  };
  std::string body;
  if (std::cmp_greater(file.size(), length)) {
    require(length);
    body.reserve(length + checksum_bytes);
  }
  bool is_whole = true;
  while (is_whole && body.size() < length) {
    check_stop(run);
    require(body.size());
    is_whole = file.append_to(body, static_cast<Index>(std::min<std::uint64_t>(step, length - body.size())));
  }
  if (!is_whole || !file.append_to(body, checksum_bytes)) {
    fail<file_error>(file.name(), ": the model is truncated: the file ends after ", file.bytes_read(),
                     " bytes, and the body alone has ", length, "; copy or save it again");
  }
  require(length);
  strip_checksum(body, file);
  if (file.size() > file.bytes_read()) fail<file_error>(file.name(), ": the model is corrupt: bytes follow its end");
  return body;
}

}  // namespace multilabel::detail
