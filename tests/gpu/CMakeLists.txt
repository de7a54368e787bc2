find_package(hwy REQUIRED)

raysum_add_tests(LIBRARIES raysum_gpu raysum_test_support hwy::hwy)

# They include TBB, which has to come before Qt defines `emit`.
set_source_files_properties(StatisticsTest.cpp ProjectorTest.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

if(RAYSUM_CUDA)
    add_subdirectory(faults)

    # Fails to compile if a kernel uses what the oldest supported cards lack.
    get_target_property(kernels raysum_gpu SOURCES)
    list(FILTER kernels INCLUDE REGEX "\\.cu$")
    add_library(raysum_pascal_kernels OBJECT ${kernels})
    set_target_properties(raysum_pascal_kernels PROPERTIES CUDA_ARCHITECTURES 60-virtual EXPORT_COMPILE_COMMANDS OFF)
    target_compile_options(raysum_pascal_kernels PRIVATE --expt-relaxed-constexpr -Wno-deprecated-gpu-targets)
    target_link_libraries(raysum_pascal_kernels PRIVATE raysum_core)
endif()
