#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <multilabel/core/error.hpp>
#include <multilabel/detail/base/parse_number.hpp>
#include <multilabel/detail/files/input_file.hpp>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#elif __has_include(<unistd.h>)
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace multilabel::detail {

/// Whether `place`, whose folder has no links, names an open descriptor, as /dev/fd/1 and /proc/77/fd/1 do.
inline bool names_descriptor(const std::filesystem::path& place) {
  const std::string folder = path_text(place.parent_path());
  return folder == "/dev/fd" || (folder.starts_with("/proc/") && folder.ends_with("/fd"));
}

/// Where the links of `path` lead, whether or not a file is there. It stops at a descriptor, whose link only tells the
/// name that its file once had.
template <class = void>
std::filesystem::path end_of_links(const std::filesystem::path& path) {
  constexpr int most_links = 64;  // more than a system follows
  std::error_code failure;
  std::filesystem::path place = std::filesystem::absolute(path, failure);
  for (int k = 0; k < most_links; ++k) {
    const std::filesystem::path folder = std::filesystem::canonical(place.parent_path(), failure);
    if (failure) break;
    place = folder / place.filename();
    const std::filesystem::path next = std::filesystem::read_symlink(place, failure);
    if (failure || names_descriptor(place)) break;
    place = folder / next;
  }
  return place;
}

/// Opens a file to append to it, or creates one that `must_be_new`. Null on failure, with the reason in errno.
inline std::FILE* open_for_writing(const std::filesystem::path& path, bool must_be_new) {
#ifdef _WIN32  // where fopen takes no Unicode, and not every runtime knows "x"
  const int flags = _O_WRONLY | _O_BINARY | _O_CREAT | (must_be_new ? _O_EXCL : _O_APPEND);
  const int descriptor = _wopen(path.c_str(), flags, _S_IREAD | _S_IWRITE);
  return descriptor < 0 ? nullptr : _fdopen(descriptor, must_be_new ? "wb" : "ab");
#else
  return std::fopen(path.c_str(), must_be_new ? "wbx" : "ab");
#endif
}

/// A file that appears whole or not at all: it is written beside its target, and renamed by `commit`.
/// A device, a pipe or an open descriptor cannot be replaced, and is written as a stream.
class output_file {
 public:
  /// A link stays a link, and the file that is replaced hands on its owner and its permissions.
  template <class = void>
  explicit output_file(const std::filesystem::path& path) : name_(path_text(path)), target_(end_of_links(path)) {
    std::error_code failure;
    const std::filesystem::file_status old = std::filesystem::status(path, failure);
    if (!std::filesystem::status_known(old)) refuse(failure.message());
    if (names_descriptor(target_)) {
      open_descriptor();
    } else if (std::filesystem::exists(old) && !std::filesystem::is_regular_file(old)) {
      open_stream();
    } else {
      open_temporary();
      if (!std::filesystem::exists(old)) return;
      keep_owner();
      std::filesystem::permissions(temporary_, old.permissions(), failure);
    }
  }

  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;

  ~output_file() {
    if (file_ != nullptr) std::fclose(file_);
    std::error_code ignored;
    if (!temporary_.empty()) std::filesystem::remove(temporary_, ignored);
  }

  /// Where the bytes go until `commit`; empty for a stream.
  [[nodiscard]] const std::filesystem::path::string_type& temporary() const { return temporary_.native(); }

#ifdef _POSIX_VERSION
  [[nodiscard]] bool is_terminal() const { return isatty(fileno(file_)) != 0; }
#endif

  void write(std::string_view bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) refuse(system_reason());
  }

  /// Puts the file in its place, once its bytes are on the disk.
  void commit() {
    if (std::fflush(file_) != 0) refuse(system_reason());
#ifdef _WIN32
    if (!temporary_.empty() && _commit(_fileno(file_)) != 0) refuse(system_reason());
#elif defined(_POSIX_FSYNC)
    if (!temporary_.empty() && fsync(fileno(file_)) != 0 && errno != EINVAL) refuse(system_reason());
#endif
    if (std::fclose(std::exchange(file_, nullptr)) != 0) refuse(system_reason());
    if (temporary_.empty()) return;
    std::error_code failure;
    std::filesystem::rename(temporary_, target_, failure);
    if (failure) refuse(failure.message());
    temporary_.clear();
  }

 private:
  [[noreturn]] void refuse(const std::string& reason) const {
    fail<file_error>(name_, ": cannot be written: ", reason);
  }

  void open_stream() {
    file_ = open_for_writing(path_of(name_), false);
    if (file_ == nullptr) refuse(system_reason());
  }

  /// A copy of this process's descriptor shares its position, so that what is written before and after stays in order.
  /// That of another process can only be appended to.
  void open_descriptor() {
#ifdef _POSIX_VERSION
    std::error_code ignored;
    const std::string own_folder = std::filesystem::canonical("/proc/self", ignored).string() + '/';
    const std::optional<Index> number = parse_integer(target_.filename().string());
    if (number && std::in_range<int>(*number) &&
        (target_.string().starts_with("/dev/") || target_.string().starts_with(own_folder))) {
      if (number == STDOUT_FILENO) std::fflush(stdout);
      const int copy = dup(static_cast<int>(*number));
      if (copy < 0) refuse(system_reason());
      file_ = fdopen(copy, "wb");
      if (file_ != nullptr) return;
      close(copy);
      refuse("it is not open for writing");
    }
#endif
    open_stream();
  }

  /// Only a privileged process can give a file away. Any other keeps the group, if it belongs to it.
  void keep_owner() const {
#ifdef _POSIX_VERSION
    struct stat old{};
    if (stat(target_.c_str(), &old) != 0) return;
    for (const uid_t owner : {old.st_uid, static_cast<uid_t>(-1)}) {
      if (fchown(fileno(file_), owner, old.st_gid) == 0) return;
    }
#endif
  }

  /// Takes the first free name; "x" fails on one that another writer holds.
  void open_temporary() {
    for (int attempt = 0; file_ == nullptr; ++attempt) {
      std::filesystem::path name = target_;
      name += concat(".", attempt, ".tmp");
      file_ = open_for_writing(name, true);
      if (file_ == nullptr && errno != EEXIST) refuse(system_reason());
      if (file_ != nullptr) temporary_ = std::move(name);
    }
  }

  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::FILE* file_ = nullptr;
};

}  // namespace multilabel::detail
