#pragma once

#include "operations/OpenVolume.h"

namespace raysum {

/// For a view of a volume that states its spacing along some axes only: gives the others the finest stated one, with a
/// warning. It goes into `source` as --spacing would, so that a copied command computes what is shown.
void assumeUnknownSpacing(OpenedVolume& opened, SourceSettings& source);

/// The volume's geometry for a file, which should not state a spacing that was only assumed.
ImageGeometry withoutAssumedSpacing(ImageGeometry geometry, const ImageGeometry& stored, const SourceSettings& source);

} // namespace raysum
