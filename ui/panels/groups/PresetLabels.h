#pragma once

#include "ui/model/ProjectionPresets.h"
#include "ui/widgets/Controls.h"

namespace raysum {

/// For the presets' buttons and their entries in the menu.
inline std::array<std::pair<ProjectionPreset, WidgetLabels>, 4> presetLabels() {
    using enum ProjectionPreset;
    return {{{Sum, {"presetSum", QObject::tr("Sum"), QObject::tr("The plain sum along whole, parallel rays")}},
             {Mip, {"presetMip", QObject::tr("MIP"), QObject::tr("Maximum intensity projection")}},
             {MinIp, {"presetMinIp", QObject::tr("MinIP"), QObject::tr("Minimum intensity projection")}},
             {Radiograph,
              {"presetRadiograph", QObject::tr("Radiograph"),
               QObject::tr("Digitally reconstructed radiograph (DRR): an X-ray from a point source")}}}};
}

} // namespace raysum
