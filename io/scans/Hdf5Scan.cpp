#include "io/scans/Hdf5Scan.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/FormatRegistry.h"
#include "io/scans/Hdf5Layout.h"
#include "io/support/DirectionCosines.h"
#include "io/support/ErrorContext.h"
#include "io/support/MessageText.h"

namespace raysum::scans {
namespace {

// The values of NXtomo's image_key.
constexpr double projectionKey = 0;
constexpr double flatKey = 1;
constexpr double darkKey = 2;
constexpr double skippedKey = 3;
constexpr double alignmentKey = -1; ///< In ESRF's image_key_control: a view that is taken again after the scan.

bool isHdf5File(const SourceSettings& source) {
    const Path path = pathFromUtf8(source.path);
    if (source.raw || !isRegularFile(path)) {
        return false;
    }
    const FilePrefix start = readFilePrefix(path, 1U << 14U);
    return !start.gzipped && hdf5Format().recognises(start);
}

ImageSubset withKey(ImageSubset pictures, const std::vector<double>& keys, double key) {
    std::erase_if(pictures.indices, [&](std::int64_t index) { return keys[index] != key; });
    return pictures;
}

/// What a file says of the scan at one layout. Its errors name the cause only.
class Hdf5Description {
public:
    Hdf5Description(hdf5::Hdf5File& file, const Hdf5Layout& layout, ScanContents& contents)
        : m_file(file), m_layout(layout), m_contents(contents) {}

    /// Leaves only the projections in `contents`, and returns a key for each frame. Without an image_key all are 0.
    std::vector<double> sortFrames() {
        const std::int64_t frameCount = m_contents.projections.size().z;
        m_keys.assign(frameCount, projectionKey);
        if (m_layout.keyGroup.empty()) {
            return m_keys;
        }
        m_keys = valuesAt(m_layout.keyGroup + "image_key");
        if (std::ssize(m_keys) != frameCount) {
            throw Error(formatted("its image_key has {} for {}", counted(std::ssize(m_keys), "value"),
                                  counted(frameCount, "picture")));
        }
        for (const double key : m_keys) {
            if (std::ranges::count(std::array{projectionKey, flatKey, darkKey, skippedKey, alignmentKey}, key) == 0) {
                throw Error(formatted("its image_key has the value {}, which is none of 0 to 3", key));
            }
        }
        for (const std::string& path : existing(besideData("image_key_control"))) {
            const std::vector<double> control = valuesAt(path);
            for (std::size_t index = 0; index < control.size() && control.size() == m_keys.size(); ++index) {
                m_keys[index] = control[index] == alignmentKey ? skippedKey : m_keys[index];
            }
        }
        m_contents.projections = withKey(m_contents.projections, m_keys, projectionKey);
        return m_keys;
    }

    void readAngles() {
        const std::vector<std::string> stated = existing(anglePaths());
        const std::string path = stated.empty() ? scannedRotation() : stated.front();
        if (path.empty()) {
            return;
        }
        try {
            std::vector<double> angles = valuesAt(path);
            if (angles.size() == m_keys.size()) {
                std::vector<double> ofFrames = std::exchange(angles, {});
                std::ranges::transform(m_contents.projections.indices, std::back_inserter(angles),
                                       [&](std::int64_t index) { return ofFrames[index]; });
            }
            m_contents.takeAngles(std::move(angles), unitAt(path), path);
        } catch (const Error& error) {
            m_contents.warnings.push_back(formatted("the angles in {} are not used: {}", path, error.what()));
        }
        if (stated.empty() && m_contents.anglesDeg) {
            m_contents.warnings.push_back(formatted("it has no rotation_angle, so the angles are those of {}", path));
        }
    }

    void readPitch() {
        const std::optional<double> across = pitchAlong('x');
        const std::optional<double> down = pitchAlong('y');
        m_contents.pitchMm = across ? across : down;
        m_contents.rowPitchMm = down ? down : across;
    }

private:
    std::vector<double> valuesAt(const std::string& path) {
        const std::optional<hdf5::Dataset> dataset = m_file.find(path);
        if (!dataset) {
            throw Error(path + " is no dataset");
        }
        return m_file.values(*dataset);
    }

    QString unitAt(const std::string& path) {
        const hdf5::Node node = m_file.node(path);
        return (node.text("units").isEmpty() ? node.text("unit") : node.text("units")).trimmed();
    }

    std::vector<std::string> existing(std::vector<std::string> paths) {
        std::erase_if(paths, [&](const std::string& path) { return !m_file.node(path).exists(); });
        return paths;
    }

    [[nodiscard]] std::vector<std::string> besideData(std::string_view name) const {
        std::vector<std::string> paths;
        paths.reserve(m_layout.groups.size());
        for (const hdf5::Hdf5File::Group& group : m_layout.groups) {
            paths.push_back(formatted("{}/{}", group.path, name));
        }
        return paths;
    }

    [[nodiscard]] std::vector<std::string> anglePaths() const {
        if (!m_layout.exchangeGroup.empty()) {
            return {m_layout.exchangeGroup + "/theta"};
        }
        std::vector<std::string> paths = besideData("rotation_angle");
        for (std::string entry = parentOf(m_layout.keyGroup); !entry.empty();) {
            entry = parentOf(entry);
            paths.push_back(entry + "/sample/rotation_angle");
            paths.push_back(entry + "/data/rotation_angle");
        }
        return paths;
    }

    /// A beamline's own layout lists its motors beside the data. Empty if none is named as the rotation.
    std::string scannedRotation() {
        for (const hdf5::Hdf5File::Group& group : m_layout.groups) {
            for (const std::string& name : group.members) {
                std::string path = formatted("{}/{}", group.path, name);
                if (namesRotation(QString::fromStdString(name)) && m_file.node(path).values().size() == m_keys.size()) {
                    return path;
                }
            }
        }
        return {};
    }

    /// Data Exchange may state the pixel at the sample, which comes first, or only that of the camera.
    std::optional<double> pitchAlong(char axis) {
        if (m_layout.exchangeGroup.empty()) {
            return lengthAmong(besideData(formatted("{}_pixel_size", axis)));
        }
        const std::string instrument = parentOf(m_layout.exchangeGroup) + "/measurement/instrument";
        if (const auto atSample = lengthAmong({formatted("{}/detector/actual_pixel_size_{}", instrument, axis),
                                               formatted("{}/detector/{}_actual_pixel_size", instrument, axis),
                                               instrument + "/detection_system/objective/resolution"})) {
            return atSample;
        }
        const std::optional<double> ofCamera = lengthAmong({formatted("{}/detector/pixel_size_{}", instrument, axis),
                                                            formatted("{}/detector/{}_pixel_size", instrument, axis),
                                                            instrument + "/detector/pixel_size"});
        if (ofCamera) {
            warnOnce("its pixel size is the camera's own, without any lens or binning; --pitch sets another");
        }
        return ofCamera;
    }

    /// The first that is stated, in mm.
    std::optional<double> lengthAmong(std::vector<std::string> paths) {
        for (const std::string& path : existing(std::move(paths))) {
            try {
                const double value = valuesAt(path).front();
                if (const std::optional<double> mm =
                        value > 0 ? knownSpacing(value * unitMmAt(path, value)) : std::nullopt) {
                    return mm;
                }
            } catch (const Error& error) {
                warnOnce(formatted("the pixel size in {} is not used: {}", path, error.what()));
            }
        }
        return std::nullopt;
    }

    double unitMmAt(const std::string& path, double value) {
        const QString unit = unitAt(path);
        if (const std::optional<double> mm = unit.isEmpty() ? std::nullopt : millimetresPer(unit)) {
            return *mm;
        }
        if (!unit.isEmpty() || m_layout.exchangeGroup.empty()) {
            throw Error(unit.isEmpty() ? "it states no unit" : quoted(unit) + " is no unit of length");
        }
        // Data Exchange's default is the metre, but beamlines write micrometres.
        constexpr double largestPixelM = 2e-3;
        if (value <= largestPixelM) {
            return 1e3;
        }
        warnOnce("its pixel size states no unit and is too large for metres, so it was taken as micrometres");
        return 1e-3;
    }

    void warnOnce(std::string warning) {
        if (std::ranges::count(m_contents.warnings, warning) == 0) {
            m_contents.warnings.push_back(std::move(warning));
        }
    }

    hdf5::Hdf5File& m_file;
    const Hdf5Layout& m_layout;
    ScanContents& m_contents;
    std::vector<double> m_keys;
};

/// The reader is opened first, since the stack would add the file's name to its errors a second time.
ImageSubset openPictures(hdf5::Hdf5File& file, SourceSettings source, const hdf5::Dataset& dataset, bool isExchange) {
    source.dataset = dataset.path;
    const std::optional<StoredAxes> axes =
        isExchange && dataset.shape.size() == 3 ? exchangeAxes(file.node(dataset.path)) : std::nullopt;
    std::unique_ptr<ImageReader> reader = openReader(source, ignoreProgress);
    return ImageSubset::allOf(std::make_shared<ImageStack>(source, [&] { return std::move(reader); }),
                              axes.value_or(projectionOrder));
}

std::vector<ImageSubset> openExchangeReferences(const std::string& path, const std::string& group, Reference kind,
                                                std::vector<std::string>& warnings) {
    const std::string name = group + (kind == Reference::Flat ? "/data_white" : "/data_dark");
    try {
        hdf5::Hdf5File file(pathFromUtf8(path));
        if (const std::optional<hdf5::Dataset> dataset = file.find(name)) {
            return {openPictures(file, {.path = path}, *dataset, true)};
        }
    } catch (const Error& error) {
        warnings.push_back(formatted("the {}s in {} are not used: {}", nounOf(kind), name, error.what()));
    }
    return {};
}

ScanContents contentsAt(hdf5::Hdf5File& file, const Hdf5Layout& layout, const SourceSettings& source) {
    const ImageSubset frames = openPictures(file, source, layout.data, !layout.exchangeGroup.empty());
    ScanContents contents{.projections = frames, .statesLayout = true};
    if (!layout.otherScans.isEmpty()) {
        contents.warnings.push_back(formatted("its largest scan, {}, was opened; --dataset picks another: {}",
                                              layout.data.path, quotedList(layout.otherScans)));
    }
    Hdf5Description description(file, layout, contents);
    contents.openReferences = [frames, keys = description.sortFrames(), group = layout.exchangeGroup](
                                  Reference kind, std::vector<std::string>& warnings) -> std::vector<ImageSubset> {
        if (ImageSubset keyed = withKey(frames, keys, kind == Reference::Flat ? flatKey : darkKey);
            keyed.size().z > 0) {
            return {std::move(keyed)};
        }
        return group.empty() ? std::vector<ImageSubset>()
                             : openExchangeReferences(frames.stack->path(), group, kind, warnings);
    };
    if (contents.projections.size().z > 0) {
        description.readAngles();
    }
    description.readPitch();
    return contents;
}

} // namespace

bool isHdf5Scan(const SourceSettings& source) {
    if (!isHdf5File(source)) {
        return false;
    }
    hdf5::Hdf5File file(pathFromUtf8(source.path));
    return findHdf5Layout(file, source.dataset).has_value();
}

std::optional<ScanContents> openHdf5Scan(const SourceSettings& source) {
    try {
        if (!isHdf5File(source)) {
            return std::nullopt;
        }
        hdf5::Hdf5File file(pathFromUtf8(source.path));
        const std::optional<Hdf5Layout> layout = findHdf5Layout(file, source.dataset);
        return layout ? std::optional(contentsAt(file, *layout, source)) : std::nullopt;
    } catch (...) {
        rethrowWithContext(source.path);
    }
}

} // namespace raysum::scans
