#include "io/formats/zarr/Rendering.h"

#include "io/support/FrameMetadata.h"
#include "io/support/TextHeader.h"

#include <QJsonArray>

#include <algorithm>
#include <map>

namespace raysum::zarr {

std::vector<ChannelInfo> channelsOf(const QJsonObject& attributes) {
    std::vector<ChannelInfo> channels;
    for (const QJsonValue entry : attributes["omero"]["channels"].toArray()) {
        ChannelInfo& channel = channels.emplace_back(ChannelInfo{plainName(entry["label"].toString())});
        if (const QString hex = entry["color"].toString(); matches(hex, "#?[0-9a-f]{6}")) {
            channel.color = 0xFF000000U | hex.right(6).toUInt(nullptr, 16);
        }
    }
    return channels;
}

std::vector<StoredSegment> segmentsOf(const QJsonObject& attributes) {
    std::map<std::int64_t, Segment> byLabel;
    for (const QJsonValue entry : attributes["image-label"]["colors"].toArray()) {
        const QJsonArray rgba = entry["rgba"].toArray();
        const auto level = [&](int index) {
            return static_cast<std::uint8_t>(std::clamp(rgba[index].toInt(), 0, 255));
        };
        if (rgba.size() >= 3) {
            byLabel[entry["label-value"].toInteger()].color = opaqueColor(level(0), level(1), level(2));
        }
    }
    // The specification leaves the keys of properties open. Its own example has "class".
    for (const QJsonValue entry : attributes["image-label"]["properties"].toArray()) {
        byLabel[entry["label-value"].toInteger()].name = plainName(entry["name"].toString(entry["class"].toString()));
    }
    std::vector<StoredSegment> segments;
    for (const auto& [label, segment] : byLabel) {
        if (label > 0) {
            segments.push_back({.segment = {label, segment.name, segment.color}, .value = label});
        }
    }
    return segments;
}

} // namespace raysum::zarr
