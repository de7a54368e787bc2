#include "io/formats/hdf5/Imaris.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/FrameMetadata.h"

#include <QDateTime>
#include <QRegularExpression>

#include <map>

namespace raysum::hdf5 {
namespace {

class ImarisReader final : public ImageReader {
public:
    ImarisReader(ImageInfo header, std::vector<Dataset> frames, DatasetOpener open, std::unique_ptr<ImageReader> first)
        : ImageReader(std::move(header)), m_frames(std::move(frames)), m_open(std::move(open)),
          m_reader(std::move(first)) {}

    void readSlices(Frame frame, IndexRange slices, std::byte* voxels) override {
        if (frame.index != m_index) {
            std::unique_ptr<ImageReader> reader = m_open(m_frames.at(frame.index));
            const ImageInfo& other = reader->header();
            if (other.size != header().size || other.type != header().type || other.rescale != header().rescale) {
                throw Error(formatted("{} differs in size or type from its first channel; open it with --dataset",
                                      m_frames[frame.index].path));
            }
            m_reader = std::move(reader);
            m_index = frame.index;
        }
        m_reader->readSlices({}, slices, voxels);
    }

private:
    std::vector<Dataset> m_frames;
    DatasetOpener m_open;
    std::unique_ptr<ImageReader> m_reader;
    int m_index = 0; ///< Of the frame that it reads.
};

std::vector<ChannelInfo> imarisChannels(Hdf5File& file, int count) {
    std::vector<ChannelInfo> channels;
    for (int index = 0; index < count; ++index) {
        const Node info = file.node(formatted("/DataSetInfo/Channel {}", index));
        const std::string name = plainName(info.text("Name"));
        channels.push_back({name == "(name not specified)" ? "" : name, colorFromFractions(info.text("Color"))});
    }
    return channels;
}

/// Its attributes count from 1, and hold dates such as "2020-01-31 16:45:45.000".
std::vector<double> imarisTimesS(Hdf5File& file, std::size_t count) {
    const Node info = file.node("/DataSetInfo/TimeInfo");
    std::vector<double> timesS;
    QDateTime first;
    for (std::size_t number = 1; number <= count; ++number) {
        const QString text = info.text(formatted("TimePoint{}", number)).trimmed().replace(' ', 'T');
        const QDateTime time = QDateTime::fromString(text + 'Z', Qt::ISODateWithMs);
        if (!time.isValid()) {
            return {};
        }
        first = number == 1 ? time : first;
        timesS.push_back(static_cast<double>(first.msecsTo(time)) / 1000);
    }
    return timesS;
}

} // namespace

std::vector<ImarisLevel> imarisLevels(const std::vector<Dataset>& datasets) {
    static const QRegularExpression pattern(
        R"(^/DataSet/ResolutionLevel (\d{1,4})/TimePoint (\d{1,8})/Channel (\d{1,4})/Data$)");
    std::map<int, std::map<std::pair<int, int>, Dataset>> byLevel;
    for (const Dataset& dataset : datasets) {
        const QRegularExpressionMatch match = pattern.match(QString::fromStdString(dataset.path));
        if (match.hasMatch() && dataset.shape.size() == 3) {
            byLevel[match.captured(1).toInt()][{match.captured(2).toInt(), match.captured(3).toInt()}] = dataset;
        }
    }
    std::vector<ImarisLevel> levels;
    for (const auto& [number, frames] : byLevel) {
        ImarisLevel level{formatted("/DataSet/ResolutionLevel {}", number), frames.rbegin()->first.second + 1};
        for (const auto& [place, dataset] : frames) {
            const auto index = static_cast<int>(level.frames.size());
            if (place != std::pair(index / level.channelCount, index % level.channelCount)) {
                return {};
            }
            level.frames.push_back(dataset);
        }
        levels.push_back(std::move(level));
    }
    return levels;
}

std::unique_ptr<ImageReader> openImaris(Hdf5File& file, const ImarisLevel& level, const ImageInfo& ofFile,
                                        DatasetOpener open) {
    std::unique_ptr<ImageReader> first = open(level.frames.front());
    ImageInfo header = first->header();
    header.seriesCount = ofFile.seriesCount;
    header.warnings.insert(header.warnings.end(), ofFile.warnings.begin(), ofFile.warnings.end());
    header.frameCount = static_cast<int>(level.frames.size());
    header.frameAxes = {.channelCount = level.channelCount,
                        .channels = imarisChannels(file, level.channelCount),
                        .timesS = imarisTimesS(file, level.frames.size() / level.channelCount)};
    return std::make_unique<ImarisReader>(std::move(header), level.frames, std::move(open), std::move(first));
}

} // namespace raysum::hdf5
