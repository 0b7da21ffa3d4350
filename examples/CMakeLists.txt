# Each NAME.cpp is a program, and a test that runs it beside a copy of the samples.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
configure_file(data/songs.arff songs.arff COPYONLY)
configure_file(data/songs.csv songs.csv COPYONLY)
configure_file(data/tickets.csv tickets.csv COPYONLY)
if(MULTILABEL_BUILD_TESTS)
  multilabel_skip_optimising()
endif()
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  multilabel_add_executable(${name} ${source})
  add_dependencies(multilabel_programs ${name})
  add_test(NAME example.${name} COMMAND ${name})
endforeach()

# It uses Eigen's reductions; tests/CMakeLists.txt says why they need this.
target_compile_options(own_learner PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-init-self>)

set_tests_properties(example.tag_text PROPERTIES PASS_REGULAR_EXPRESSION "refund me\n  (damage|refund) .*late\n  delivery ")
set_tests_properties(example.load_and_predict PROPERTIES DISABLED $<NOT:$<TARGET_EXISTS:multilabel_program>>
                     FIXTURES_REQUIRED moods PASS_REGULAR_EXPRESSION "Song 0: energetic .* happy .*Song 1: calm .* sad")
if(TARGET multilabel_program)
  add_test(NAME example.train_moods COMMAND multilabel_program train songs.arff --method pcc-fs --output moods.model)
  set_tests_properties(example.train_moods PROPERTIES FIXTURES_SETUP moods)
endif()

if(MULTILABEL_BUILD_TESTS)
  multilabel_add_executable(write_songs data/write_songs.cpp)
  foreach(format arff csv)
    add_test(NAME example.songs_${format}_is_current
             COMMAND sh -c "\"$0\" $1 | cmp - songs.$1" $<TARGET_FILE:write_songs> ${format})
  endforeach()
  multilabel_add_executable(write_tickets data/write_tickets.cpp)
  add_test(NAME example.tickets_is_current COMMAND sh -c "\"$0\" | cmp - tickets.csv" $<TARGET_FILE:write_tickets>)
endif()
