#pragma once

// Stands in for a driver that resets the graphics card. Only the driver's answers are replaced, so Qt
// finds out and acts as it would after a true reset.

namespace raysum::test {

/// Whether any context has asked for its status, which takes GLX.
bool resetsCanBeFaked();

/// Loses all contexts that exist.
void resetGraphics();

/// While set, even a new context is lost at once.
void keepResetting(bool resetting);

} // namespace raysum::test
