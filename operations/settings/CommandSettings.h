#pragma once

#include "core/display/DisplaySettings.h"
#include "operations/settings/LayerSettings.h"
#include "operations/settings/MeasuredSettings.h"
#include "operations/settings/ReconstructionSettings.h"
#include "operations/settings/RuntimeSettings.h"
#include "operations/settings/ScanSettings.h"
#include "operations/settings/SelectionSettings.h"
#include "operations/settings/SourceOptions.h"

namespace raysum {

/// For `info`, `convert`, `remap` and `grid`.
struct VolumeSettings {
    SourceSettings source;
    bool allChannels = false;
    bool allTimes = false;
    std::vector<double> matrix;
    RuntimeSettings runtime;
    OutputSettings output;
};

/// Whose values a command writes.
struct SavedLayer {
    enum class Kind : std::uint8_t { Source, Labels, Overlay };

    Kind kind = Kind::Source;
    std::size_t overlayIndex = 0;

    bool operator==(const SavedLayer&) const = default;
};

/// For `project` and `sinogram`.
struct ProjectSettings {
    SourceSettings source;
    ScanSettings scan;
    SelectionSettings selection;
    LayerSettings layers;
    bool allTimes = false;
    SavedLayer savedLayer;
    DisplaySettings display;
    bool keepsDimensions = false;
    std::string geometryPath;
    std::string geometryOutputPath;
    MeasuredSettings measured;
    RuntimeSettings runtime;
    OutputSettings output;
};

struct ReconstructSettings {
    SourceSettings source;
    SliceSettings slices;
    AcquisitionSettings acquisition;
    DisplaySettings display;
    RuntimeSettings runtime;
    OutputSettings output;
    MeasuredSettings measured;
};

/// The first line of the list that --points writes.
inline constexpr std::string_view pointsHeader = "x,y,z,value\n";

struct StatisticsSettings {
    SourceSettings source;
    ScanSettings scan;
    SelectionSettings selection;
    LayerSettings layers;
    std::optional<int> histogramBins;
    std::string pointsPath;
    RuntimeSettings runtime;
    OutputSettings output;
};

struct BenchSettings {
    std::string only;
    std::optional<Size3> size;
    RuntimeSettings runtime;
    OutputSettings output;
};

void addOptions(OptionList& list, VolumeSettings& settings);
void addOptions(OptionList& list, ProjectSettings& settings);
void addOptions(OptionList& list, ReconstructSettings& settings);
void addOptions(OptionList& list, StatisticsSettings& settings);
void addOptions(OptionList& list, BenchSettings& settings);

} // namespace raysum
