#include "io/support/FrameMetadata.h"

#include "core/NumberText.h"
#include "io/support/TextHeader.h"
#include "io/support/samples/Samples.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <limits>

namespace raysum {

void markAsColor(ImageInfo& header) {
    header.frameAxes.isColor = true;
    header.warnings.emplace_back(luminanceNote);
}

void setFrameDimensions(ImageInfo& header, const std::vector<FrameDimension>& fastestFirst) {
    double step = 1;
    double channels = 1;
    for (const FrameDimension& dimension : fastestFirst) {
        if (channels > 1 && dimension.size > 1 && !dimension.isChannel) {
            break;
        }
        (dimension.isChannel ? channels : step) *= static_cast<double>(std::max<std::int64_t>(dimension.size, 1));
    }
    const bool hasChannels = channels > 1 && step * channels <= std::numeric_limits<int>::max();
    header.frameAxes.channelCount = hasChannels ? static_cast<int>(channels) : 1;
    header.channelStep = hasChannels ? static_cast<int>(step) : 1;
}

std::optional<double> secondsPer(const QString& unit) {
    constexpr std::array units{std::pair{"ps|picoseconds?", 1e-12},
                               std::pair{"ns|nsecs?|nanoseconds?", 1e-9},
                               std::pair{R"([u\x{b5}\x{3bc}](s|secs?)|microseconds?)", 1e-6},
                               std::pair{"ms|msecs?|milliseconds?", 1e-3},
                               std::pair{"s|secs?|seconds?", 1.0},
                               std::pair{"mins?|minutes?", 60.0},
                               std::pair{"h|hrs?|hours?", 3600.0},
                               std::pair{"d|days?", 86400.0}};
    for (const auto& [names, seconds] : units) {
        if (matches(unit.trimmed(), names)) {
            return seconds;
        }
    }
    return std::nullopt;
}

void setTimeStep(ImageInfo& header, double step, const QString& unit) {
    if (const double stepS = step * secondsPer(unit).value_or(0); std::isfinite(stepS) && stepS > 0) {
        header.timeStepS = stepS;
    }
}

std::string plainName(const QString& name) {
    constexpr qsizetype longest = 200;
    static const QRegularExpression controls(R"([\p{Cc}\p{Cf}])");
    const QString start = QString::fromUtf8(name.left(longest).toUtf8()); // Without half a surrogate pair.
    return QString(start).replace(controls, " ").simplified().toStdString();
}

std::optional<Rgb> colorFromFractions(const QString& text) {
    const QStringList words = text.simplified().split(' ');
    std::array<std::uint8_t, 3> levels{};
    for (int index = 0; index < 3; ++index) {
        const std::optional<double> fraction = parseFiniteNumber(words.value(index).toStdString());
        if (!fraction) {
            return std::nullopt;
        }
        levels.at(index) = static_cast<std::uint8_t>(std::lround(255 * std::clamp(*fraction, 0.0, 1.0)));
    }
    return opaqueColor(levels[0], levels[1], levels[2]);
}

} // namespace raysum
