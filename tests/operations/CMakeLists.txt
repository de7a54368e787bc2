raysum_add_tests(LIBRARIES raysum_operations raysum_gpu raysum_test_support Qt6::Gui)
