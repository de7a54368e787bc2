raysum_add_tests(LIBRARIES raysum_gpu raysum_test_support CUDA::cudart_static)

# The linker sends these calls through FaultyCuda.cpp, so the product needs no hooks.
set(calls cudaDeviceSynchronize cudaFree cudaFreeHost cudaFuncGetAttributes cudaGetLastError cudaLaunchKernel cudaMalloc
    cudaMallocHost cudaMemGetInfo cudaMemcpyAsync cudaMemsetAsync cudaStreamCreateWithPriority cudaStreamDestroy
    cudaStreamSynchronize)
list(TRANSFORM calls PREPEND "LINKER:--wrap=")
target_link_options(DeviceFaultsTest PRIVATE ${calls})
target_sources(DeviceFaultsTest PRIVATE FaultyCuda.cpp)
