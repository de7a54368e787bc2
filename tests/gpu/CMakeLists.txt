find_package(hwy REQUIRED)

raysum_add_tests(LIBRARIES raysum_gpu raysum_test_support hwy::hwy)

# They include TBB, which has to come before Qt defines `emit`.
set_source_files_properties(StatisticsTest.cpp ProjectorTest.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

if(RAYSUM_CUDA)
    add_subdirectory(faults)
endif()
