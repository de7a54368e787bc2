raysum_add_library(test_window)
target_link_libraries(raysum_test_window PUBLIC raysum_ui raysum_gpu raysum_test_model)
raysum_use_pch(raysum_test_window Widgets)

target_compile_definitions(raysum_test_window PRIVATE RAYSUM_PROGRAM="$<TARGET_FILE:raysum>"
    RAYSUM_SOURCE="${PROJECT_SOURCE_DIR}")
add_dependencies(raysum_test_window raysum)
