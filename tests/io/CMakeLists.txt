find_package(BZip2 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(TIFF REQUIRED)
find_package(libjpeg-turbo REQUIRED)

add_library(raysum_io_test_support STATIC ArrayFiles.cpp DicomImages.cpp DicomWriter.cpp PictureFiles.cpp Scratch.cpp
    TiffFiles.cpp)
target_link_libraries(raysum_io_test_support PUBLIC raysum_io PRIVATE raysum_itk BZip2::BZip2 ZLIB::ZLIB)
target_link_libraries(raysum_io_test_support PUBLIC TIFF::TIFF PRIVATE libjpeg-turbo::turbojpeg)

raysum_add_tests(LIBRARIES raysum_io_test_support raysum_test_support raysum_itk)
target_link_libraries(Hdf5Test PRIVATE raysum_hdf5)

# Movies are read back by FFmpeg's own programs.
find_program(FFMPEG_PROGRAM ffmpeg REQUIRED)
cmake_path(GET FFMPEG_PROGRAM PARENT_PATH ffmpeg_folder)
target_compile_definitions(MovieWriterTest PRIVATE FFMPEG_FOLDER="${ffmpeg_folder}")
target_link_libraries(MovieWriterTest PRIVATE Qt6::Gui)
set_source_files_properties(MovieWriterTest.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

target_link_libraries(FileFaultsTest PRIVATE Qt6::Gui)
set_source_files_properties(FileFaultsTest.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
