find_package(BZip2 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(TIFF REQUIRED)
find_package(libjpeg-turbo REQUIRED)

add_library(raysum_io_test_support STATIC ArrayFiles.cpp DicomImages.cpp DicomWriter.cpp RasterFiles.cpp TempFiles.cpp
    TiffFiles.cpp ZipFiles.cpp)
target_link_libraries(raysum_io_test_support PUBLIC raysum_io PRIVATE raysum_itk BZip2::BZip2 ZLIB::ZLIB)
target_link_libraries(raysum_io_test_support PUBLIC TIFF::TIFF PRIVATE libjpeg-turbo::turbojpeg)
target_sources(raysum_io_test_support PRIVATE Channels.cpp ZarrFiles.cpp)
target_link_libraries(raysum_io_test_support PRIVATE ${BLOSC_LIBRARY} ${ZSTD_LIBRARY})

# A second reader of what Raysum writes.
find_package(ITK 5.4 REQUIRED COMPONENTS ITKIOJPEG ITKIOMeta ITKIONIFTI ITKIONRRD ITKIOPNG ITKIOTIFF)
add_library(raysum_itk_reader STATIC ItkReader.cpp)
target_include_directories(raysum_itk_reader SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(raysum_itk_reader PUBLIC raysum_core PRIVATE ${ITK_LIBRARIES})
