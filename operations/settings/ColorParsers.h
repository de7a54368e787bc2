#pragma once

#include "operations/settings/OptionParser.h"

namespace raysum::parser {

/// A name such as "magenta", or #rrggbb.
OptionParser<Rgb> color();
OptionParser<ColorMap> colorMap();

} // namespace raysum::parser
