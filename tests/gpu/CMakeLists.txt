find_package(hwy REQUIRED)

raysum_add_tests(LIBRARIES raysum_gpu raysum_test_support hwy::hwy)

# It includes TBB, which has to come before Qt defines `emit`.
set_source_files_properties(ProjectorTest.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
