find_package(VTK 9.4 REQUIRED COMPONENTS CommonCore RenderingOpenGL2 RenderingVolumeOpenGL2)
set(QT_NO_PRIVATE_MODULE_WARNING ON) # QRhi is documented, but ships with the private headers.
find_package(Qt6 REQUIRED COMPONENTS Concurrent OpenGL)
if(NOT TARGET Qt6::GuiPrivate)
    find_package(Qt6 REQUIRED COMPONENTS GuiPrivate)
endif()

add_subdirectory(model)

raysum_add_library(ui EXCEPT model)
set_target_properties(raysum_ui PROPERTIES AUTOMOC ON)
raysum_use_pch(raysum_ui Widgets)
target_link_libraries(raysum_ui
    PUBLIC raysum_model Qt6::Widgets
    PRIVATE raysum_gpu raysum_media Qt6::Concurrent Qt6::GuiPrivate Qt6::OpenGL Qt6::Svg ${VTK_LIBRARIES})
vtk_module_autoinit(TARGETS raysum_ui MODULES ${VTK_LIBRARIES})

file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*)
list(FILTER resources EXCLUDE REGEX "/resources/(desktop|colormaps)/[^/]+$")
qt_add_resources(raysum_ui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})
