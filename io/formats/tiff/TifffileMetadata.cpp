#include "core/Format.h"
#include "io/formats/tiff/Descriptions.h"
#include "io/support/samples/ContiguousReader.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>
#include <ranges>

namespace raysum::tiff {
namespace {

struct Dimension {
    std::int64_t size = 1;
    QChar letter;
};

/// The dimensions that run across pages, without those of size 1. None if the shape is not that of these pages.
std::optional<std::vector<Dimension>> leadingDimensions(const QJsonObject& json, const PageLayout& layout) {
    const QJsonArray shape = json["shape"].toArray();
    const QString axes = json["axes"].toString().toUpper();
    std::vector<Dimension> dimensions;
    for (qsizetype index = 0; index < shape.size(); ++index) {
        if (const std::int64_t size = shape[index].toInteger(); size != 1) {
            dimensions.push_back({size, axes.size() == shape.size() ? axes[index] : QChar('Q')});
        }
    }
    const std::int64_t samples = layout.samples;
    for (const std::int64_t size :
         {layout.planar ? 1 : samples, layout.width, layout.height, layout.planar ? samples : 1}) {
        if (size == 1) {
            continue;
        }
        if (dimensions.empty() || dimensions.back().size != size) {
            return std::nullopt;
        }
        dimensions.pop_back();
    }
    return shape.isEmpty() ? std::nullopt : std::optional(dimensions);
}

/// Left to itself, tifffile stores an array of three or four slices as the planes of one colour image.
void takeSamplesAsSlices(const QJsonObject& json, TiffStack& stack) {
    const PageLayout& layout = stack.layout();
    const QString axes = json["axes"].toString().toUpper();
    if (!layout.planar || layout.needsRendering() || axes.contains('S') || axes.contains('C')) {
        return;
    }
    stack.samplesAreSlices = true;
    stack.slices = layout.samples;
    if (layout.isColor() && !axes.contains('Z')) {
        stack.header.warnings.push_back(
            formatted("its {} planes are marked as colour, but were taken as the slices of an array", layout.samples));
    }
}

} // namespace

void applyShape(const QString& description, TiffStack& stack) {
    const QJsonObject json = QJsonDocument::fromJson(description.toUtf8()).object();
    if (json.isEmpty() && description.startsWith(R"({"shape")")) {
        stack.header.warnings.emplace_back("its description is damaged, so each page was taken as a slice");
    }
    const std::optional<std::vector<Dimension>> dimensions = leadingDimensions(json, stack.layout());
    if (!dimensions) {
        return;
    }
    std::int64_t count = 1;
    for (const Dimension& dimension : *dimensions) {
        count = sizeProduct(count, dimension.size);
    }
    requirePlanes(stack, count);
    if (std::ssize(stack.planes) > count) {
        return; // More arrays were appended.
    }
    if (count == 1) {
        takeSamplesAsSlices(json, stack);
        return;
    }
    // Q and I are tifffile's letters for axes without a meaning. The last such one is z, unless another is called Z.
    const bool namesZ = json["axes"].toString().contains('Z', Qt::CaseInsensitive);
    const QString sliceLetters = namesZ ? "Z" : "QI";
    stack.slices = 1;
    const Dimension* ofSlices = nullptr;
    for (const Dimension& dimension : *dimensions) {
        if (sliceLetters.contains(dimension.letter)) {
            ofSlices = &dimension;
            stack.slices = dimension.size;
            stack.innerFrames = 1;
        } else {
            stack.innerFrames *= dimension.size;
        }
    }
    // Five axes without names are taken for TCZYX.
    const bool isBare = !json.contains("axes") && json["shape"].toArray().size() == 5 && stack.layout().samples == 1 &&
                        json["shape"][1].toInteger() > 1 && json["shape"][2].toInteger() > 1;
    for (const Dimension& dimension : std::views::reverse(*dimensions)) {
        if (&dimension != ofSlices) {
            const bool isChannel = isBare ? stack.frameDimensions.empty() : QString("CES").contains(dimension.letter);
            stack.frameDimensions.push_back({dimension.size, isChannel});
        }
    }
}

} // namespace raysum::tiff
