add_executable(time_load EXCLUDE_FROM_ALL TimeLoad.cpp)
set_target_properties(time_load PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(time_load PRIVATE raysum_io)
