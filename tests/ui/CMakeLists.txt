add_subdirectory(model)
add_subdirectory(support)
raysum_add_tests(WITH_DISPLAY LIBRARIES raysum_test_window)
add_subdirectory(faults)
