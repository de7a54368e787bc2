# The include root and the warnings that all of Raysum's own code is compiled with.
add_library(raysum_settings INTERFACE)
target_include_directories(raysum_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(raysum_settings INTERFACE
    $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-Wall -Wextra -Wpedantic -Wno-missing-field-initializers>)
# Nothing reads errno or the floating-point flags, and keeping them exact stops loops from being vectorised.
# No result changes.
target_compile_options(raysum_settings INTERFACE
    $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-fno-math-errno -fno-trapping-math>)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${RAYSUM_WERROR})

# Makes the static library raysum_NAME from every C++ file in the current folder and below it.
function(raysum_add_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    add_library(raysum_${name} STATIC ${sources})
    target_link_libraries(raysum_${name} PUBLIC raysum_settings)
endfunction()

# The header is named without the checkout's path, so that checkouts can share ccache's results.
function(raysum_precompile_headers target)
    target_precompile_headers(${target} PRIVATE <cmake/Precompiled.h>)
endfunction()

# For targets with no inner loops: little optimisation, and the headers precompiled for one Qt module, Core or Widgets.
function(raysum_use_pch target module)
    set(light $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-Og>)
    set(owner raysum_precompiled_${module})
    if(NOT TARGET ${owner})
        file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
        add_library(${owner} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
        target_link_libraries(${owner} PRIVATE raysum_settings Qt6::${module})
        target_compile_options(${owner} PRIVATE ${light})
        raysum_precompile_headers(${owner})
    endif()
    target_compile_options(${target} PRIVATE ${light})
    target_precompile_headers(${target} REUSE_FROM ${owner})
endfunction()
