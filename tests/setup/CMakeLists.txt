# One test for each function named test_* in a script. Further arguments go to the script.
function(raysum_add_shell_tests suite)
    set(script ${CMAKE_CURRENT_SOURCE_DIR}/${suite}.sh)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
    file(STRINGS ${script} definitions REGEX "^test_[a-z0-9_]+\\(\\)")
    foreach(definition IN LISTS definitions)
        string(REGEX REPLACE "^test_([a-z0-9_]+).*" "\\1" name ${definition})
        add_test(NAME ${suite}.${name} COMMAND bash ${script} test_${name} ${ARGN})
        set_tests_properties(${suite}.${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
    endforeach()
endfunction()

raysum_add_shell_tests(RunTest)
raysum_add_shell_tests(InstallTest ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${RAYSUM_ENVIRONMENT})
