#pragma once

#include "io/LoadErrors.h"
#include "io/SeriesList.h"

#include <QWidget>

namespace raysum {

// Each asks how to read a source, and gives nothing if the user cancels.

/// Which series or dataset.
std::optional<SourceOptions> askForSeries(QWidget& parent, const std::vector<SeriesInfo>& parts,
                                          const SourceOptions& current);

/// How a headerless file holds its voxels, starting from the first of the `guesses`.
std::optional<SourceOptions> askForRawLayout(QWidget& parent, const SourceOptions& source,
                                             const std::vector<RawLayout>& guesses);

/// Which part of a volume that is too large, and how coarsely.
std::optional<SourceOptions> askForCropOrDownsample(QWidget& parent, const SourceOptions& source,
                                                    const VolumeTooLarge::Figures& figures);

} // namespace raysum
