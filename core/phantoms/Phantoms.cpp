#include "core/phantoms/Phantoms.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/phantoms/Cells.h"
#include "core/phantoms/Ellipsoids.h"
#include "core/phantoms/head/Head.h"

#include <algorithm>
#include <charconv>

namespace raysum {
namespace {

constexpr std::string_view prefix = "phantom:";
constexpr std::int64_t defaultSize = 256;
constexpr std::int64_t leastSize = 8;
constexpr std::int64_t greatestSize = 4096;

Volume knownSpacing(const Array& voxels, const Vec3& spacingMm) {
    return Volume(voxels, {.geometry = {.spacingMm = spacingMm, .spacingKnown = {true, true, true}}});
}

template <Array (*MakeVoxels)(std::int64_t, const Progress&)>
Volume withUnitSpacing(std::int64_t size, int /*frame*/, const Progress& progress) {
    return knownSpacing(MakeVoxels(size, progress), {1, 1, 1});
}

Volume headVolume(std::int64_t size, int /*frame*/, const Progress& progress) {
    const double voxelMm = phantom::headFieldMm / static_cast<double>(size);
    Volume volume = knownSpacing(phantom::head(size, progress), {voxelMm, voxelMm, voxelMm});
    volume.geometry.relatesToPatient = true;
    volume.hounsfield = true;
    return volume;
}

Volume cellsVolume(std::int64_t size, int frame, const Progress& progress) {
    return knownSpacing(phantom::cells(size, frame, progress), phantom::cellsSpacingMm(size));
}

Array blankSlice(std::int64_t size, const Progress& /*progress*/) {
    Array slice({1, size, size}, ScalarType::Float32);
    std::ranges::fill(slice.as<float>(), 0.0F);
    return slice;
}

struct PhantomEntry {
    PhantomInfo info;
    Volume (*make)(std::int64_t size, int frame, const Progress& progress);
    PhantomFrames (*frames)() = nullptr;
};

constexpr std::array entries{
    PhantomEntry{{"head", "Head"}, headVolume},
    PhantomEntry{{"shepp-logan", "Shepp-Logan"}, withUnitSpacing<phantom::sheppLogan>},
    PhantomEntry{{"bead", "Bead"}, withUnitSpacing<phantom::bead>},
    PhantomEntry{{"cells", "Cells"}, cellsVolume, phantom::cellsFrames},
    PhantomEntry{{"blank", "Blank Slice"}, withUnitSpacing<blankSlice>},
};

const PhantomEntry& findPhantom(std::string_view source) {
    const std::string_view rest = isPhantom(source) ? source.substr(prefix.size()) : std::string_view();
    const std::string_view name = rest.substr(0, rest.find(':'));
    std::string known;
    for (const PhantomEntry& entry : entries) {
        if (entry.info.name == name) {
            return entry;
        }
        known += formatted("{}{}", known.empty() ? "" : ", ", entry.info.name);
    }
    throw UsageError(formatted("{}: no such phantom; the phantoms are {}", source, known));
}

std::int64_t parseSize(std::string_view source, std::string_view text) {
    std::int64_t size = 0;
    const char* const end = std::to_address(text.end());
    if (std::from_chars(std::to_address(text.begin()), end, size).ptr != end || size < leastSize ||
        size > greatestSize) {
        throw UsageError(
            formatted("{}: the size must be a whole number from {} to {}", source, leastSize, greatestSize));
    }
    return size;
}

} // namespace

std::vector<PhantomInfo> phantoms() {
    std::vector<PhantomInfo> infos(entries.size());
    std::ranges::transform(entries, infos.begin(), &PhantomEntry::info);
    return infos;
}

bool isPhantom(std::string_view source) {
    return source.starts_with(prefix);
}

PhantomFrames framesOfPhantom(std::string_view source) {
    const PhantomEntry& entry = findPhantom(source);
    return entry.frames != nullptr ? entry.frames() : PhantomFrames();
}

Volume makePhantom(std::string_view source, const Progress& progress, int frame) {
    const PhantomEntry& entry = findPhantom(source);
    const std::size_t colon = source.find(':', prefix.size());
    const std::int64_t size =
        colon == std::string_view::npos ? defaultSize : parseSize(source, source.substr(colon + 1));
    Volume volume = entry.make(size, frame, progress);
    volume.name = source;
    return volume;
}

} // namespace raysum
