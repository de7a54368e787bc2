#pragma once

#include "operations/settings/CommandLineWriter.h"
#include "operations/settings/CommandSettings.h"

namespace raysum {

struct ViewerSettings;

// Each throws Error when its job cannot be done.
void runInfo(const VolumeSettings& settings);
/// For `convert`, `remap` and `grid`.
void runConvert(Command command, const VolumeSettings& settings);
/// For `project` and `sinogram`.
void runProject(Command command, const ProjectSettings& settings);
void runReconstruct(const ReconstructSettings& settings);
void runStats(const StatisticsSettings& settings);
void runViewer(const ViewerSettings& settings);
/// For `screenshot` and `movie`.
void runCapture(Command command, const ViewerSettings& settings);
void runBench(const BenchSettings& settings);
void runDoctor(const OutputSettings& output);

} // namespace raysum
