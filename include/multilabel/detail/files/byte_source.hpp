#pragma once

#include <concepts>
#include <cstddef>
#include <filesystem>
#include <istream>
#include <memory>
#include <span>
#include <utility>

#include <multilabel/detail/base/build_settings.hpp>

namespace multilabel::detail {

/// Reads bytes where they are.
template <class Char = char>
class memory_stream final : private std::basic_streambuf<Char>, public std::basic_istream<Char> {
 public:
  explicit memory_stream(std::span<const std::byte> bytes) : std::basic_istream<Char>(this) {
    // A buffer that is only read never writes through these pointers.
    Char* const first = const_cast<Char*>(reinterpret_cast<const Char*>(bytes.data()));
    this->setg(first, first, first + bytes.size());
  }
};

/// Bytes in memory. Those of `char` do not count, since a string is a path.
template <class Bytes>
concept byte_range = std::convertible_to<const Bytes&, std::span<const std::byte>> ||
                     std::convertible_to<const Bytes&, std::span<const unsigned char>>;

/// Where bytes are to be read from: a path, or a stream or memory that must outlive the reading.
struct byte_source {
  std::filesystem::path path;
  std::shared_ptr<std::istream> own_stream;
  std::istream* stream = nullptr;

  explicit byte_source(std::filesystem::path file) : path(std::move(file)) {}
  explicit byte_source(std::istream& input) : stream(&input) {}

  template <byte_range Bytes, class Char = char>
  explicit byte_source(const Bytes& bytes)
      : own_stream(std::make_shared<memory_stream<Char>>(std::as_bytes(std::span(bytes)))), stream(own_stream.get()) {}
};

/// A path, a stream that was opened in binary mode, or bytes in memory.
template <class Source>
concept readable = std::constructible_from<byte_source, Source&>;

}  // namespace multilabel::detail
