// In the right layout, a voxel resembles its neighbours along all three axes. So a type is judged by how much
// successive values differ, and a row or slice length by a dip in that difference at just that distance.

#include "io/formats/RawLayoutHints.h"

#include "core/Error.h"
#include "io/formats/Raw.h"
#include "io/support/bytes/Decompression.h"

#include <QRegularExpression>
#include <QtEndian>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace raysum {
namespace {

/// A run of the file's bytes that ends a whole number of voxels before the file does.
struct Excerpt {
    std::vector<std::byte> bytes;
    std::int64_t fileSize = 0;
};

Excerpt readExcerpt(const Path& file) {
    constexpr std::int64_t most = 48 << 20;
    const bool gzipped = isGzipFile(file);
    const auto stream = gzipped ? deflateStream(fileStream(file)) : fileStream(file);
    Excerpt excerpt{.fileSize = unpackedSize(file)};
    // The middle of a scan holds the object, but reaching it in a gzip file takes long.
    const std::int64_t start = gzipped ? 0 : std::max<std::int64_t>(0, excerpt.fileSize - most) / 2;
    stream->skip(start);
    excerpt.bytes.resize(gzipped ? most : std::min(most, excerpt.fileSize));
    excerpt.bytes.resize(stream->readUpTo(excerpt.bytes));
    if (excerpt.bytes.empty()) {
        throw Error("the file is empty");
    }
    if (gzipped && std::ssize(excerpt.bytes) < most) {
        excerpt.fileSize = std::ssize(excerpt.bytes);
    }
    excerpt.fileSize = std::max(excerpt.fileSize, std::ssize(excerpt.bytes));
    excerpt.bytes.erase(excerpt.bytes.begin(), excerpt.bytes.begin() + (excerpt.fileSize - start) % 8);
    return excerpt;
}

/// The excerpt, taken as values of one type.
class Reading {
public:
    Reading(std::span<const std::byte> bytes, ScalarType type, bool bigEndian)
        : m_bytes(bytes), m_type(type), m_bigEndian(bigEndian), m_count(std::ssize(bytes) / valueBytes()),
          m_spread(difference(m_count / 3) + difference(m_count / 7 + 3)) {}

    [[nodiscard]] std::int64_t valueBytes() const { return static_cast<std::int64_t>(bytesPerValue(m_type)); }

    [[nodiscard]] RawLayout layout(const Size3& size, std::int64_t offset) const {
        return {size, m_type, offset, m_bigEndian};
    }

    /// Near 0 for smooth values, 1 for noise, and more for floats that nobody measures.
    [[nodiscard]] double roughness() const {
        std::int64_t absurd = 0;
        double largest = 0;
        for (const std::int64_t index : places(m_count)) {
            const double size = std::abs(stored(index));
            absurd += size > 1e15 || (size > 0 && size < 1e-30) ? 1 : 0;
            largest = size < 1e15 ? std::max(largest, size) : largest;
        }
        const double smooth = m_spread > 0 ? 0.01 + 2 * difference(1) / m_spread : 1;
        // Floats look just as smooth as 32-bit integers, and small integers just as smooth with their bytes swapped.
        const double rarity = isInteger(m_type) ? (largest > 1e8 ? 3 : 1) + 0.003 * std::log2(1 + largest) : 1;
        return (smooth + 8.0 * static_cast<double>(absurd) / placeCount) * rarity * wrapping() *
               (m_bigEndian ? 1.01 : 1);
    }

    /// Low if values `distance` apart are alike, and more so than those `step` nearer and further. 2 for noise.
    [[nodiscard]] double dip(std::int64_t distance, std::int64_t step) const {
        if (distance + step >= m_count || m_spread <= 0) {
            return 2;
        }
        const std::int64_t reach = distance + step;
        const double around = std::min(difference(distance - step, reach), difference(reach, reach));
        const double floor = 0.005 * m_spread;
        const double here = difference(distance, reach);
        return (here + floor) / (around + floor) * (1 + 2 * here / m_spread);
    }

private:
    static constexpr int placeCount = 2048;

    /// Above 1 if the values jump less with the opposite signedness, which shows that they wrap around.
    [[nodiscard]] double wrapping() const {
        using enum ScalarType;
        double factor = 1;
        for (const auto& [a, b] : {std::pair{UInt8, Int8}, std::pair{UInt16, Int16}, std::pair{UInt32, Int32}}) {
            if (m_type == a || m_type == b) {
                factor = (1 + difference(1)) / (1 + Reading(m_bytes, m_type == a ? b : a, m_bigEndian).difference(1));
            }
        }
        return std::clamp(factor, 1.0, 10.0);
    }

    /// Indices below `end`, the same on every call.
    static std::vector<std::int64_t> places(std::int64_t end) {
        std::vector<std::int64_t> indices(end > 0 ? placeCount : 0);
        double fraction = 0;
        for (std::int64_t& index : indices) {
            fraction += std::numbers::phi;
            fraction -= std::floor(fraction);
            index = static_cast<std::int64_t>(fraction * static_cast<double>(end));
        }
        return indices;
    }

    [[nodiscard]] double stored(std::int64_t index) const {
        return visitVoxelType(m_type, [&]<typename T>(T) {
            const std::byte* at = &m_bytes[index * sizeof(T)];
            return static_cast<double>(m_bigEndian ? qFromBigEndian<T>(at) : qFromLittleEndian<T>(at));
        });
    }

    [[nodiscard]] double difference(std::int64_t distance, std::int64_t reach = 0) const {
        double total = 0;
        for (const std::int64_t index : places(m_count - std::max(distance, reach))) {
            const double change = std::abs(stored(index + distance) - stored(index));
            total += change < 1e15 ? change : 0;
        }
        return total;
    }

    std::span<const std::byte> m_bytes;
    ScalarType m_type;
    bool m_bigEndian;
    std::int64_t m_count;
    double m_spread; ///< Twice the difference between unrelated values.
};

struct NameHints {
    std::vector<std::int64_t> sizes;
    std::optional<ScalarType> type;
    bool bigEndian = false;
};

NameHints hintsIn(const QString& name) {
    using enum ScalarType;
    const auto has = [&](const QString& words) {
        return name.contains(QRegularExpression("(?<![a-z])(" + words + ")(?![a-df-km-z0-9])"));
    };
    constexpr std::array types{std::pair{"u(int)?8|u(nsigned.?)?char|ubyte", UInt8},
                               std::pair{"u(int)?16|u(nsigned.?)?short", UInt16},
                               std::pair{"u(int)?32", UInt32},
                               std::pair{"int8", Int8},
                               std::pair{"int16|short", Int16},
                               std::pair{"int32", Int32},
                               std::pair{"float64|f64|double", Float64},
                               std::pair{"float(32)?|f32", Float32}};
    NameHints hints{.bigEndian = has("be|msb|big.?endian")};
    if (const auto* named = std::ranges::find_if(types, [&](const auto& entry) { return has(entry.first); });
        named != types.end()) {
        hints.type = named->second;
    }
    for (const char* pattern : {R"((\d{1,6}) ?[x×] ?(\d{1,6})(?: ?[x×] ?(\d{1,6}))?)",
                                R"((?<!\d)(\d{2,5})[_-](\d{2,5})[_-](\d{1,5})(?!\d))"}) {
        for (const QString& number : QRegularExpression(pattern).match(name).capturedTexts().mid(1)) {
            hints.sizes.push_back(number.toLongLong());
        }
        if (!hints.sizes.empty()) {
            break;
        }
    }
    return hints;
}

struct Guess {
    RawLayout layout;
    double cost = 0;
};

/// The divisors of `count` that could be a side of a slice.
std::vector<std::int64_t> sides(std::int64_t count) {
    std::vector<std::int64_t> found;
    for (std::int64_t side = 8; side <= std::min<std::int64_t>(count, 16384); ++side) {
        if (count % side == 0) {
            found.push_back(side);
        }
    }
    return found;
}

double rowDip(const Reading& reading, std::int64_t width) {
    return reading.dip(width,
                       std::clamp<std::int64_t>(8 / reading.valueBytes(), 2, std::max<std::int64_t>(2, width / 2)));
}

double shapeCost(const Reading& reading, const Size3& size) {
    // Whole rows, but about the same distance for every shape of a slice, or wide shapes would show deeper dips.
    const std::int64_t rows = std::clamp<std::int64_t>(
        std::llround(4 * std::sqrt(static_cast<double>(size.y) / static_cast<double>(size.x))), 1, size.y / 2);
    const double sliceDip = size.z > 1 ? reading.dip(size.x * size.y, rows * size.x) : 1.1;
    const double rarity = size.x != size.y ? 1 : (size.y == size.z ? 0.8 : 0.9);
    return rowDip(reading, size.x) * sliceDip * rarity;
}

std::vector<Guess> guessesByContent(const Reading& reading, std::int64_t fileSize) {
    constexpr std::size_t widthsTried = 3;
    constexpr std::int64_t longestHeader = 8192;
    std::vector<Guess> guesses;
    const auto add = [&](std::int64_t width, std::int64_t height) {
        const std::int64_t sliceBytes = width * height * reading.valueBytes();
        const Size3 size{width, height, fileSize / sliceBytes};
        const std::int64_t offset = fileSize % sliceBytes;
        if (size.z > 0 && offset <= longestHeader) {
            guesses.push_back({reading.layout(size, offset), shapeCost(reading, size) * (offset > 0 ? 1.2 : 1)});
        }
    };
    const std::int64_t count = fileSize % reading.valueBytes() == 0 ? fileSize / reading.valueBytes() : 0;
    std::vector<std::pair<double, std::int64_t>> widths;
    for (const std::int64_t width : sides(count)) {
        widths.emplace_back(rowDip(reading, width), width);
        if (count / width % width == 0) {
            add(width, width);
        }
    }
    std::ranges::sort(widths);
    widths.resize(std::min(widths.size(), widthsTried));
    for (const auto& [dip, width] : widths) {
        for (const std::int64_t height : sides(count / width)) {
            add(width, height);
        }
    }
    for (std::int64_t side = 64; side <= 4096; side *= 2) {
        add(side, side);
    }
    return guesses;
}

/// A name's sizes must account for the file, but for a header that is small beside the voxels.
std::optional<Guess> guessByName(const Reading& reading, const NameHints& hints, std::int64_t fileSize) {
    if (hints.sizes.empty() || std::ranges::count(hints.sizes, 0) > 0) {
        return std::nullopt;
    }
    const std::int64_t sliceBytes = hints.sizes[0] * hints.sizes[1] * reading.valueBytes();
    const Size3 size{hints.sizes[0], hints.sizes[1], hints.sizes.size() > 2 ? hints.sizes[2] : fileSize / sliceBytes};
    const std::int64_t offset = fileSize - sliceBytes * size.z;
    if (size.z < 1 || offset < 0 || offset > fileSize / 4) {
        return std::nullopt;
    }
    return Guess{reading.layout(size, offset), offset > 0 ? 1e-3 : 1e-6};
}

/// Every type in both byte orders with its cost, the likeliest first.
std::vector<std::pair<double, Reading>> rankedReadings(const Excerpt& excerpt, const NameHints& hints) {
    using enum ScalarType;
    std::vector<std::pair<double, Reading>> readings;
    for (const ScalarType type : {UInt8, UInt16, Int16, Float32, Int8, UInt32, Int32, Float64}) {
        for (const bool bigEndian : {false, true}) {
            if (!bigEndian || bytesPerValue(type) > 1) {
                const Reading reading(excerpt.bytes, type, bigEndian);
                const double named = (hints.type == type ? 1e-3 : 1) * (hints.bigEndian && bigEndian ? 0.1 : 1);
                readings.emplace_back(named * reading.roughness(), reading);
            }
        }
    }
    std::ranges::stable_sort(readings, {}, [](const auto& entry) { return entry.first; });
    return readings;
}

} // namespace

std::vector<RawLayout> guessRawLayouts(const std::string& path) {
    constexpr std::size_t typesSearched = 4;
    constexpr std::size_t mostGuesses = 12;
    const Path file = pathFromUtf8(path);
    const Excerpt excerpt = readExcerpt(file);
    const NameHints hints = hintsIn(QString::fromStdString(nameOf(file)).toLower());

    std::vector<Guess> guesses;
    std::size_t searched = 0;
    for (const auto& [cost, reading] : rankedReadings(excerpt, hints)) {
        std::vector<Guess> found =
            searched < typesSearched ? guessesByContent(reading, excerpt.fileSize) : std::vector<Guess>();
        searched += found.empty() ? 0 : 1;
        if (const std::optional<Guess> named = guessByName(reading, hints, excerpt.fileSize)) {
            found.push_back(*named);
        }
        for (const Guess& guess : found) {
            guesses.push_back({guess.layout, cost * guess.cost});
        }
    }
    std::ranges::stable_sort(guesses, {}, &Guess::cost);

    std::vector<RawLayout> layouts;
    for (const Guess& guess : guesses) {
        if (layouts.size() < mostGuesses && std::ranges::count(layouts, guess.layout) == 0) {
            layouts.push_back(guess.layout);
        }
    }
    if (layouts.empty()) {
        layouts.push_back({.size = {excerpt.fileSize, 1, 1}});
    }
    return layouts;
}

} // namespace raysum
