#pragma once

// Include this before any header of Highway. Every instruction set costs a pass over the kernels, so those that would
// add little are left out. On x86 that leaves SSE2, AVX2 and AVX-512, and on Arm NEON.
#define HWY_DISABLED_TARGETS                                                                                           \
    (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_NEON_BF16 | HWY_ALL_SVE |   \
     HWY_RVV)
