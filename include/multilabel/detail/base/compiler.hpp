#pragma once

#include <multilabel/detail/base/build_settings.hpp>

// What standard C++ cannot say, with a plain form for compilers such as MSVC. Only the packs of
// kernels/vector_pack.hpp have builtins of their own.

#if defined(__GNUC__) && !defined(MULTILABEL_DETAIL_PLAIN_PACKS)  // the macro lets tests try the other form
#define MULTILABEL_DETAIL_HAS_VECTOR_TYPES
#endif

// Choosing at run time needs the compiler to build one function for another processor than the rest. On Windows g++
// does not align the stack for AVX2's registers.
#if defined(MULTILABEL_DETAIL_HAS_VECTOR_TYPES) && defined(__x86_64__) && (!defined(_WIN32) || defined(__clang__))
#define MULTILABEL_DETAIL_HAS_AVX2_KERNELS
#endif

namespace multilabel::detail {

/// Whether this build has kernels for AVX2 with fused multiply-add, and this processor can run them.
inline bool runs_avx2() {
#ifdef MULTILABEL_DETAIL_HAS_AVX2_KERNELS
  __builtin_cpu_init();  // in case a static object's constructor calls this
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
  return false;
#endif
}

/// Asks for memory that will soon be read.
#ifdef __GNUC__
[[gnu::always_inline]] inline void prefetch(const void* address) { __builtin_prefetch(address); }
#else
inline void prefetch(const void* /*address*/) {}
#endif

}  // namespace multilabel::detail
