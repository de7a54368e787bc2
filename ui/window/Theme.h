#pragma once

#include "core/display/DisplaySettings.h"

#include <QIcon>

namespace raysum {

/// Sets the whole application's style and colours.
void applyTheme(Theme theme);

/// An icon from the resources that always has the current theme's text colour.
QIcon themedIcon(const QString& name);

} // namespace raysum
