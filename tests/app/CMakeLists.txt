raysum_add_tests(WITH_DISPLAY LIBRARIES raysum_bench raysum_test_window)

# It starts the program itself, to send it signals.
target_compile_definitions(CommandFaultsTest PRIVATE RAYSUM_PROGRAM="$<TARGET_FILE:raysum>")
