cmake_minimum_required(VERSION 3.25)
# ITK's CMake package needs C.
project(Raysum VERSION 0.1.0 LANGUAGES C CXX)

option(RAYSUM_CUDA "Build the CUDA projector" ON)
option(RAYSUM_TESTS "Build the tests" ON)
option(RAYSUM_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Lets the linter have moc's output without a build of the libraries.
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Targets.cmake)
if(RAYSUM_CUDA)
    include(cmake/Cuda.cmake)
endif()

find_package(Qt6 6.9 REQUIRED COMPONENTS Core Gui Widgets Svg)

add_subdirectory(core)
add_subdirectory(gpu)
add_subdirectory(io)
add_subdirectory(operations)
add_subdirectory(ui)
add_subdirectory(app)

include(cmake/Install.cmake)

if(RAYSUM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
