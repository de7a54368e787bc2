#include "operations/settings/SessionFile.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/phantoms/Phantoms.h"
#include "io/support/AtomicFile.h"
#include "operations/settings/OptionList.h"

#include <QDir>
#include <QFileInfo>
#include <QJsonDocument>
#include <QJsonObject>

namespace raysum {
namespace {

constexpr const char* formatName = "raysum-view";
constexpr int formatVersion = 1;
constexpr qint64 largestFile = 64 << 20;

QJsonObject readObject(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        throw Error(file.errorString().toStdString());
    }
    QJsonParseError error;
    const QJsonDocument document = QJsonDocument::fromJson(file.read(largestFile), &error);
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

QString findSource(const QJsonObject& view, const QDir& folder) {
    QString source = view["source"].toString();
    if (isPhantom(source.toStdString())) {
        return source;
    }
    for (const QString& candidate : {source, view["relative_source"].toString()}) {
        if (!candidate.isEmpty() && folder.exists(candidate)) {
            return QDir::cleanPath(folder.absoluteFilePath(candidate));
        }
    }
    return folder.absoluteFilePath(source);
}

} // namespace

bool isSessionFile(const std::string& path) {
    const QFileInfo file(QString::fromStdString(path));
    return file.suffix().compare("json", Qt::CaseInsensitive) == 0 && !file.isDir() && file.fileName() != "zarr.json";
}

void saveSession(const std::string& path, ViewerState state) {
    if (std::string& mask = state.selection.maskPath; !mask.empty() && !isPhantom(mask)) {
        mask = QFileInfo(QString::fromStdString(mask)).absoluteFilePath().toStdString();
    }
    QJsonObject texts;
    for (const auto& [name, value] : formatOptions(Command::Viewer, ViewerSettings{state})) {
        texts[QString::fromStdString(name)] = value.empty() ? QJsonValue(true) : QString::fromStdString(value);
    }
    const QString source = QString::fromStdString(state.source.path);
    QJsonObject view{{"format", formatName}, {"version", formatVersion}, {"source", source}, {"options", texts}};
    if (!isPhantom(state.source.path)) {
        const QString absolute = QFileInfo(source).absoluteFilePath();
        view["source"] = absolute;
        view["relative_source"] = QFileInfo(QString::fromStdString(path)).absoluteDir().relativeFilePath(absolute);
    }
    writeAtomically(path, [&](QIODevice& file) { file.write(QJsonDocument(view).toJson()); });
}

ViewerState loadSession(const std::string& path) {
    try {
        const QFileInfo file(QString::fromStdString(path));
        const QJsonObject view = readObject(file.filePath());
        const std::vector<OptionText> texts = optionTexts(view["options"].toObject());
        if (isGiven(texts, "depth") && (isGiven(texts, "axis") || isGiven(texts, "from"))) {
            throw Error("it has both a depth, which is for an angle, and an axis");
        }
        ViewerSettings settings;
        optionsOf(Command::Viewer, settings).apply(texts);
        settings.state.source.path = findSource(view, file.absoluteDir()).toStdString();
        settings.state.sessionFile = path;
        return settings.state;
    } catch (const Error& error) {
        throw Error(formatted("cannot open {}: {}", path, error.what()));
    }
}

void dropOverridden(ViewerState& state, const std::vector<OptionText>& given) {
    const auto givesAny = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::any_of(names, [&](std::string_view name) { return isGiven(given, name); });
    };
    ScanSettings& scan = state.scan;
    if (givesAny({"angle", "depth"}) && scan.mode == ProjectionMode::Median) {
        scan.mode = ProjectionMode::Mean;
    }
    const bool changesQuantity =
        givesAny({"mode", "background", "slab", "depth", "sum-slices", "units", "mu-water", "xray-scale"});
    for (DisplaySettings* display : {&state.views.projection, &state.views.sinogram}) {
        if (changesQuantity && !display->locked) {
            display->window.reset();
        }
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
