#pragma once

#include "io/LoadErrors.h"
#include "io/SeriesList.h"

#include <QWidget>

namespace raysum {

// Each asks how to read a source, and gives nothing if the user cancels.

/// Which series or dataset.
std::optional<SourceSettings> askForSeries(QWidget& parent, const std::vector<SeriesInfo>& series,
                                           const SourceSettings& current);

/// How a headerless file holds its voxels, starting from the first of the `guesses`.
std::optional<SourceSettings> askForRawLayout(QWidget& parent, const SourceSettings& source,
                                              const std::vector<RawLayout>& guesses);

/// Which part of a volume that is too large, and how coarsely.
std::optional<SourceSettings> askForCropOrDownsample(QWidget& parent, const SourceSettings& source,
                                                     const VolumeTooLarge::Sizes& sizes);

} // namespace raysum
