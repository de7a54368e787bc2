find_package(hwy REQUIRED)

raysum_add_tests(LIBRARIES raysum_gpu raysum_test_support hwy::hwy)
