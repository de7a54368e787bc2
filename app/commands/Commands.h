#pragma once

#include "operations/settings/ViewerSettings.h"

namespace raysum {

// Each throws Error when its job cannot be done.

void runViewer(const Options& options);
void runInfo(const Options& options);
void runProject(const Options& options);
void runSinogram(const Options& options);
void runReconstruct(const Options& options);
void runRemap(const Options& options);
void runGrid(const Options& options);
void runStats(const Options& options);
void runScreenshot(const Options& options);
void runMovie(const Options& options);
void runBench(const Options& options);
void runDoctor(const Options& options);

} // namespace raysum
