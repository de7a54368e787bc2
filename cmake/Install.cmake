# Two components. `program` is the usual installation, which uses the libraries that it was built with.
# `bundle` carries copies of them, and is what CPack packs. See docs/installing.md.
include(GNUInstallDirs)

# Otherwise CMake pads the built program's search path with an empty entry, which means the current folder.
set_target_properties(raysum PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

# Further arguments go to install().
function(raysum_install_data folder)
    set(desktop ${PROJECT_SOURCE_DIR}/resources/desktop)
    install(FILES ${desktop}/raysum.desktop DESTINATION ${folder}/applications ${ARGN})
    install(FILES ${desktop}/raysum.xml DESTINATION ${folder}/mime/packages ${ARGN})
    install(FILES resources/icons/raysum.svg DESTINATION ${folder}/icons/hicolor/scalable/apps ${ARGN})
    install(FILES ${desktop}/raysum.bash DESTINATION ${folder}/bash-completion/completions RENAME raysum ${ARGN})
    install(FILES ${desktop}/raysum.zsh DESTINATION ${folder}/zsh/site-functions RENAME _raysum ${ARGN})
    install(FILES ${desktop}/raysum.fish DESTINATION ${folder}/fish/vendor_completions.d ${ARGN})
    install(FILES ${documents} DESTINATION share/doc/raysum ${ARGN})
    install(DIRECTORY docs DESTINATION share/doc/raysum ${ARGN})
endfunction()

# Help > Manual looks in ../share/doc/raysum, so the build has links there.
set(documents CONTRIBUTING.md LICENSE NOTICES.md README.md)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/doc/raysum)
foreach(name IN LISTS documents ITEMS docs)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${name} ${PROJECT_BINARY_DIR}/share/doc/raysum/${name} SYMBOLIC)
endforeach()

install(TARGETS raysum COMPONENT program)
install(TARGETS raysum_itk_adapter DESTINATION lib COMPONENT program)
raysum_install_data(${CMAKE_INSTALL_DATADIR} COMPONENT program)

# A bundle takes its libraries' licences from conda's records.
cmake_path(SET RAYSUM_ENVIRONMENT NORMALIZE "${QT6_INSTALL_PREFIX}")
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT IS_DIRECTORY "${RAYSUM_ENVIRONMENT}/conda-meta")
    unset(RAYSUM_ENVIRONMENT)
    return()
endif()

set(bundle COMPONENT bundle EXCLUDE_FROM_ALL)
install(TARGETS raysum raysum_itk_adapter DESTINATION lib ${bundle})
install(PROGRAMS scripts/package/launcher DESTINATION bin RENAME raysum ${bundle})
install(FILES scripts/package/fonts.conf DESTINATION lib/fonts ${bundle})
raysum_install_data(share ${bundle})
install(CODE "
    set(program \"$<TARGET_FILE:raysum>\")
    set(adapter \"$<TARGET_FILE:raysum_itk_adapter>\")
    set(environment \"${RAYSUM_ENVIRONMENT}\")
    set(scripts \"${PROJECT_SOURCE_DIR}/scripts/package\")
    set(with_cuda ${RAYSUM_CUDA})
    set(CMAKE_OBJDUMP \"${CMAKE_OBJDUMP}\")
    set(CMAKE_STRIP \"${CMAKE_STRIP}\")" ${bundle})
install(SCRIPT cmake/Bundle.cmake ${bundle})

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME raysum-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} bundle /)
set(CPACK_STRIP_FILES ON)
include(CPack)
