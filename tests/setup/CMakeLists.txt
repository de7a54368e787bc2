# One test for each function named test_* in the script.
set(script ${CMAKE_CURRENT_SOURCE_DIR}/RunTest.sh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
file(STRINGS ${script} definitions REGEX "^test_[a-z0-9_]+\\(\\)")
foreach(definition IN LISTS definitions)
    string(REGEX REPLACE "^test_([a-z0-9_]+).*" "\\1" name ${definition})
    add_test(NAME RunTest.${name} COMMAND bash ${script} test_${name})
    set_tests_properties(RunTest.${name} PROPERTIES TIMEOUT 60)
endforeach()
