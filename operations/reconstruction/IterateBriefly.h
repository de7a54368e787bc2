#pragma once

#include "core/reconstruction/Sirt.h"

#include <chrono>

namespace raysum {

/// Goes on towards `count` iterations, but stops for a picture after the first that ends some 40 ms from now.
inline void iterateBriefly(Sirt& sirt, int count, const Progress& progress) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(40);
    while (sirt.iterationCount() < count) {
        sirt.iterate(partOf(progress, sirt.iterationCount(), count));
        if (std::chrono::steady_clock::now() > end) {
            return;
        }
    }
}

} // namespace raysum
