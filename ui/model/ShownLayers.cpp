#include "ui/model/ShownLayers.h"

namespace raysum {

std::vector<ShownLayer> shownLayers(const Session& session, ViewName view) {
    const DisplayImage* image = session.images().displayImage(imageRoleOf(view));
    if (image == nullptr) {
        return {};
    }
    return {{.name = session.volume().name,
             .values = image->result,
             .pixels = image->pixels,
             .colorMapping = resolveColorMapping(session.state().views[view], *image->valueSample, image->request,
                                                 session.volume())}};
}

std::vector<ShownVolume> shownVolumes(const Session& session) {
    const Document& document = session.document();
    if (!document.renderVolume()) {
        return {};
    }
    ShownVolume shown{
        .name = session.volume().name, .volume = document.volume(), .renderVolume = document.renderVolume()};
    if (const std::vector<ShownLayer> slice = shownLayers(session, ViewName::Slice); !slice.empty()) {
        shown.colorMapping = slice.front().colorMapping;
    }
    return {shown};
}

} // namespace raysum
