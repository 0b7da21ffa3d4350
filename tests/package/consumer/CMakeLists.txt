# A project that uses the library, in the way that VIA names. ../consumers.sh builds it outside the checkout.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)
enable_testing()

# What multilabel's own dependencies put in the cache is not held against it.
find_package(Threads REQUIRED)
include(FetchContent)
find_package(Git QUIET)
get_cmake_property(cache_before CACHE_VARIABLES)
set(settings_before "${CMAKE_CXX_FLAGS}|${CMAKE_BUILD_TYPE}|${CMAKE_CXX_STANDARD}")

if(VIA STREQUAL "find_package")
  find_package(multilabel 1.0 REQUIRED)
elseif(VIA STREQUAL "add_subdirectory")
  add_subdirectory(${COPY} multilabel)  # where FetchContent has left it, so that the same commands compile it
elseif(VIA STREQUAL "FetchContent")
  FetchContent_Declare(multilabel GIT_REPOSITORY file://${SOURCE} GIT_TAG tested
                       SOURCE_DIR ${COPY} BINARY_DIR ${CMAKE_BINARY_DIR}/multilabel)
  FetchContent_MakeAvailable(multilabel)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE multilabel::multilabel)
add_executable(compiled_consumer EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(compiled_consumer PRIVATE multilabel::compiled)
add_executable(readme EXCLUDE_FROM_ALL readme.cpp)  # ../consumers.sh takes it from the README
target_link_libraries(readme PRIVATE multilabel::compiled)

get_target_property(is_archive multilabel::compiled IMPORTED)
message(STATUS "multilabel::compiled is the installed archive: ${is_archive}")
if(NOT VIA STREQUAL "find_package")  # an imported target's headers are system headers anyway
  get_target_property(system_paths multilabel::multilabel INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
  if(NOT system_paths)
    message(FATAL_ERROR "multilabel's headers are no system headers")
  endif()
endif()

function(expect_nothing what)
  if(ARGN)
    message(FATAL_ERROR "multilabel brings ${what}: ${ARGN}")
  endif()
endfunction()

get_cmake_property(cache CACHE_VARIABLES)
list(REMOVE_ITEM cache ${cache_before})
list(FILTER cache EXCLUDE REGEX "MULTILABEL|multilabel|^Eigen3_DIR$|^FETCHCONTENT_")
expect_nothing("cache entries" ${cache})
if(NOT settings_before STREQUAL "${CMAKE_CXX_FLAGS}|${CMAKE_BUILD_TYPE}|${CMAKE_CXX_STANDARD}")
  message(FATAL_ERROR "multilabel changes the flags, the build type or the standard")
endif()
foreach(property INTERFACE_COMPILE_OPTIONS INTERFACE_COMPILE_DEFINITIONS INTERFACE_LINK_OPTIONS)
  get_property(values TARGET multilabel::multilabel PROPERTY ${property})
  expect_nothing(${property} ${values})
endforeach()
if(NOT VIA STREQUAL "find_package")
  foreach(property BUILDSYSTEM_TARGETS SUBDIRECTORIES TESTS)
    get_property(values DIRECTORY ${multilabel_SOURCE_DIR} PROPERTY ${property})
    list(REMOVE_ITEM values multilabel multilabel_compiled)
    expect_nothing(${property} ${values})
  endforeach()
endif()
