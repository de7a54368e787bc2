#include "io/formats/tiff/Hyperstack.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/NumberText.h"

#include <QXmlStreamWriter>

#include <algorithm>

namespace raysum {
namespace {

std::string wordBytes(std::size_t value) {
    const auto word = static_cast<std::uint32_t>(value);
    return {reinterpret_cast<const char*>(&word), sizeof(word)};
}

/// All reds, then all greens, then all blues.
std::string imageJLut(Rgb color) {
    std::string table;
    for (const unsigned shift : {16U, 8U, 0U}) {
        for (unsigned level = 0; level < 256; ++level) {
            table += static_cast<char>((color >> shift & 0xFFU) * level / 255);
        }
    }
    return table;
}

/// The description is declared as ASCII.
std::string withCharacterReferences(const QString& xml) {
    std::string text;
    for (const char32_t letter : xml.toUcs4()) {
        text += letter < 0x80 ? std::string(1, static_cast<char>(letter))
                              : formatted("&#{};", static_cast<std::uint32_t>(letter));
    }
    return text;
}

} // namespace

bool needsOmeXml(const Size3& frameSize, const FrameDimensions& frames) {
    return frames.channels.size() > 1 && frameSize.z > 1;
}

std::string omeXmlDescription(const Size3& frameSize, ScalarType type, const ImageMetadata& metadata) {
    if (type == ScalarType::Int64) {
        throw Error("a TIFF file of several channels cannot hold 64-bit integers; use .npy or .nrrd");
    }
    const FrameDimensions& frames = metadata.frames;
    QString text;
    QXmlStreamWriter xml(&text);
    const auto put = [&xml](const std::string& name, const std::string& value) {
        xml.writeAttribute(QString::fromStdString(name), QString::fromStdString(value));
    };
    xml.writeStartDocument();
    xml.writeStartElement("OME");
    put("xmlns", "http://www.openmicroscopy.org/Schemas/OME/2016-06");
    xml.writeStartElement("Image");
    put("ID", "Image:0");
    xml.writeStartElement("Pixels");
    put("ID", "Pixels:0");
    put("DimensionOrder", "XYZCT");
    put("Type", isInteger(type) ? std::string(typeName(type)) : (type == ScalarType::Float32 ? "float" : "double"));
    for (const Axis axis : allAxes) {
        const auto letter = static_cast<char>(std::toupper(axisLetter(axis)));
        put(formatted("Size{}", letter), std::to_string(frameSize[axis]));
        if (const std::optional<double> spacingMm = metadata.geometry.statedSpacingMm(axis)) {
            put(formatted("PhysicalSize{}", letter), formatNumber(*spacingMm));
            put(formatted("PhysicalSize{}Unit", letter), "mm");
        }
    }
    put("SizeC", std::to_string(frames.channels.size()));
    put("SizeT", std::to_string(std::max(frames.timeCount, 1)));
    if (frames.timeStepS) {
        put("TimeIncrement", formatNumber(*frames.timeStepS));
    }
    for (int index = 0; const auto& [name, color] : frames.channels) {
        xml.writeEmptyElement("Channel");
        put("ID", formatted("Channel:0:{}", index++));
        put("SamplesPerPixel", "1");
        if (!name.empty()) {
            put("Name", name);
        }
        if (color) {
            put("Color", std::to_string(static_cast<std::int32_t>(*color << 8U | 0xFFU))); // RGBA
        }
    }
    xml.writeEmptyElement("TiffData");
    put("IFD", "0");
    put("PlaneCount", std::to_string(frameSize.z * frames.count()));
    xml.writeEndDocument();
    return withCharacterReferences(text.trimmed());
}

std::string imageJCounts(std::int64_t sliceCount, const FrameDimensions& frames) {
    std::string text;
    const auto add = [&text](std::string_view key, std::int64_t count) {
        text += count > 1 ? formatted("{}={}\n", key, count) : "";
    };
    add("images", sliceCount * frames.count());
    add("channels", std::ssize(frames.channels));
    add("slices", sliceCount);
    add("frames", frames.timeCount);
    text += frames.count() > 1 ? "hyperstack=true\n" : "";
    text += frames.channels.size() > 1 ? "mode=composite\n" : "";
    return text + (frames.timeStepS ? formatted("finterval={}\n", formatNumber(*frames.timeStepS)) : "");
}

ImageJTags imageJTags(const FrameDimensions& frames) {
    constexpr std::uint32_t magic = 0x494A494A;  // "IJIJ"
    constexpr std::uint32_t labels = 0x6C61626C; // "labl"
    constexpr std::uint32_t luts = 0x6C757473;   // "luts"
    const std::vector<ChannelInfo>& channels = frames.channels;
    std::string header = wordBytes(magic);
    std::vector<std::string> blocks;
    if (std::ranges::any_of(channels, [](const ChannelInfo& channel) { return !channel.name.empty(); })) {
        header += wordBytes(labels) + wordBytes(frames.count());
        for (std::int64_t image = 0; image < frames.count(); ++image) {
            const std::u16string name =
                QString::fromStdString(channels[image % std::ssize(channels)].name).toStdU16String();
            blocks.emplace_back(reinterpret_cast<const char*>(name.data()), name.size() * sizeof(char16_t));
        }
    }
    if (!channels.empty() &&
        std::ranges::all_of(channels, [](const ChannelInfo& each) { return each.color.has_value(); })) {
        header += wordBytes(luts) + wordBytes(channels.size());
        for (const ChannelInfo& channel : channels) {
            blocks.push_back(imageJLut(channel.color.value_or(0)));
        }
    }
    if (blocks.empty()) {
        return {};
    }
    ImageJTags tags{wordBytes(header.size()), header};
    for (const std::string& block : blocks) {
        tags.byteCounts += wordBytes(block.size());
        tags.metadata += block;
    }
    return tags;
}

} // namespace raysum
