add_subdirectory(support)
add_subdirectory(formats)
add_subdirectory(scans)

raysum_add_tests(LIBRARIES raysum_io_test_support raysum_test_support raysum_itk)

target_link_libraries(ImageWriterTest PRIVATE raysum_itk_reader raysum_media)
set_source_files_properties(ImageWriterTest.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# Movies are read back by FFmpeg's own programs.
find_program(FFMPEG_PROGRAM ffmpeg REQUIRED)
cmake_path(GET FFMPEG_PROGRAM PARENT_PATH ffmpeg_folder)
target_compile_definitions(MovieWriterTest PRIVATE FFMPEG_FOLDER="${ffmpeg_folder}")
target_link_libraries(MovieWriterTest PRIVATE raysum_media)
set_source_files_properties(MovieWriterTest.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

target_link_libraries(PointListTest PRIVATE raysum_operations)
target_link_libraries(VolumeOutputsTest PRIVATE raysum_operations)
target_link_libraries(FileFaultsTest PRIVATE raysum_media raysum_operations)
set_source_files_properties(FileFaultsTest.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
