find_package(ITK 5.4 REQUIRED COMPONENTS ITKGDCM ITKNIFTI)
find_package(BZip2 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_library(HDF5_CORE_LIBRARY hdf5 REQUIRED)
find_path(HDF5_CORE_INCLUDE_DIR hdf5.h REQUIRED)
find_package(VTK 9.4 REQUIRED COMPONENTS CommonDataModel CommonExecutionModel IOXML)
find_package(PNG REQUIRED)
find_package(libjpeg-turbo 3 REQUIRED)
find_package(OpenJPEG 2.5 REQUIRED CONFIG)
find_library(BLOSC_LIBRARY blosc REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
find_package(libzip 1.11 REQUIRED CONFIG)

# What io's sources and its tests need of ITK. ITK's own use-file would register every image factory at start-up.
add_library(raysum_itk INTERFACE)
target_include_directories(raysum_itk SYSTEM INTERFACE ${ITK_INCLUDE_DIRS})
target_link_libraries(raysum_itk INTERFACE ${ITK_LIBRARIES})

# CMake's module for HDF5 would pass on the definitions and the static libraries that HDF5 was built with.
add_library(raysum_hdf5 INTERFACE)
target_include_directories(raysum_hdf5 SYSTEM INTERFACE ${HDF5_CORE_INCLUDE_DIR})
target_link_libraries(raysum_hdf5 INTERFACE ${HDF5_CORE_LIBRARY})

raysum_add_library(io EXCEPT itk media)
raysum_precompile_headers(raysum_io)
target_link_libraries(raysum_io PUBLIC raysum_core Qt6::Core PRIVATE raysum_itk BZip2::BZip2 ZLIB::ZLIB)
target_link_libraries(raysum_io PRIVATE TIFF::TIFF PNG::PNG libjpeg-turbo::turbojpeg Qt6::Gui)
target_link_libraries(raysum_io PRIVATE libjpeg-turbo::jpeg openjp2 gdcmcharls ${ISAL_LIBRARY} libzip::zip)
target_link_libraries(raysum_io PRIVATE raysum_hdf5 ${VTK_LIBRARIES})
target_link_libraries(raysum_io PRIVATE ${BLOSC_LIBRARY} ${ZSTD_LIBRARY})
# TBB has a function named emit.
target_compile_definitions(raysum_io PRIVATE QT_NO_EMIT)

add_subdirectory(itk)
add_subdirectory(media)
