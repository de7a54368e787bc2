#include "io/support/ArrayAxes.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/FrameMetadata.h"
#include "io/support/MessageText.h"
#include "io/support/samples/ContiguousReader.h"

#include <algorithm>
#include <numeric>

namespace raysum {

std::int64_t checkedRank(std::int64_t rank) {
    constexpr std::int64_t most = 64; // NumPy's limit, which is the highest of any format.
    if (rank > most) {
        throw Error(formatted("its header gives {} dimensions, but at most {} are possible", rank, most));
    }
    return rank;
}

ArrayAxes::ArrayAxes(Shape shape) : m_shape(std::move(shape)) {
    constexpr std::int64_t mostChannels = 4;
    const std::size_t rank = checkedRank(std::ssize(m_shape));
    if (rank < 2) {
        throw Error(formatted("it is not a volume: it has {}", counted(std::ssize(m_shape), "dimension")));
    }
    static_cast<void>(std::accumulate(m_shape.begin(), m_shape.end(), std::int64_t{sizeof(double)}, sizeProduct));
    m_hasChannels =
        rank > 3 && m_shape.back() <= mostChannels && (m_shape.back() == 1 || m_shape[rank - 2] > mostChannels);

    std::vector<std::size_t> dimensions(m_hasChannels ? rank - 1 : rank);
    std::iota(dimensions.begin(), dimensions.end(), std::size_t{0});
    while (dimensions.size() > 3) {
        const auto single = std::ranges::find_if(dimensions, [&](std::size_t index) { return m_shape[index] == 1; });
        if (single == dimensions.end()) {
            break;
        }
        dimensions.erase(single);
    }
    for (const Axis axis : allAxes) {
        if (!dimensions.empty()) {
            m_dimensions[axis] = dimensions.back();
            dimensions.pop_back();
        }
    }
    m_frameDimensions.assign(dimensions.rbegin(), dimensions.rend());
}

ArrayAxes ArrayAxes::withSlicesLast(Shape shape) {
    ArrayAxes axes(std::move(shape));
    axes.m_dimensions = {1, 0, 2};
    return axes;
}

Size3 ArrayAxes::size() const {
    return {m_shape[*m_dimensions.x], m_shape[*m_dimensions.y], m_dimensions.z ? m_shape[*m_dimensions.z] : 1};
}

std::int64_t ArrayAxes::volumeCount() const {
    return elementCount(m_shape) / (size().x * size().y * size().z * channels());
}

Shape ArrayAxes::startOf(std::int64_t volume) const {
    Shape start(m_shape.size(), 0);
    for (const std::size_t index : m_frameDimensions) {
        start[index] = volume % m_shape[index];
        volume /= m_shape[index];
    }
    return start;
}

bool ArrayAxes::isColor(ScalarType type) const {
    return type == ScalarType::UInt8 && channels() >= 3;
}

ImageInfo ArrayAxes::header() const {
    ImageInfo header{.size = size()};
    if (channels() > 1) {
        header.warnings.push_back(formatted("its last dimension was taken for {} channels", channels()));
    }
    const bool isTczyx = !m_hasChannels && m_dimensions.z > 1U;
    setFrameDimensions(header, {{isTczyx ? m_shape[*m_dimensions.z - 1] : channels(), true}});
    return header;
}

} // namespace raysum
