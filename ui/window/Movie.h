#pragma once

#include "ui/model/Session.h"

#include <QImage>

namespace raysum {

/// How long the window takes to play once through. Slices take as long as a sweep.
double playedSeconds(const Session& session, MovieAxis over);

/// Steps through the angles, the time points or the slices, and writes what `draw` gives at each to `path`, with the
/// size and the length of `capture`. One window serves all its pictures. It handles events while it waits for images,
/// and leaves the view as it found it. Throws Error, or what `progress` throws, and then leaves no file.
void recordMovie(Session& session, const CaptureSettings& capture, const std::string& path,
                 const std::function<QImage()>& draw, const Progress& progress);

} // namespace raysum
