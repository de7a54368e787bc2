include(cmake/CudaArchitectures.cmake)

# Each architecture costs a pass over all kernels, so build for this machine's cards. "native" needs CUDA to start, and
# where it does not, nvcc builds for sm_52 with only a warning. The choice is not cached, so each configuration makes it.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
        RESULT_VARIABLE failed OUTPUT_VARIABLE capabilities ERROR_QUIET)
    if(failed)
        set(capabilities "")
    endif()
    find_program(CMAKE_CUDA_COMPILER NAMES $ENV{CUDACXX} nvcc PATHS /usr/local/cuda/bin REQUIRED)
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE codes)
    raysum_choose_cuda_architectures(CMAKE_CUDA_ARCHITECTURES "${capabilities}" "${codes}")
endif()

enable_language(CUDA)
message(STATUS "CUDA architectures: ${CMAKE_CUDA_ARCHITECTURES}")
# nvcc warns that its next version drops the architectures before sm_75.
if(CMAKE_CUDA_ARCHITECTURES MATCHES "native|all|(^|;)([56][0-9]|7[02])")
    add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Wno-deprecated-gpu-targets>)
endif()
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
find_package(CUDAToolkit 12 REQUIRED)
