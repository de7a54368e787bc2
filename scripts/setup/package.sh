# shellcheck shell=bash
# Builds the archive for machines that have neither the environment nor a compiler.

# A GPU runs the code of its major version's first architecture. Later ones compile the PTX of the last entry.
all_architectures='60-real;70-real;80-real;90-real;100-real;120'

# The C++ flags are those of build/, so ccache has every object but the kernels.
prepare_package_build() {
    build_folder=build-package
    # shellcheck disable=SC2034 # configure reads it.
    build_options=(-DRAYSUM_TESTS=OFF "-DCMAKE_CUDA_ARCHITECTURES=$all_architectures")
    prepare_build
}

package() (
    prepare_package_build
    run_ninja raysum || fail "the build failed"
    say "packing the archive"
    rm -f "$build_folder"/raysum-*.tar.gz
    cpack --config "$build_folder/CPackConfig.cmake" -B "$build_folder" >&2 || fail "the archive could not be made"
    rm -rf "$build_folder/_CPack_Packages"
    realpath "$build_folder"/raysum-*.tar.gz
)
