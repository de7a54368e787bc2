# Runs at install time, with the variables that Install.cmake sets: adds what the program needs of the environment.
cmake_policy(VERSION 3.25...4.4)

set(lib "${CMAKE_INSTALL_PREFIX}/lib")
set(staged "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")

# Loaded at run time, so no list of dependencies names them. Qt looks for its plugins beside its libraries.
set(plugins
    iconengines/libqsvgicon
    imageformats/libqjpeg
    imageformats/libqsvg
    imageformats/libqtiff
    platforminputcontexts/libcomposeplatforminputcontextplugin
    platforminputcontexts/libibusplatforminputcontextplugin
    platforms/libqwayland
    platforms/libqxcb
    platformthemes/libqxdgdesktopportal
    wayland-decoration-client/libbradient
    wayland-graphics-integration-client/libqt-plugin-wayland-egl
    wayland-shell-integration/libxdg-shell
    xcbglintegrations/libqxcb-egl-integration
    xcbglintegrations/libqxcb-glx-integration)
list(TRANSFORM plugins REPLACE ".+" "${environment}/lib/qt6/plugins/\\0.so")
set(modules ${plugins} "${environment}/lib/libtbbmalloc.so.2")

# Packages whose code is inside the program.
set(compiled_in cli11 double-conversion eigen)
if(with_cuda)
    list(APPEND compiled_in cuda-cudart-static_linux-64 cuda-cccl_linux-64)
endif()

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${program}" MODULES "${adapter}" ${modules}
    RESOLVED_DEPENDENCIES_VAR libraries PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|mvec|pthread|resolv|rt|util)\\.so")

set(originals "${environment}/fonts/DejaVuSans.ttf")
file(INSTALL ${originals} DESTINATION "${lib}/fonts" NO_SOURCE_PERMISSIONS)

set(own "${staged}/lib/raysum" "${staged}/lib/raysum-itk.so")
set(binaries ${own})
foreach(library IN LISTS libraries modules)
    cmake_path(NORMAL_PATH library)
    cmake_path(RELATIVE_PATH library BASE_DIRECTORY "${environment}/lib" OUTPUT_VARIABLE place)
    if(place MATCHES "^\\.\\./")
        message(FATAL_ERROR "${library} is not from the environment, so its licence is unknown")
    elseif(place MATCHES "^lib(EGL|GL|GLX|GLdispatch|OpenGL)\\.so")
        set(place "spare-opengl/${place}") # Off the search path: see the launcher.
    endif()
    cmake_path(GET place PARENT_PATH folder)
    cmake_path(GET place FILENAME name)
    file(REAL_PATH "${library}" original)
    file(INSTALL "${original}" DESTINATION "${lib}/${folder}" RENAME "${name}" NO_SOURCE_PERMISSIONS MESSAGE_NEVER)
    list(APPEND originals "${library}")
    list(APPEND binaries "${staged}/lib/${place}")
endforeach()

foreach(binary IN LISTS own)
    file(RPATH_SET FILE "${binary}" NEW_RPATH "$ORIGIN")
endforeach()
if(CMAKE_INSTALL_DO_STRIP)
    execute_process(COMMAND "${CMAKE_STRIP}" --strip-unneeded ${binaries} COMMAND_ERROR_IS_FATAL ANY)
endif()

# Python comes with VTK.
set(python "${environment}/bin/python" -I)
execute_process(COMMAND ${python} "${scripts}/use_host_paths.py" "${environment}" ${binaries}
    COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${python} "${scripts}/collect_licences.py" "${environment}" "${staged}/licenses"
    --packages ${compiled_in} --files ${originals} COMMAND_ERROR_IS_FATAL ANY)
