#pragma once

#include "io/scans/ScanReader.h"
#include "operations/settings/MeasuredSettings.h"
#include "operations/settings/ReconstructionSettings.h"

namespace raysum {

/// What the user says of a measured scan, through whichever command.
struct ScanSetup {
    SourceSettings source;
    MeasuredSettings measured;
    /// Only its angles, beam, pitch and rotation axis count, and for a phantom its detector and its artefacts.
    ScanSettings scanner;
    std::optional<std::int64_t> size; ///< Of a slice's side.

    [[nodiscard]] ScanFiles files() const {
        return {source, measured.flatsPath, measured.darksPath, scanner.rotationAxis == Axis::X};
    }

    bool operator==(const ScanSetup&) const = default;
};

/// Throws UsageError if --centre is given too. For a phantom it moves the true axis, and so may be.
void requireOneAxisOption(const SourceSettings& source, const MeasuredSettings& measured, bool givesCenter);

/// Whether `reconstruct` and the viewer take a source as a scan. It may read the file's header.
inline bool isTakenAsScan(const SourceSettings& source, const MeasuredSettings& measured) {
    return measured.isProjections || !measured.flatsPath.empty() || isMeasuredScan(source);
}

} // namespace raysum
