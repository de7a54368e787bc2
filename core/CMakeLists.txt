find_package(TBB REQUIRED)
find_package(hwy REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(Threads REQUIRED)

raysum_add_layer(core)
target_link_libraries(raysum_core PUBLIC TBB::tbb Threads::Threads PRIVATE hwy::hwy)
target_link_libraries(raysum_core PRIVATE Eigen3::Eigen)
