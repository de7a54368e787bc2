#include "operations/settings/SessionFile.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/phantoms/Phantoms.h"
#include "io/support/AtomicFile.h"
#include "io/support/FileNames.h"
#include "io/support/TextHeader.h"
#include "operations/settings/LayerOptions.h"

#include <QDir>
#include <QFileInfo>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QStringConverter>

namespace raysum {
namespace {

constexpr const char* formatName = "raysum-view";
constexpr int formatVersion = 1;
constexpr qint64 largestFile = 64 << 20;

QJsonObject readObject(const std::string& path) {
    requireUtf8Name(std::filesystem::absolute(path));
    QFile file(QString::fromStdString(path));
    if (!file.open(QIODevice::ReadOnly)) {
        throw Error(file.errorString().toStdString());
    }
    QByteArray text = file.read(largestFile);
    if (QStringConverter::encodingForData(text, '{')) {
        text = decodeText(text.toStdString(), '{').toUtf8();
    }
    if (!text.isValidUtf8()) {
        throw Error("it is not in UTF-8, so the names in it cannot be read as they are meant");
    }
    QJsonParseError error;
    const QJsonDocument document = QJsonDocument::fromJson(text, &error);
    if (error.error != QJsonParseError::NoError) {
        throw Error(formatted("it is not valid JSON: {} at byte {}", error.errorString().toStdString(), error.offset));
    }
    const QJsonObject view = document.object();
    if (view["format"] != formatName) {
        throw Error("it is JSON, but not a view that Raysum saved");
    }
    if (view["version"].toInt() > formatVersion) {
        throw Error(formatted("a newer Raysum saved it, in format {}", view["version"].toInt()));
    }
    if (view["version"].toInt() < 1 || view["source"].toString().isEmpty() || !view["options"].isObject()) {
        throw Error("its version, its source or its options are missing");
    }
    return view;
}

/// The options that name a file to read.
QStringList inputOptionsOfViews() {
    ViewerSettings settings;
    QStringList names;
    for (const std::string& name : optionsOf(Command::Viewer, settings).inputOptions()) {
        names << QString::fromStdString(name);
    }
    return names;
}

/// Whether both can name one file. They cannot once someone has edited one of them.
bool endAlike(const QString& absolute, QString relative) {
    static const QRegularExpression upwards(R"(^(\.\.?(/|$))+)");
    return !relative.isEmpty() &&
           (relative.remove(upwards).isEmpty() || QDir::cleanPath(absolute).endsWith('/' + QDir::cleanPath(relative)));
}

/// Where a file lay as seen from the view. Views that lack "relative_paths" tell that of their source alone, and the
/// other files are taken to have moved with it.
QString relativePlaceOf(const QString& path, const QString& option, const QJsonObject& view) {
    const QString source = view["source"].toString();
    const QString relativeSource = view["relative_source"].toString();
    const QString stated = option.isEmpty() ? relativeSource : view["relative_paths"][option].toString();
    if (!stated.isEmpty() || !QDir::isAbsolutePath(source) || !endAlike(source, relativeSource)) {
        return endAlike(path, stated) ? stated : QString();
    }
    return relativeSource + '/' + QDir(source).relativeFilePath(path);
}

struct Places {
    QStringList likeliestFirst;
    QString stated;

    [[nodiscard]] QString found() const {
        const auto exists = [](const QString& place) { return QFileInfo::exists(place); };
        const auto place = std::ranges::find_if(likeliestFirst, exists);
        return place != likeliestFirst.end() ? *place : stated;
    }
};

/// Of the file that an option names, or with no option of the source.
Places placesOf(const QString& option, const QJsonObject& view, const std::string& viewPath) {
    const QString path = (option.isEmpty() ? view["source"] : view["options"][option]).toVariant().toString();
    if (!path.isValidUtf16()) {
        throw Error(formatted("the name of its {} is not UTF-8", option.isEmpty() ? "source" : option.toStdString()));
    }
    if (path.isEmpty() || isPhantom(path.toStdString())) {
        return {{}, path};
    }
    const QDir folder = QFileInfo(QString::fromStdString(viewPath)).absoluteDir();
    const auto beside = [&](const QString& name) { return QDir::cleanPath(folder.absoluteFilePath(name)); };
    if (QDir::isRelativePath(path)) {
        // An option may also count from the current folder, as on the command line.
        return {{beside(path), option.isEmpty() ? beside(view["relative_source"].toString(path)) : path}, beside(path)};
    }
    const QString relative = relativePlaceOf(path, option, view);
    return {relative.isEmpty() ? QStringList{path, beside(QFileInfo(path).fileName())}
                               : QStringList{beside(relative), path},
            path};
}

void dropOverriddenOfScan(ViewerState& state, const std::vector<OptionText>& given) {
    if (isGiven(given, "as-volume")) {
        state.measured = {};
        state.stage.reset();
    }
    if (isGiven(given, "centre") || isGiven(given, "about") || isGiven(given, "crop")) {
        state.measured.axisColumn.reset();
    }
    if (isGiven(given, "signal")) {
        state.measured.flatsPath.clear();
        state.measured.darksPath.clear();
        state.measured.airColumns.reset();
    } else if (isGiven(given, "flats") || isGiven(given, "air")) {
        state.measured.signal.reset();
    }
}

} // namespace

std::vector<OptionText> optionTexts(const QJsonObject& options) {
    std::vector<OptionText> texts;
    for (const QString& name : options.keys()) {
        // Someone who edits the file may well write a number without quotes, or turn a flag off.
        const QJsonValue value = options[name];
        if (value.isNull() || value.isArray() || value.isObject()) {
            throw Error(formatted("its option {} has neither a text nor a number", name.toStdString()));
        }
        if (!value.isBool() || value.toBool()) {
            texts.push_back({name.toStdString(), value.isBool() ? "" : value.toVariant().toString().toStdString()});
        }
    }
    return texts;
}

bool isSessionFile(const std::string& path) {
    const QFileInfo file(QString::fromStdString(path));
    return file.suffix().compare("json", Qt::CaseInsensitive) == 0 && !file.isDir() && file.fileName() != "zarr.json";
}

void saveSession(const std::string& path, const ViewerState& state) {
    const auto absolutePath = [](const std::string& input) {
        requireUtf8Name(std::filesystem::absolute(input));
        return QFileInfo(QString::fromStdString(input)).absoluteFilePath();
    };
    const QDir folder = QFileInfo(QString::fromStdString(path)).absoluteDir();
    const QStringList inputOptions = inputOptionsOfViews();
    QJsonObject texts;
    QJsonObject relativePaths;
    for (const auto& [name, value] : formatOptions(Command::Viewer, ViewerSettings{state})) {
        const QString key = QString::fromStdString(name);
        if (inputOptions.contains(key) && !isPhantom(value)) {
            texts[key] = absolutePath(value);
            relativePaths[key] = folder.relativeFilePath(absolutePath(value));
        } else {
            texts[key] = value.empty() ? QJsonValue(true) : QString::fromStdString(value);
        }
    }
    const QString source = QString::fromStdString(state.source.path);
    QJsonObject view{{"format", formatName}, {"version", formatVersion}, {"source", source}, {"options", texts}};
    if (!isPhantom(state.source.path)) {
        view["source"] = absolutePath(state.source.path);
        view["relative_source"] = folder.relativeFilePath(absolutePath(state.source.path));
    }
    if (!relativePaths.isEmpty()) {
        view["relative_paths"] = relativePaths;
    }
    writeAtomically(path, [&](QIODevice& file) { file.write(QJsonDocument(view).toJson()); });
}

ViewerState loadSession(const std::string& path) {
    try {
        const QJsonObject view = readObject(path);
        std::vector<OptionText> texts = optionTexts(view["options"].toObject());
        if (isGiven(texts, "depth") && (isGiven(texts, "axis") || isGiven(texts, "from"))) {
            throw Error("it has both a depth, which is for an angle, and an axis");
        }
        const QStringList inputOptions = inputOptionsOfViews();
        for (auto& [name, value] : texts) {
            if (const QString option = QString::fromStdString(name); inputOptions.contains(option)) {
                value = placesOf(option, view, path).found().toStdString();
            }
        }
        ViewerSettings settings;
        optionsOf(Command::Viewer, settings).apply(texts);
        settings.state.source.path = placesOf({}, view, path).found().toStdString();
        settings.state.sessionFile = path;
        return settings.state;
    } catch (const Error& error) {
        throw Error(formatted("cannot open {}: {}", path, error.what()));
    }
}

std::vector<InputFile> filesOfSession(const std::string& path) {
    if (path.empty()) {
        return {};
    }
    const InputFile itself{path, "the saved view"};
    try {
        const QJsonObject view = readObject(path);
        std::vector files{itself};
        for (const QString& option : inputOptionsOfViews() + QStringList{QString()}) {
            for (const QString& place : placesOf(option, view, path).likeliestFirst) {
                files.push_back({place.toStdString(), "a file that the saved view names"});
            }
        }
        return files;
    } catch (const Error&) {
        return {itself}; // It has gone or changed since it was opened.
    }
}

void dropOverridden(ViewerState& state, const std::vector<OptionText>& given) {
    const auto givesAny = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::any_of(names, [&](std::string_view name) { return isGiven(given, name); });
    };
    dropOverriddenOfScan(state, given);
    ScanSettings& scan = state.scan;
    if (givesAny({"angle", "depth", "elevation", "roll", "c-arm"}) && scan.mode == ProjectionMode::Median) {
        scan.mode = ProjectionMode::Mean;
    }
    const bool changesQuantity = givesAny({"mode", "background", "slab", "depth", "sum-slices", "units", "mu-water",
                                           "bone-gain", "xray-scale", "stage", "as-volume"});
    for (DisplaySettings* display : {&state.views.projection, &state.views.sinogram}) {
        if (changesQuantity && !display->locked) {
            display->window.reset();
            display->colors.logOfValues = false;
        }
    }
    for (LayerStyle& channel : state.layers.channels) {
        if (givesAny({"mode"})) {
            channel.mode.reset();
        }
        if (changesQuantity && !state.views.projection.locked) {
            channel.projectionWindow.reset();
        }
        if (changesQuantity && !state.views.sinogram.locked) {
            channel.sinogramWindow.reset();
        }
    }
    for (std::size_t index = 0; index < state.layers.overlays.size(); ++index) {
        if (LayerStyle& style = state.layers.overlays[index].style; givesAny({overlayOptionName(index) + "-mode"})) {
            style.projectionWindow = style.sinogramWindow = std::nullopt;
        }
    }
    if (givesAny({"frame"})) {
        state.source.channel = state.source.time = std::nullopt;
        state.layers.allChannels = false;
    }
    // A slab that lies flat in the slice moves with it.
    const auto* along = std::get_if<AlongAxis>(&scan.direction);
    const bool liesFlat = along != nullptr && scan.rotationAxis && along->runsAlong(*scan.rotationAxis);
    if (liesFlat && givesAny({"slice"})) {
        clearSlab(scan.direction);
    }
    if (givesAny({"about", "point"}) || (liesFlat && givesAny({"slab"}) && !givesAny({"axis", "from"}))) {
        scan.slice.reset();
    }
}

} // namespace raysum
