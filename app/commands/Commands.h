#pragma once

#include "operations/settings/CommandLineWriter.h"
#include "operations/settings/CommandSettings.h"

namespace raysum {

struct ViewerSettings;

// Each throws Error when its job cannot be done. `batchSource` is for CommandRun.
void runInfo(const VolumeSettings& settings);
/// For `convert`, `remap` and `grid`.
void runConvert(Command command, const VolumeSettings& settings);
/// For `project` and `sinogram`.
void runProject(Command command, const ProjectSettings& settings, const std::string& batchSource);
void runReconstruct(const ReconstructSettings& settings);
void runStats(const StatisticsSettings& settings, const std::string& batchSource);
/// Unless the command line `picksFrame` or a channel, the source opens with all its channels.
void runViewer(const ViewerSettings& settings, bool picksFrame);
/// For `screenshot` and `movie`.
void runCapture(Command command, const ViewerSettings& settings, const std::string& batchSource);
void runBench(const BenchSettings& settings);
void runDoctor(const OutputSettings& output);

} // namespace raysum
