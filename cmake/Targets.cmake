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

# Compiles each folder of a target as one unit, so that the templates of Qt and the standard library are instantiated
# once for all its files. Names in a folder's unnamed namespaces must therefore differ. Paths that match `apart` are
# compiled file by file.
function(raysum_use_unity_build target apart)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
        file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
        if(NOT apart OR NOT path MATCHES "${apart}")
            cmake_path(GET path PARENT_PATH folder)
            string(MAKE_C_IDENTIFIER ${folder} group)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endif()
    endforeach()
endfunction()

# Makes the static library raysum_NAME from the C++ files in the current folder and below it, but for those in the
# subfolders EXCEPT. APART is passed to raysum_use_unity_build().
function(raysum_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "APART" "EXCEPT")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    foreach(folder IN LISTS arg_EXCEPT)
        file(GLOB_RECURSE others CONFIGURE_DEPENDS ${folder}/*)
        list(REMOVE_ITEM sources ${others})
    endforeach()
    add_library(raysum_${name} STATIC ${sources})
    target_link_libraries(raysum_${name} PUBLIC raysum_settings)
    raysum_use_unity_build(raysum_${name} "${arg_APART}")
endfunction()

# The header is named without the checkout's path, so that checkouts can share ccache's results.
function(raysum_precompile_headers target)
    target_precompile_headers(${target} PRIVATE <cmake/Precompiled.h>)
endfunction()

# For targets with no inner loops: the headers precompiled for one Qt module, Core or Widgets, and in a release -O2 in
# place of -O3. Tests take -Og, which compiles faster.
function(raysum_use_pch target module)
    set(level O2)
    if(RAYSUM_IN_TESTS)
        set(level Og)
    endif()
    set(flag $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-${level}>)
    set(owner raysum_precompiled_${module}_${level})
    if(NOT TARGET ${owner})
        file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
        add_library(${owner} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
        target_link_libraries(${owner} PRIVATE raysum_settings Qt6::${module})
        target_compile_options(${owner} PRIVATE ${flag})
        raysum_precompile_headers(${owner})
    endif()
    target_compile_options(${target} PRIVATE ${flag})
    target_precompile_headers(${target} REUSE_FROM ${owner})
endfunction()
