raysum_add_tests(WITH_DISPLAY LIBRARIES raysum_test_window ${CMAKE_DL_LIBS})
target_sources(WindowFaultsTest PRIVATE GraphicsReset.cpp)

# So that Qt's X11 plug-in finds those in GraphicsReset.cpp.
target_link_options(WindowFaultsTest PRIVATE
    LINKER:--export-dynamic-symbol=glXGetProcAddress,--export-dynamic-symbol=glXQueryExtensionsString)
