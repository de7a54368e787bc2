#pragma once

// Marks arithmetic that the CPU back end and the CUDA kernels share.
#ifdef __CUDACC__
#define RAYSUM_HOST_DEVICE __host__ __device__
#else
#define RAYSUM_HOST_DEVICE
#endif
