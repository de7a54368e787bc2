find_package(TBB REQUIRED)
find_package(hwy REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(Threads REQUIRED)

# Highway includes a source file again for each instruction set.
raysum_add_library(core APART "^core/(cpu/|statistics/VoxelRuns)")
target_link_libraries(raysum_core PUBLIC TBB::tbb Threads::Threads PRIVATE hwy::hwy)
target_link_libraries(raysum_core PRIVATE Eigen3::Eigen)

# Values must go to the same cells as on the GPU, also on processors with a fused multiply-add.
file(GLOB binning CONFIGURE_DEPENDS binning/*.cpp cpu/CpuBinning.cpp)
set_source_files_properties(${binning} PROPERTIES
    COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)
