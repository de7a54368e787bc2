find_package(hwy REQUIRED)

raysum_add_tests(LIBRARIES raysum_core raysum_test_support)
target_link_libraries(ScalarLanesTest PRIVATE hwy::hwy)
