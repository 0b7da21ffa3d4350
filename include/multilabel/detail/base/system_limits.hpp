#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string>
#include <string_view>

#if __has_include(<unistd.h>) && __has_include(<sys/resource.h>)
#include <sys/resource.h>
#include <unistd.h>
#endif

#include <multilabel/detail/base/build_settings.hpp>

#ifdef _WIN32
// As <windows.h> declares it, whose macros no user should be given.
struct _MEMORYSTATUSEX;
extern "C" __declspec(dllimport) int __stdcall GlobalMemoryStatusEx(_MEMORYSTATUSEX* status);
#endif

namespace multilabel::detail {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// What a container or a batch system allows this process.
struct group_limits {
  double bytes = unlimited;
  double cores = unlimited;
};

/// The start of a small file; empty if it cannot be read.
[[gnu::cold]] inline std::string short_file(const std::string& path) {
  std::FILE* const file = std::fopen(path.c_str(), "r");
  if (file == nullptr) return {};
  std::array<char, 8192> text{};
  const std::size_t size = std::fread(text.data(), 1, text.size(), file);
  std::fclose(file);
  return {text.data(), size};
}

/// The number that `text` starts with. A control group writes "max" or -1 for no limit.
[[gnu::cold]] inline double limit_in(const std::string& text) {
  const long long value = std::strtoll(text.c_str(), nullptr, 10);
  return value > 0 ? static_cast<double>(value) : unlimited;
}

/// The tightest limits of Linux's control groups, of either version. `membership` has a line "id:controllers:path" for
/// each hierarchy under `root`. A parent's limit binds too, and a container sees its own group as the root.
[[gnu::cold]] inline group_limits read_group_limits(std::string_view membership, const std::string& root) {
  group_limits limits;
  const auto share_time = [&limits](const std::string& quota, const std::string& period) {
    if (limit_in(period) < unlimited) limits.cores = std::min(limits.cores, limit_in(quota) / limit_in(period));
  };
  while (!membership.empty()) {
    const std::string_view line = membership.substr(0, membership.find('\n'));
    membership.remove_prefix(std::min(membership.size(), line.size() + 1));
    const std::size_t first = line.find(':') + 1;
    const std::size_t last = line.find(':', first);
    if (last == std::string_view::npos) continue;
    std::string hierarchy = root;
    hierarchy.append("/").append(line.substr(first, last - first));
    for (std::string_view path = line.substr(last + 1);; path = path.substr(0, path.rfind('/'))) {
      const auto read = [&](const char* name) { return short_file(std::string(hierarchy).append(path).append(name)); };
      limits.bytes = std::min({limits.bytes, limit_in(read("/memory.max")), limit_in(read("/memory.limit_in_bytes"))});
      const std::string both = read("/cpu.max");
      share_time(both, both.substr(both.find(' ') + 1));
      share_time(read("/cpu.cfs_quota_us"), read("/cpu.cfs_period_us"));
      if (!path.starts_with('/')) break;
    }
  }
  return limits;
}

/// Read once, since that costs more than a small job does.
inline const group_limits& own_group_limits() {
  static const group_limits limits = read_group_limits(short_file("/proc/self/cgroup"), "/sys/fs/cgroup");
  return limits;
}

/// The bytes that the process may map, as `ulimit -v` and `ulimit -d` set them.
inline double address_space() {
  double bytes = unlimited;
#ifdef RLIMIT_AS
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
    }
  }
#endif
  return bytes;
}

/// The default memory budget. To pass a limit is fatal, so a part of it is left for the code, threads and allocator.
inline double usable_memory() {
  auto machine = static_cast<double>(std::numeric_limits<std::size_t>::max());
#ifdef _SC_PHYS_PAGES
  if (const long pages = sysconf(_SC_PHYS_PAGES); pages > 0) {
    machine = static_cast<double>(pages) * static_cast<double>(sysconf(_SC_PAGESIZE));
  }
#elif defined(_WIN32)
  struct {
    std::uint32_t length = 64;
    std::uint32_t load = 0;
    std::uint64_t physical = 0;
    std::array<std::uint64_t, 6> others = {};
  } status;
  if (GlobalMemoryStatusEx(reinterpret_cast<_MEMORYSTATUSEX*>(&status)) != 0) {
    machine = std::min(machine, static_cast<double>(status.physical));
  }
#endif
  return std::min({machine, 0.8 * own_group_limits().bytes, 0.7 * address_space()});
}

/// How many of `cores` the limits leave room for. Threads may take a fifth of the address space.
inline int usable_threads(int cores, const group_limits& group, double addresses) {
  constexpr double mapped_per_thread = 72 << 20;  // glibc maps a stack of 8 MiB and a heap of 64 MiB
  return static_cast<int>(
      std::min({static_cast<double>(cores), std::ceil(group.cores), 1 + 0.2 * addresses / mapped_per_thread}));
}

}  // namespace multilabel::detail
