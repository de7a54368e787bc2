#include "io/formats/dicom/series/SeriesValues.h"

#include <algorithm>
#include <cmath>

namespace raysum::dicom {
namespace {

/// The narrowest type that holds the real values of slices with different scales.
ScalarType realType(const Series& series) {
    const bool wide = std::ranges::any_of(series, [](const Slice& slice) {
        return storedType(slice) != ScalarType::Float32 && bytesPerValue(storedType(slice)) > 2;
    });
    return wide ? ScalarType::Float64 : ScalarType::Float32;
}

/// Philips repeats its rescale as a mapping, with other rounding.
bool hasOtherMapping(const Slice& slice) {
    const ImageScales& scales = slice.image().scales;
    const auto differs = [&](double stored) {
        const double value = scales.modality.realValue(stored);
        return std::abs(scales.realWorld->realValue(stored) - value) > 1e-4 * std::abs(value);
    };
    return scales.realWorld && (differs(0) || differs(1000));
}

template <typename Real>
void convertValues(const Array& stored, const ValueScale& scale, Real* voxels) {
    visitVoxelType(stored.type(), [&]<typename T>(T) {
        if (scale.pieces) {
            std::ranges::transform(stored.as<T>(), voxels,
                                   [&](T value) { return static_cast<Real>(scale.realValue(value)); });
        } else {
            std::ranges::transform(stored.as<T>(), voxels, [rescale = scale.rescale](T value) {
                return static_cast<Real>(rescale.slope * value + rescale.intercept);
            });
        }
    });
}

template <typename Real>
void replacePadding(const Array& stored, Interval padding, double replacement, Real* voxels) {
    visitVoxelType(stored.type(), [&]<typename T>(T) {
        for (Real* voxel = voxels; const T value : stored.as<T>()) {
            *voxel = value >= padding.low && value <= padding.high ? static_cast<Real>(replacement) : *voxel;
            ++voxel;
        }
    });
}

} // namespace

ScalarType storedType(const Slice& slice) {
    return slice.file->pixels.format.sample.voxelType();
}

SeriesValues::SeriesValues(const Series& series) {
    // For the whole series, since one slice among those with scales of their own may happen to have a slope of 1.
    m_usesRealWorld = std::ranges::all_of(series, [](const Slice& slice) {
        return slice.image().scales.modality.isIdentity() && !slice.image().scales.modalityHasUnit;
    });
    const Slice& first = series.front();
    for (const Slice& slice : series) {
        const std::optional<Interval>& padding = slice.file->padding;
        m_padding = m_padding ? m_padding : padding;
        m_converts = m_converts || scaleOf(slice).pieces || scaleOf(slice).rescale != scaleOf(first).rescale ||
                     storedType(slice) != storedType(first) || (padding && padding != m_padding);
    }
    m_type = m_converts ? realType(series) : storedType(first);
    if (m_converts && m_padding) {
        findRealPadding(series);
    }
}

const ValueScale& SeriesValues::scaleOf(const Slice& slice) const {
    const ImageScales& scales = slice.image().scales;
    return m_usesRealWorld && scales.realWorld ? *scales.realWorld : scales.modality;
}

std::optional<Interval> SeriesValues::realPadding(const Slice& slice) const {
    if (!slice.file->padding) {
        return std::nullopt;
    }
    const auto delivered = [&](double stored) {
        const double value = scaleOf(slice).realValue(stored);
        return m_type == ScalarType::Float32 ? static_cast<float>(value) : value;
    };
    const double one = delivered(slice.file->padding->low);
    const double other = delivered(slice.file->padding->high);
    return Interval{std::min(one, other), std::max(one, other)};
}

void SeriesValues::findRealPadding(const Series& series) {
    constexpr double lowestHounsfield = -1024;
    std::optional<Interval> hull;
    bool differs = false;
    for (const Slice& slice : series) {
        if (const std::optional<Interval> own = realPadding(slice)) {
            differs = differs || (hull && hull != own);
            hull = hull ? Interval{std::min(hull->low, own->low), std::max(hull->high, own->high)} : own;
        }
    }
    // Between the padding of one slice and that of another there may be data, though not below the air of a CT.
    m_movesPadding = differs && !(scaleOf(series.front()).hounsfield == true && hull->high < lowestHounsfield);
    const double outermost = m_padding->low > 0 && hull->low > 0 ? hull->high : hull->low;
    m_padding = m_movesPadding ? Interval{outermost, outermost} : hull;
}

void SeriesValues::describe(const Series& series, ImageInfo& header) const {
    const ValueScale& scale = scaleOf(series.front());
    header.type = m_type;
    header.rescale = m_converts ? Rescale() : scale.rescale;
    header.padding = m_padding;
    header.hounsfield = scale.hounsfield;
    if (const std::string& warning = series.front().image().scales.warning; m_usesRealWorld && !warning.empty()) {
        header.warnings.push_back(warning);
    }
    const auto hasMore = [](const Slice& slice) {
        return hasOtherMapping(slice) || !slice.image().scales.warning.empty();
    };
    if (!m_usesRealWorld && std::ranges::any_of(series, hasMore)) {
        header.warnings.emplace_back("values follow its rescale or lookup table, not its real-world value mappings");
    }
}

void SeriesValues::convert(const Slice& slice, const Array& stored, std::byte* voxels) const {
    const auto convertTo = [&](auto* reals) {
        convertValues(stored, scaleOf(slice), reals);
        if (m_movesPadding && slice.file->padding) {
            replacePadding(stored, *slice.file->padding, m_padding->low, reals);
        }
    };
    if (m_type == ScalarType::Float64) {
        convertTo(reinterpret_cast<double*>(voxels));
    } else {
        convertTo(reinterpret_cast<float*>(voxels));
    }
}

} // namespace raysum::dicom
