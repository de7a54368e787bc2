raysum_add_library(test_support)
target_link_libraries(raysum_test_support PUBLIC raysum_core Qt6::Core)
