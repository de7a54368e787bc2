#pragma once

#include "core/image/Volume.h"
#include "io/formats/dicom/image/Scope.h"

namespace raysum::dicom {

/// The real values of a range of stored ones.
struct ScalePiece {
    Interval stored;
    Rescale line;
    std::vector<float> table; ///< From `stored.low` on. Replaces the line.
};

/// From stored values to real ones.
struct ValueScale {
    Rescale rescale;
    std::shared_ptr<const std::vector<ScalePiece>> pieces; ///< Instead of `rescale`, where one line will not do.
    std::optional<bool> hounsfield;                        ///< None where the file does not tell.

    [[nodiscard]] bool isIdentity() const { return !pieces && rescale == Rescale(); }

    /// A value outside all pieces goes by the nearest.
    [[nodiscard]] double realValue(double stored) const;
};

/// The two ways in which DICOM scales an image. Both start from the stored values.
struct ImageScales {
    ValueScale modality; ///< The rescale, the modality lookup table, or the scale of a dose or a fraction.
    std::optional<ValueScale> realWorld;
    bool modalityHasUnit = false; ///< Even an identity is then a scale.
    std::string warning;          ///< About the real-world mapping, should it be used.
};

/// Throws Error for a damaged modality lookup table.
void readModalityScale(const Scope& scope, ImageScales& scales);

void readRealWorldScale(const Scope& scope, ImageScales& scales);

/// The stored values that mark padding.
std::optional<Interval> readPadding(const Attributes& file);

} // namespace raysum::dicom
