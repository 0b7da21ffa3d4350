# The target multilabel_reference writes the reference of the C++ interface to html/. Only that target needs Doxygen
# and Python, and it fails if a public name has no comment.

configure_file(cmake/reference/Doxyfile.in Doxyfile @ONLY)
add_custom_target(multilabel_reference
  COMMAND python3 ${PROJECT_SOURCE_DIR}/cmake/reference/prepare.py ${PROJECT_SOURCE_DIR}/include reference-input
  COMMAND ${CMAKE_COMMAND} -E rm -rf html
  COMMAND doxygen Doxyfile
  COMMAND ${CMAKE_COMMAND} -E echo "The reference is ${PROJECT_BINARY_DIR}/html/index.html"
  VERBATIM)
