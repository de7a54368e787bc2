#pragma once

#include "ui/model/Session.h"

#include <QImage>

namespace raysum {

/// Steps through the sweep, and writes what `draw` gives at each angle to `path`, with the size and the
/// rate of `capture`. It handles events while it waits for images, and leaves the view as it found it. Throws Error,
/// or what `progress` throws, and then leaves no file.
void recordMovie(Session& session, const CaptureSettings& capture, const std::string& path,
                 const std::function<QImage()>& draw, const Progress& progress);

} // namespace raysum
