#pragma once

#include "core/image/Volume.h"

namespace raysum {

/// Counts samples of a volume, which may come in slabs, in the bands of values that tell a CT.
class HounsfieldDetector {
public:
    /// `share` is the part of the volume that the slab is.
    void add(const Volume& slab, double share);

    [[nodiscard]] bool isEmpty() const { return m_all == 0; }

    /// Whether there is a peak of air or lung near -1000, and some matter above it.
    [[nodiscard]] bool suggestsCt() const;

private:
    std::int64_t m_all = 0;
    std::int64_t m_belowAir = 0;
    std::int64_t m_air = 0;
    std::int64_t m_aboveAir = 0;
    std::int64_t m_matter = 0;
};

} // namespace raysum
