find_package(TBB REQUIRED)
find_package(hwy REQUIRED)
find_package(Threads REQUIRED)

raysum_add_layer(core)
target_link_libraries(raysum_core PUBLIC TBB::tbb Threads::Threads PRIVATE hwy::hwy)
