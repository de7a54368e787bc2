#include "core/phantoms/Phantoms.h"

#include "core/Error.h"
#include "core/Format.h"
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

struct PhantomEntry {
    PhantomInfo info;
    Array (*makeVoxels)(std::int64_t size, const Progress& progress);
    bool isPatient = false;
};

constexpr std::array entries{
    PhantomEntry{{"head", "Head"}, phantom::head, true},
    PhantomEntry{{"shepp-logan", "Shepp-Logan"}, phantom::sheppLogan},
    PhantomEntry{{"bead", "Bead"}, phantom::bead},
};

const PhantomEntry& findPhantom(std::string_view source, std::string_view name) {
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

Volume makePhantom(std::string_view source, const Progress& progress) {
    const std::string_view rest = isPhantom(source) ? source.substr(prefix.size()) : std::string_view();
    const std::size_t colon = rest.find(':');
    const PhantomEntry& entry = findPhantom(source, rest.substr(0, colon));
    const std::int64_t size = colon == std::string_view::npos ? defaultSize : parseSize(source, rest.substr(colon + 1));
    const double voxelMm = entry.isPatient ? phantom::headFieldMm / static_cast<double>(size) : 1;

    return Volume(entry.makeVoxels(size, progress), {.geometry = {.spacingMm = {voxelMm, voxelMm, voxelMm},
                                                                  .spacingKnown = {true, true, true},
                                                                  .relatesToPatient = entry.isPatient},
                                                     .hounsfield = entry.isPatient,
                                                     .name = std::string(source)});
}

} // namespace raysum
