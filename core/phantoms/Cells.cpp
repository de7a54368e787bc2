#include "core/phantoms/Cells.h"

#include "core/image/Box.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace raysum::phantom {
namespace {

constexpr double cellsFieldUm = 80;
constexpr int cellsTimeCount = 8;

enum class Stain : std::uint8_t { Nuclei, Membranes, Mitochondria };

/// In the order of Stain.
constexpr std::array<PhantomChannel, 3> stains{
    {{"Nuclei", 0xFF2A7FFF}, {"Membranes", 0xFF00FF00}, {"Mitochondria", 0xFFFF00FF}}};

/// The standard fixes the engine's numbers, but not those of its distributions.
class PortableRandom {
public:
    explicit PortableRandom(unsigned seed) : m_engine(seed) {}

    double between(double low, double high) { return low + (high - low) * static_cast<double>(m_engine()) * 0x1p-32; }
    Vec3 inCube() { return {between(-1, 1), between(-1, 1), between(-1, 1)}; }

private:
    std::mt19937 m_engine;
};

/// An ellipsoid that is turned about z. Lengths are µm from the volume's centre.
struct CellPart {
    Vec3 center;
    Vec3 radii;
    double angleRad = 0;
    double brightness = 1;
    unsigned seed = 0;

    /// Where a point of the unit ball lies.
    [[nodiscard]] Vec3 at(const Vec3& unit) const {
        const double u = unit.x * radii.x;
        const double v = unit.y * radii.y;
        return center + Vec3{u * std::cos(angleRad) - v * std::sin(angleRad),
                             u * std::sin(angleRad) + v * std::cos(angleRad), unit.z * radii.z};
    }
};

/// `phase` runs from 0 to 1 over the time lapse.
std::vector<CellPart> cellsAt(double phase) {
    constexpr int ringCount = 9;
    std::vector<CellPart> found;
    for (unsigned index = 0; index < ringCount; ++index) {
        PortableRandom random(index + 1);
        const double turn = 2 * std::numbers::pi * (index + random.between(-0.1, 0.1) + 0.35 * phase) / ringCount;
        const double distance = random.between(24, 28.5) + 1.5 * std::sin(3 * phase + index);
        const double height = (index % 2 == 0 ? 1 : -1) * random.between(4, 10);
        found.push_back({{distance * std::cos(turn), distance * std::sin(turn), height},
                         {random.between(9, 10), random.between(7.5, 8.5), random.between(7, 8)},
                         turn + random.between(-0.7, 0.7) + 0.5 * phase,
                         random.between(0.65, 1),
                         index + 100});
    }
    const double apart = phase * phase * (3 - 2 * phase);
    const double radius = 11 - 3 * apart;
    for (const double side : {-1.0, 1.0}) {
        found.push_back({side * 8 * apart * Vec3{std::cos(0.6), std::sin(0.6), 0.3},
                         {radius, radius, radius},
                         0.6,
                         1,
                         side < 0 ? 200U : 201U});
    }
    return found;
}

/// Curved tubes between the nucleus and the membrane, as chains of small balls.
void addMitochondria(const CellPart& cell, double phase, std::vector<CellPart>& parts) {
    constexpr int tubeCount = 20;
    constexpr int ballCount = 26;
    PortableRandom random(cell.seed);
    for (int tube = 0; tube < tubeCount; ++tube) {
        const Vec3 start = random.inCube();
        Vec3 direction = start + 0.3 * phase * random.inCube();
        Vec3 step = random.inCube();
        const Vec3 bend = random.inCube();
        const double depth = random.between(0.66, 0.86);
        const double brightness = cell.brightness * random.between(0.5, 1);
        const auto count = static_cast<int>(random.between(0.25, 1) * ballCount);
        for (int ball = 0; ball < count; ++ball) {
            direction = (1 / length(direction)) * direction;
            parts.push_back({cell.at(depth * direction), {0.3, 0.3, 0.3}, 0, brightness});
            step = step + 0.25 * std::sin(0.3 * ball + tube) * bend;
            step = step - dot(step, direction) * direction;
            step = (1 / length(step)) * step;
            direction = direction + 0.04 * step;
        }
    }
}

std::vector<CellPart> stainedParts(Stain stain, double phase) {
    std::vector<CellPart> parts;
    for (CellPart cell : cellsAt(phase)) {
        if (stain == Stain::Mitochondria) {
            addMitochondria(cell, phase, parts);
        } else {
            cell.radii = (stain == Stain::Nuclei ? 0.52 : 1) * cell.radii;
            parts.push_back(cell);
        }
    }
    return parts;
}

/// From 0 to 1, at a point `unit` of the part's unit ball. Edges fade over `blur` of its radius.
double fluorescence(Stain stain, const Vec3& unit, double blur, unsigned seed) {
    const double beyond = (length(unit) - 1) / blur;
    if (beyond >= 1 || (stain == Stain::Membranes && beyond <= -1)) {
        return beyond >= 1 ? 0 : 0.03;
    }
    const double inside = std::clamp(0.5 - beyond / 2, 0.0, 1.0);
    const double covered = inside * inside * (3 - 2 * inside);
    if (stain == Stain::Mitochondria) {
        return covered;
    }
    if (stain == Stain::Membranes) {
        // As under a microscope, a membrane is brightest where it is seen edge on.
        const double shell = (1 - beyond * beyond) * (1 - beyond * beyond);
        return std::max(0.03 * covered, shell * (0.16 + 0.84 * std::exp(-7 * unit.z * unit.z)));
    }
    const double chromatin = std::sin(9 * unit.x + 3 * std::sin(5 * unit.y) + seed) *
                             std::sin(8 * unit.y + 3 * std::sin(4 * unit.z + seed)) * std::sin(4 * unit.z + 3 * unit.x);
    return covered * (0.62 + 0.38 * chromatin);
}

void drawPart(const CellPart& part, Stain stain, double zUm, std::int64_t size, std::span<std::uint16_t> slice) {
    constexpr double fullScale = 4095;
    const double pixelUm = cellsFieldUm / static_cast<double>(size);
    const double blurUm = std::max(0.5, 1.6 * pixelUm);
    const double reachUm = std::max(part.radii.x, part.radii.y) * (1 + blurUm / part.radii.z);
    if (std::abs(zUm - part.center.z) >= part.radii.z + blurUm) {
        return;
    }
    const double middle = static_cast<double>(size - 1) / 2;
    const auto near = [&](double centerUm) {
        return IndexRange{std::max<std::int64_t>(std::llround((centerUm - reachUm) / pixelUm + middle), 0),
                          std::min<std::int64_t>(std::llround((centerUm + reachUm) / pixelUm + middle) + 1, size)};
    };
    const IndexRange columns = near(part.center.x);
    const IndexRange rows = near(part.center.y);
    const double cosine = std::cos(part.angleRad);
    const double sine = std::sin(part.angleRad);
    for (std::int64_t y = rows.begin; y < rows.end; ++y) {
        const double dy = (static_cast<double>(y) - middle) * pixelUm - part.center.y;
        for (std::int64_t x = columns.begin; x < columns.end; ++x) {
            const double dx = (static_cast<double>(x) - middle) * pixelUm - part.center.x;
            const Vec3 unit{(dx * cosine + dy * sine) / part.radii.x, (dy * cosine - dx * sine) / part.radii.y,
                            (zUm - part.center.z) / part.radii.z};
            const double value = part.brightness * fluorescence(stain, unit, blurUm / part.radii.z, part.seed);
            slice[y * size + x] = std::max(slice[y * size + x], static_cast<std::uint16_t>(fullScale * value));
        }
    }
}

} // namespace

Array cells(std::int64_t size, int frame, const Progress& progress) {
    const auto stain = static_cast<Stain>(frame % std::ssize(stains));
    const std::int64_t time = frame / std::ssize(stains);
    const std::vector<CellPart> parts = stainedParts(stain, static_cast<double>(time) / (cellsTimeCount - 1));
    const std::int64_t depth = size / 4;
    const std::int64_t slicesPerStep = ceilDivide(depth, 4);
    const double gapUm = 1000 * cellsSpacingMm(size).z;
    Array array({depth, size, size}, ScalarType::UInt16);
    const std::span voxels = array.as<std::uint16_t>();
    for (std::int64_t first = 0; first < depth; first += slicesPerStep) {
        progress(static_cast<double>(first) / static_cast<double>(depth));
        tbb::parallel_for(first, std::min(first + slicesPerStep, depth), [&](std::int64_t z) {
            const std::span slice = voxels.subspan(z * size * size, size * size);
            std::ranges::fill(slice, 0);
            for (const CellPart& part : parts) {
                drawPart(part, stain, static_cast<double>(2 * z - (depth - 1)) * gapUm / 2, size, slice);
            }
        });
    }
    return array;
}

Vec3 cellsSpacingMm(std::int64_t size) {
    const double pixelMm = cellsFieldUm / 1000 / static_cast<double>(size);
    return {pixelMm, pixelMm, 2 * pixelMm};
}

PhantomFrames cellsFrames() {
    constexpr double intervalS = 300;
    PhantomFrames frames{.channels = {stains.begin(), stains.end()}};
    for (int time = 0; time < cellsTimeCount; ++time) {
        frames.timesS.push_back(time * intervalS);
    }
    return frames;
}

} // namespace raysum::phantom
