#pragma once

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <functional>
#include <istream>
#include <memory>
#include <string>
#include <system_error>

#include <multilabel/core/error.hpp>
#include <multilabel/core/index.hpp>
#include <multilabel/detail/base/words.hpp>
#include <multilabel/detail/files/byte_source.hpp>

namespace multilabel::detail {

/// What the system says about the call that has just failed.
inline std::string system_reason() { return std::generic_category().message(errno); }

/// A path in UTF-8, for messages. On Windows, `string()` throws for a letter that the code page lacks.
inline std::string path_text(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {reinterpret_cast<const char*>(text.data()), text.size()};
}

/// The way back.
inline std::filesystem::path path_of(std::string_view text) {
  return std::u8string_view(reinterpret_cast<const char8_t*>(text.data()), text.size());
}

/// The name of a file without the ending that tells how it is compressed.
constexpr std::string_view unpacked_name(std::string_view name) {
  const std::size_t dot = std::min(name.size(), name.rfind('.'));
  return is_one_of(name.substr(dot), {".gz", ".bz2", ".xz", ".zst", ".zip"}) ? name.substr(0, dot) : name;
}

/// Bytes from a file, which it opens, or from a stream, which must outlive it.
class input_file {
 public:
  explicit input_file(const std::filesystem::path& path)
      : file_(std::make_unique<std::ifstream>()), stream_(file_.get()), name_(path_text(path)), path_(path) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) fail<file_error>(name_, ": this is a folder, not a file");
    file_->open(path, std::ios::binary);
    if (!*file_) fail<file_error>(name_, ": cannot be opened: ", system_reason());
    if (const auto bytes = std::filesystem::file_size(path, ignored); !ignored) size_ = static_cast<Index>(bytes);
  }

  explicit input_file(std::istream& stream) : stream_(&stream), name_("input") {
    if (!stream) fail<file_error>(name_, ": the stream cannot be read; check that it was opened");
  }

  /// What messages call it.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Empty for a stream.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// In bytes; 0 if that is not known.
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] Index bytes_read() const { return bytes_read_; }

  /// How many of the `size()` bytes have been used.
  [[nodiscard]] Index position() const {
    if (!filtered_ || size_ == 0) return bytes_read_;
    return std::max<Index>(0, file_->rdbuf()->pubseekoff(0, std::ios::cur));
  }

  /// From here on the bytes pass through the stream that `filter` makes of them. Its `file_error`s get the file's name.
  void pass_through(const std::function<std::unique_ptr<std::istream>(std::istream&)>& filter) {
    filtered_ = filter(*stream_);
    if (filtered_) stream_ = filtered_.get();
  }

  /// Appends the next `count` bytes, and tells whether there were that many.
  bool append_to(std::string& bytes, Index count) {
    const Index before = std::ssize(bytes);
    bytes.resize(before + count);
    try {
      stream_->read(bytes.data() + before, count);
    } catch (const std::ios_base::failure&) {  // NOLINT(*-empty-catch): a stream may be set to throw at its end
    } catch (const file_error& cause) {
      fail<file_error>(name_, ": ", cause.what());
    }
    if (stream_->bad()) fail<file_error>(name_, ": reading failed after ", bytes_read_, " bytes");
    bytes.resize(before + stream_->gcount());
    bytes_read_ += stream_->gcount();
    return stream_->gcount() == count;
  }

 private:
  std::unique_ptr<std::ifstream> file_;
  std::unique_ptr<std::istream> filtered_;
  std::istream* stream_;
  std::string name_;
  std::filesystem::path path_;
  Index size_ = 0;
  Index bytes_read_ = 0;
};

inline input_file open_input(const byte_source& source) {
  return source.stream ? input_file(*source.stream) : input_file(source.path);
}

}  // namespace multilabel::detail
