find_package(CLI11 2.4 REQUIRED)

add_subdirectory(bench)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h commands/*.cpp commands/*.h)
add_executable(raysum ${sources})
raysum_use_unity_build(raysum "CommandLine")
raysum_use_pch(raysum Widgets)
target_compile_definitions(raysum PRIVATE RAYSUM_VERSION="${PROJECT_VERSION}")
target_link_libraries(raysum PRIVATE raysum_bench raysum_gpu raysum_media raysum_ui CLI11::CLI11)
