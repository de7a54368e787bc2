#pragma once

namespace raysum {

struct PixelSize {
    int width = 0;
    int height = 0;

    static constexpr int longestSide = 16384;

    bool operator==(const PixelSize&) const = default;
};

} // namespace raysum
