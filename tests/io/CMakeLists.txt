find_package(BZip2 REQUIRED)
find_package(ZLIB REQUIRED)

add_library(raysum_io_test_support STATIC DicomWriter.cpp Scratch.cpp)
target_link_libraries(raysum_io_test_support PUBLIC raysum_io PRIVATE raysum_itk BZip2::BZip2 ZLIB::ZLIB)

raysum_add_tests(LIBRARIES raysum_io_test_support raysum_itk)
