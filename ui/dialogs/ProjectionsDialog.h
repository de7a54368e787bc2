#pragma once

#include "operations/settings/ViewerSettings.h"

#include <QWidget>

namespace raysum {

/// Asks for the files of a measured scan and for what they do not say, beside a preview of its middle slice. With a
/// source in `state` it offers all fields, so that the files can be overruled. Gives nothing if the user cancels.
std::optional<ViewerState> askForScan(QWidget& parent, const ViewerState& state, const QString& folder);

} // namespace raysum
