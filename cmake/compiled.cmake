# multilabel_add_compiled(INCLUDE_DIR) adds the target multilabel::compiled, built from the headers in that folder with
# the flags of the calling project, and only if something links it. Each folder of engines becomes one source file,
# but the small ones share theirs.
function(multilabel_add_compiled include_dir)
  file(GLOB engines CONFIGURE_DEPENDS RELATIVE ${include_dir} ${include_dir}/multilabel/detail/*/*_engine.hpp)
  set(sources "")
  foreach(engine IN LISTS engines)
    string(REGEX REPLACE "^multilabel/detail/([^/]+)/.*" "\\1" folder ${engine})
    string(REGEX REPLACE "^(archive|base|columns|coupling|files|measures|models|statistics|text|validation|views)$" "core" folder ${folder})
    string(REGEX REPLACE "^automatic$" "registry" folder ${folder})
    list(APPEND sources ${folder})
    string(APPEND ${folder}_includes "#include <${engine}>\n")
  endforeach()
  list(REMOVE_DUPLICATES sources)
  foreach(folder IN LISTS sources)
    file(CONFIGURE OUTPUT multilabel_compiled/${folder}.cpp CONTENT "${${folder}_includes}" @ONLY)
  endforeach()
  list(TRANSFORM sources REPLACE "(.+)" "${CMAKE_CURRENT_BINARY_DIR}/multilabel_compiled/\\1.cpp")

  add_library(multilabel_compiled STATIC EXCLUDE_FROM_ALL ${sources})
  add_library(multilabel::compiled ALIAS multilabel_compiled)
  set_target_properties(multilabel_compiled PROPERTIES OUTPUT_NAME multilabel POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(multilabel_compiled PUBLIC multilabel::multilabel)
  target_compile_definitions(multilabel_compiled PUBLIC MULTILABEL_COMPILED)
  # The first lets the linker drop what a program does not call; the second lets g++ inline in such a library.
  target_compile_options(multilabel_compiled PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-ffunction-sections>
                                                     $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  # The registry only passes calls on, and optimising it fully would take longer than any method.
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/multilabel_compiled/registry.cpp PROPERTIES COMPILE_OPTIONS
                              $<$<AND:$<CONFIG:Release,RelWithDebInfo>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-O1>)
endfunction()
