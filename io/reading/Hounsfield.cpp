#include "io/reading/Hounsfield.h"

#include <algorithm>
#include <random>

namespace raysum {

bool looksLikeHounsfield(const Volume& volume) {
    // At random places, since a fixed stride can fall in step with the rows.
    constexpr std::size_t sampleCount = 20'000;
    std::mt19937_64 random; // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed): a file must always
                            // get the same answer.
    std::vector<double> samples(sampleCount);
    const auto voxelCount = static_cast<std::uint64_t>(volume.voxels.count());
    for (double& sample : samples) {
        const auto index = static_cast<std::int64_t>(random() % voxelCount);
        sample = volume.rescale.slope * volume.voxels.valueAt(index) + volume.rescale.intercept;
    }
    const auto share = [&](double low, double high) {
        const auto count = std::ranges::count_if(samples, [=](double value) { return value >= low && value < high; });
        return static_cast<double>(count) / sampleCount;
    };

    // Bands of equal width. Signed data of other kinds fill the air band only as part of a broad slope.
    // Padding at -2000 or -3024 lies outside them all.
    const double air = share(-1080, -780);
    const double besideAir = std::max(share(-1480, -1180), share(-680, -380));
    const double matter = share(-380, 4000);
    return air > 0.01 && air > 2 * besideAir && matter > 0.001;
}

} // namespace raysum
