raysum_add_layer(test_rig)
target_link_libraries(raysum_test_rig PUBLIC raysum_ui raysum_gpu raysum_test_support Qt6::Test)
raysum_build_quickly(raysum_test_rig Widgets)

target_compile_definitions(raysum_test_rig PRIVATE RAYSUM_PROGRAM="$<TARGET_FILE:raysum>")
add_dependencies(raysum_test_rig raysum)
