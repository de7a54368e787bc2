#pragma once

#include "io/ImageReader.h"
#include "io/formats/dicom/series/Series.h"

namespace raysum::dicom {

ScalarType storedType(const Slice& slice);

/// How the stored values of a series become voxels: as they are if one slope and intercept serve all its images, and
/// else as floats.
class SeriesValues {
public:
    explicit SeriesValues(const Series& series);

    /// Sets the type, the rescale, the padding and the unit, and adds warnings.
    void describe(const Series& series, ImageInfo& header) const;

    [[nodiscard]] bool convertsEachSlice() const { return m_converts; }

    void convert(const Slice& slice, const Array& stored, std::byte* voxels) const;

private:
    [[nodiscard]] const ValueScale& scaleOf(const Slice& slice) const;
    [[nodiscard]] std::optional<Interval> realPadding(const Slice& slice) const;
    void findRealPadding(const Series& series);

    bool m_usesRealWorld = false;
    bool m_converts = false;
    bool m_movesPadding = false; ///< To the one value of m_padding.
    ScalarType m_type = ScalarType::Float32;
    std::optional<Interval> m_padding;
};

} // namespace raysum::dicom
