#include "io/formats/dicom/image/Mosaic.h"

#include "core/Format.h"
#include "core/image/Box.h"
#include "io/formats/dicom/image/CsaHeader.h"
#include "io/support/DirectionCosines.h"

#include <algorithm>
#include <cmath>

namespace raysum::dicom {
namespace {

constexpr std::string_view uihCreator = "Image Private Header";

double statedTileCount(const Attributes& attributes, bool isUih) {
    if (isUih) {
        return attributes.value(attributes.resolve({0x0065, 0x50, uihCreator}), Vr::Text).value_or(0);
    }
    const std::vector<double> count = csaNumbers(attributes, "NumberOfImagesInMosaic");
    return count.empty() || count.front() < 1
               ? attributes.value(attributes.resolve({0x0019, 0x0a, "SIEMENS MR HEADER"}), Vr::US).value_or(0)
               : count.front();
}

/// Siemens states the corner that the whole mosaic would have if it were centred on the first slice.
void placeSiemensTiles(const Attributes& attributes, const DicomImage& whole, DicomFile& file) {
    const PerAxis<std::optional<double>>& spacingMm = whole.spacingMm;
    if (!whole.positionMm || !spacingMm.x || !spacingMm.y || !spacingMm.z) {
        return;
    }
    const Orientation& axes = *whole.axes;
    const PixelFormat& format = file.pixels.format;
    const Vec3 firstMm = *whole.positionMm +
                         static_cast<double>(format.columns - file.columns) / 2 * *spacingMm.x * axes.x +
                         static_cast<double>(format.rows - file.rows) / 2 * *spacingMm.y * axes.y;
    const std::vector<double> normal = csaNumbers(attributes, "SliceNormalVector");
    if (normal.size() < 3) {
        file.warnings.emplace_back("its mosaic does not say which way the slices run, so they may be in reverse order");
    }
    const bool reversed = normal.size() >= 3 && dot(Vec3{normal[0], normal[1], normal[2]}, axes.z) < 0;
    const Vec3 stepMm = (reversed ? -*spacingMm.z : *spacingMm.z) * axes.z;
    for (std::size_t tile = 0; tile < file.images.size(); ++tile) {
        file.images[tile].positionMm = firstMm + static_cast<double>(tile) * stepMm;
    }
}

void placeUihTiles(const Attributes& attributes, DicomFile& file) {
    std::vector<Vec3> positionsMm;
    for (const Attributes& item : attributes.items(attributes.resolve({0x0065, 0x51, uihCreator}))) {
        if (const std::optional<Vec3> positionMm = readPosition(item)) {
            positionsMm.push_back(*positionMm);
        }
    }
    if (positionsMm.size() == file.images.size() && file.images.front().axes) {
        for (std::size_t tile = 0; tile < positionsMm.size(); ++tile) {
            file.images[tile].positionMm = positionsMm[tile];
        }
    }
}

} // namespace

void unpackMosaic(const Attributes& attributes, DicomFile& file) {
    constexpr double mostTiles = 4096;
    const QStringList type = attributes.words(Tag::ImageType);
    const bool isUih = type.contains("VFRAME");
    const bool isNamed = isUih || type.contains("MOSAIC");
    const double stated = statedTileCount(attributes, isUih);
    if (stated == 1 || (!isNamed && stated < 1)) {
        return;
    }
    const auto decline = [&](std::string_view why) {
        file.warnings.push_back(formatted("each image {} a mosaic of slices, which is not taken apart: {}",
                                          isNamed ? "is" : "may be", why));
    };
    // A slice that was cut from a mosaic may keep its private header.
    if (!isNamed && !attributes.text(Tag::ImageType).isEmpty()) {
        decline("its image type does not say so");
        return;
    }
    if (stated < 1 || stated > mostTiles) {
        decline("the number of slices is missing or damaged");
        return;
    }
    const auto count = static_cast<std::int64_t>(stated);
    const auto across = static_cast<std::int64_t>(std::ceil(std::sqrt(count)));
    const std::int64_t down = isUih ? ceilDivide(count, across) : across;
    if (file.images.size() > 1 || file.columns % across != 0 || file.rows % down != 0) {
        decline(formatted("its size does not fit {} slices", count));
        return;
    }
    const DicomImage whole = file.images.front();
    file.isMosaic = true;
    file.columns /= across;
    file.rows /= down;
    file.images.assign(count, whole);
    for (double tile = 0; DicomImage& image : file.images) {
        image.positionMm.reset();
        image.labels[{Trait::Mosaic, 0}] = whole.order.instance;
        image.order.inFile = tile++;
    }
    if (isUih) {
        placeUihTiles(attributes, file);
    } else {
        placeSiemensTiles(attributes, whole, file);
    }
    if (!file.images.front().positionMm) {
        file.warnings.emplace_back("its mosaic does not say where the slices lie");
    }
}

void copyTile(const DicomFile& file, std::size_t tile, std::span<const std::byte> whole, std::span<std::byte> voxels) {
    const std::size_t across = file.pixels.format.columns / file.columns;
    const std::size_t rows = file.rows;
    const std::size_t rowBytes = voxels.size() / rows;
    for (std::size_t row = 0; row < rows; ++row) {
        const std::size_t start = ((tile / across * rows + row) * across + tile % across) * rowBytes;
        std::ranges::copy(whole.subspan(start, rowBytes), &voxels[row * rowBytes]);
    }
}

} // namespace raysum::dicom
