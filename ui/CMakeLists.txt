find_package(VTK 9.4 REQUIRED COMPONENTS CommonCore GUISupportQt RenderingOpenGL2 RenderingVolumeOpenGL2)

raysum_add_layer(ui)
set_target_properties(raysum_ui PROPERTIES AUTOMOC ON)
raysum_build_quickly(raysum_ui Widgets)
target_link_libraries(raysum_ui
    PUBLIC raysum_core raysum_io Qt6::Widgets
    PRIVATE raysum_gpu Qt6::OpenGLWidgets Qt6::Svg ${VTK_LIBRARIES})
vtk_module_autoinit(TARGETS raysum_ui MODULES ${VTK_LIBRARIES})

file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*)
qt_add_resources(raysum_ui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})
