raysum_add_tests(LIBRARIES raysum_bench)

add_executable(time_load EXCLUDE_FROM_ALL TimeLoad.cpp)
set_target_properties(time_load PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(time_load PRIVATE raysum_io)

add_executable(soak EXCLUDE_FROM_ALL Soak.cpp ${PROJECT_SOURCE_DIR}/app/Backends.cpp)
set_target_properties(soak PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(soak PRIVATE raysum_test_window)
raysum_use_pch(soak Widgets)
