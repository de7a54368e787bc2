#pragma once

#include "io/scans/ImageSubset.h"

#include <QString>

namespace raysum::scans {

/// Flats or darks.
enum class Reference : std::uint8_t { Flat, Dark };

inline const char* nounOf(Reference kind) {
    return kind == Reference::Flat ? "flat" : "dark";
}

/// What a source holds, before any crop or transposition.
struct ScanContents {
    ImageSubset projections;

    /// Opens the source's own flats or darks, and may add warnings. Those that others replace are never opened.
    std::function<std::vector<ImageSubset>(Reference kind, std::vector<std::string>& warnings)> openReferences =
        [](Reference, std::vector<std::string>&) { return std::vector<ImageSubset>(); };

    std::optional<std::vector<double>> anglesDeg;
    std::optional<double> pitchMm; ///< Where it is stated apart from the stack's spacing. So is `rowPitchMm`.
    std::optional<double> rowPitchMm;
    std::vector<std::string> warnings; ///< Other than those of the stack.

    bool statesLayout = false; ///< The file says itself that these are projections, however few.

    /// Whether its pictures are sinograms: a single one, or a stack that Raysum has saved.
    [[nodiscard]] bool isSinogram() const {
        const ImageInfo& header = projections.stack->header();
        return !statesLayout && (header.size.z == 1 || header.sinogram);
    }

    /// Sets `anglesDeg`, or warns why it cannot. `origin` says where they are from, and `unit` may be empty.
    void takeAngles(std::vector<double> angles, const QString& unit, const std::string& origin);
};

} // namespace raysum::scans
