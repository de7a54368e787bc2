find_package(ITK 5.4 REQUIRED COMPONENTS ITKIOGE ITKIOGIPL ITKIOMINC ITKIOSiemens MGHIO
    ITKBinaryMathematicalMorphology ITKConnectedComponents)

# A module, so that only what needs ITK's readers or filters pays for loading their libraries.
# Wherever the program is, it looks for it in ../lib.
add_library(raysum_itk_adapter MODULE ItkAdapter.cpp ItkMorphology.cpp)
target_include_directories(raysum_itk_adapter SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(raysum_itk_adapter PRIVATE raysum_settings ${ITK_LIBRARIES})
set_target_properties(raysum_itk_adapter PROPERTIES PREFIX "" OUTPUT_NAME raysum-itk
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(raysum_io raysum_itk_adapter)
