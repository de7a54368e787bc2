add_subdirectory(support)
raysum_add_tests(WITH_DISPLAY LIBRARIES raysum_test_rig)
add_subdirectory(faults)
