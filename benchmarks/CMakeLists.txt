# Each NAME_benchmark.cpp is a program; support/side_by_side.hpp says how to write one.

multilabel_require(benchmark)
add_library(benchmark_main_with_tables STATIC support/main.cpp)
target_include_directories(benchmark_main_with_tables PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(benchmark_main_with_tables PUBLIC multilabel::multilabel benchmark::benchmark)
target_compile_definitions(benchmark_main_with_tables PUBLIC MULTILABEL_PEER_PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
multilabel_add_warnings(benchmark_main_with_tables)
# Some peers use Eigen's reductions; tests/CMakeLists.txt says why they need this.
target_compile_options(benchmark_main_with_tables PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-init-self>)

find_path(LIBLINEAR_INCLUDE_DIR linear.h PATH_SUFFIXES liblinear)
find_library(LIBLINEAR_LIBRARY linear)
if(LIBLINEAR_INCLUDE_DIR AND LIBLINEAR_LIBRARY)
  target_include_directories(benchmark_main_with_tables SYSTEM PUBLIC ${LIBLINEAR_INCLUDE_DIR})
  target_link_libraries(benchmark_main_with_tables PUBLIC ${LIBLINEAR_LIBRARY})
endif()

file(GLOB sources CONFIGURE_DEPENDS *_benchmark.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  multilabel_add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE benchmark_main_with_tables)
endforeach()
target_link_libraries(deployment_benchmark PRIVATE ${CMAKE_DL_LIBS})

# Some peers are other builds of this library. Only an optimised build has a use for them.
if(CMAKE_BUILD_TYPE MATCHES "^Rel")
  multilabel_add_executable(native_build HEADER_ONLY peers/native_build.cpp)
  target_include_directories(native_build PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(native_build PRIVATE -O3 -march=native)

  set(archive ${CMAKE_CURRENT_BINARY_DIR}/first_release.tar)
  execute_process(COMMAND git -C ${PROJECT_SOURCE_DIR} archive -o ${archive} 3cc6334 include RESULT_VARIABLE failed ERROR_QUIET)
  if(NOT failed)
    file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${CMAKE_CURRENT_BINARY_DIR}/first_release)
    foreach(peer first_release first_release_rows)
      add_executable(${peer} peers/${peer}.cpp)
      target_include_directories(${peer} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/first_release/include)
      target_include_directories(${peer} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
      target_link_libraries(${peer} PRIVATE Eigen3::Eigen Threads::Threads)
    endforeach()
  endif()
endif()

# For compile_cost.sh.
file(GENERATE OUTPUT eigen_headers.txt CONTENT $<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>)
