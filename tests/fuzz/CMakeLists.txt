option(RAYSUM_FUZZ "Build the fuzzer, which needs Clang with libFuzzer" OFF)

if(RAYSUM_FUZZ)
    # Coverage slows code down, so only the parsers have it.
    file(GLOB parsers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/*.cpp)
    set_property(SOURCE ${parsers} TARGET_DIRECTORY raysum_core APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
    target_compile_options(raysum_io PRIVATE -fsanitize=fuzzer-no-link)
    target_compile_options(raysum_operations PRIVATE -fsanitize=fuzzer-no-link)
    # It shares its precompiled header with targets that lack that flag.
    set_target_properties(raysum_operations PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
    # ITK's connected components work out offsets in an image that has no pixels, from its null pointer.
    target_compile_options(raysum_itk_adapter PRIVATE -fno-sanitize=pointer-overflow)
endif()

# Other builds leave these out, but give the linter their compile commands.
add_library(raysum_fuzz_targets STATIC EXCLUDE_FROM_ALL Bundle.cpp Checks.cpp Mutations.cpp Targets.cpp)
target_link_libraries(raysum_fuzz_targets PUBLIC raysum_operations raysum_io_test_support raysum_test_support)
target_compile_definitions(raysum_fuzz_targets PRIVATE RAYSUM_SOURCE="${PROJECT_SOURCE_DIR}")

add_executable(fuzz EXCLUDE_FROM_ALL Fuzz.cpp)
add_executable(write_seeds EXCLUDE_FROM_ALL WriteSeeds.cpp)
foreach(program IN ITEMS fuzz write_seeds)
    target_link_libraries(${program} PRIVATE raysum_fuzz_targets)
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endforeach()
foreach(target IN ITEMS raysum_fuzz_targets fuzz write_seeds)
    raysum_use_pch(${target} Core)
endforeach()
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
