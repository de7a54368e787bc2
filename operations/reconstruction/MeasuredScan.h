#pragma once

#include "core/compute/ComputeContext.h"
#include "core/preprocessing/FlatField.h"
#include "core/reconstruction/Sinograms.h"
#include "operations/reconstruction/ScanSetup.h"

#include <mutex>

namespace raysum {

/// An opened scan, with what turns its values into line integrals. Safe on any thread.
class MeasuredScan {
public:
    /// Reads the flats and the darks, and for --air the whole scan. Throws Error.
    MeasuredScan(const ScanSetup& setup, const BackendChoice& backend, const Progress& progress);

    [[nodiscard]] const ScanInfo& info() const { return m_info; }
    [[nodiscard]] const FlatFieldCorrection& correction() const { return m_correction; }

    /// Stored values, on the host. One thread reads at a time.
    [[nodiscard]] Sinograms read(IndexRange rows, IndexRange views, const Progress& progress) const;
    [[nodiscard]] Sinograms read(IndexRange rows, const Progress& progress) const {
        return read(rows, {0, m_info.viewCount}, progress);
    }

private:
    [[nodiscard]] std::vector<float> airLevels(IndexRange columns, const Progress& progress) const;

    mutable std::mutex m_reading;
    std::unique_ptr<ScanReader> m_reader;
    ScanInfo m_info;
    FlatFieldCorrection m_correction;
};

/// The line integral of a saved sinogram's value of 1. Throws Error for a mode that has none.
double integralPerValue(const SinogramMetadata& made, const std::string& name);

} // namespace raysum
