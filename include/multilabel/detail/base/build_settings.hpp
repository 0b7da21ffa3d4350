#pragma once

#include <cstddef>
#include <type_traits>

// Settings of the compiler and of Eigen under which the library would give wrong results, and so does not compile.

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "multilabel needs NaN and infinity: add -fno-finite-math-only after -ffast-math, -Ofast or -ffinite-math-only"
#endif

#ifdef EIGEN_DEFAULT_TO_ROW_MAJOR
#error \
    "multilabel needs a column-major Eigen::MatrixXd: drop EIGEN_DEFAULT_TO_ROW_MAJOR; views take row-major types too"
#endif

#ifdef EIGEN_DEFAULT_DENSE_INDEX_TYPE
static_assert(std::is_same_v<EIGEN_DEFAULT_DENSE_INDEX_TYPE, std::ptrdiff_t>,
              "multilabel needs Eigen::Index to be std::ptrdiff_t: drop EIGEN_DEFAULT_DENSE_INDEX_TYPE");
#endif

// Without NOMINMAX, <windows.h> makes macros of these names, and no call of std::min compiles.
#ifdef _WIN32
#undef min
#undef max
#endif

// With AVX, Eigen aligns and frees matrices in another way. The linker keeps one copy of each inline function, so
// source files with different -march would free each other's matrices, and crash. Hence the library has other symbols
// there: each later `namespace multilabel` reopens the one below. Every header includes this one first.
#if defined(__AVX512F__) || (defined(EIGEN_MAX_ALIGN_BYTES) && EIGEN_MAX_ALIGN_BYTES >= 64)
inline namespace multilabel_for_eigen_aligned_to_64 {
namespace multilabel {}
}  // namespace multilabel_for_eigen_aligned_to_64
#elif defined(__AVX__) || (defined(EIGEN_MAX_ALIGN_BYTES) && EIGEN_MAX_ALIGN_BYTES >= 32)
inline namespace multilabel_for_eigen_aligned_to_32 {
namespace multilabel {}
}  // namespace multilabel_for_eigen_aligned_to_32
#endif
