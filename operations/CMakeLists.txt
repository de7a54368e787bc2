raysum_add_library(operations)
raysum_use_pch(raysum_operations Core)
target_link_libraries(raysum_operations PUBLIC raysum_core raysum_io PRIVATE raysum_media Qt6::Gui)

file(GLOB color_maps CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/colormaps/*)
qt_add_resources(raysum_operations color_maps PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${color_maps})
