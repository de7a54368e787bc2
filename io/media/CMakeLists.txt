raysum_add_library(media)
raysum_precompile_headers(raysum_media)
target_link_libraries(raysum_media PUBLIC Qt6::Gui PRIVATE raysum_io TIFF::TIFF)

# FFmpeg has no CMake package.
find_path(FFMPEG_INCLUDE_DIR libavcodec/avcodec.h REQUIRED)
target_include_directories(raysum_media SYSTEM PRIVATE ${FFMPEG_INCLUDE_DIR})
foreach(name IN ITEMS avfilter avformat avcodec avutil)
    find_library(FFMPEG_${name}_LIBRARY ${name} REQUIRED)
    target_link_libraries(raysum_media PRIVATE ${FFMPEG_${name}_LIBRARY})
endforeach()
