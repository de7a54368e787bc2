#include "io/support/HounsfieldDetector.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace raysum {

void HounsfieldDetector::add(const Volume& slab, double share) {
    constexpr double samplesPerVolume = 20'000;
    // At random places, since a fixed stride can fall in step with the rows. A file always gets the same ones.
    std::mt19937_64 random(m_all);
    const auto voxelCount = static_cast<std::uint64_t>(slab.voxels.count());
    std::vector<double> samples(static_cast<std::size_t>(std::ceil(share * samplesPerVolume)));
    visitVoxelType(slab.voxels.type(), [&]<typename T>(T) {
        const std::span<const T> voxels = slab.voxels.as<T>();
        std::ranges::generate(samples, [&] { return voxels[random() % voxelCount]; });
    });
    const auto countIn = [&](double low, double high) {
        return std::ranges::count_if(samples, [=, rescale = slab.rescale](double stored) {
            const double value = rescale.slope * stored + rescale.intercept;
            return value >= low && value < high;
        });
    };
    // Bands of equal width. Signed data of other kinds fill the air band only as part of a broad slope.
    // Padding at -2000 or -3024 lies outside them all.
    m_all += std::ssize(samples);
    m_belowAir += countIn(-1480, -1180);
    m_air += countIn(-1080, -780);
    m_aboveAir += countIn(-680, -380);
    m_matter += countIn(-380, 4000);
}

bool HounsfieldDetector::suggestsCt() const {
    return 100 * m_air > m_all && m_air > 2 * std::max(m_belowAir, m_aboveAir) && 1000 * m_matter > m_all;
}

} // namespace raysum
