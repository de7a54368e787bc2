#pragma once

#include "core/display/Look.h"
#include "ui/model/Picture.h"

#include <QImage>

namespace raysum {

/// A look with what is automatic in it filled in.
struct Colouring {
    Interval window;
    Shading shading;

    bool operator==(const Colouring&) const = default;
};

Colouring colouringOf(const Look& look, const Picture& picture, const Volume& volume);

/// A picture as the viewer would show it, drawn without a display: upright, in its true aspect, and with a pixel for
/// each value along its finer axis. Its pixels must be in host memory.
QImage plainImage(const Picture& picture, const Colouring& colouring);

} // namespace raysum
