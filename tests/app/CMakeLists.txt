raysum_add_tests(WITH_DISPLAY LIBRARIES raysum_bench raysum_test_window)
target_sources(ProgressTest PRIVATE ${PROJECT_SOURCE_DIR}/app/ProgressBar.cpp ${PROJECT_SOURCE_DIR}/app/Console.cpp)

# It starts the program itself, to send it signals.
target_compile_definitions(CommandFaultsTest PRIVATE RAYSUM_PROGRAM="$<TARGET_FILE:raysum>")
