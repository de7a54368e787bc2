#include "operations/settings/SessionFile.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/phantoms/Phantoms.h"
#include "io/support/AtomicFile.h"
#include "operations/settings/OptionTable.h"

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
    return file.suffix().compare("json", Qt::CaseInsensitive) == 0 && !file.isDir();
}

void saveSession(const std::string& path, Options options) {
    options.backend = Options().backend;
    options.deviceMemoryMib.reset();
    options.theme = Options().theme;
    options.presenting = false;
    options.demo = false;
    if (!options.maskPath.empty() && !isPhantom(options.maskPath)) {
        options.maskPath = QFileInfo(QString::fromStdString(options.maskPath)).absoluteFilePath().toStdString();
    }
    QJsonObject texts;
    for (const auto& [name, value] : formatOptions(Command::Viewer, options)) {
        texts[QString::fromStdString(name)] = value.empty() ? QJsonValue(true) : QString::fromStdString(value);
    }
    const QString source = QString::fromStdString(options.source.path);
    QJsonObject view{{"format", formatName}, {"version", formatVersion}, {"source", source}, {"options", texts}};
    if (!isPhantom(options.source.path)) {
        const QString absolute = QFileInfo(source).absoluteFilePath();
        view["source"] = absolute;
        view["relative_source"] = QFileInfo(QString::fromStdString(path)).absoluteDir().relativeFilePath(absolute);
    }
    writeAtomically(path, [&](QIODevice& file) { file.write(QJsonDocument(view).toJson()); });
}

Options loadSession(const std::string& path) {
    try {
        const QFileInfo file(QString::fromStdString(path));
        const QJsonObject view = readObject(file.filePath());
        Options options = parseOptions(Command::Viewer, optionTexts(view["options"].toObject()));
        options.source.path = findSource(view, file.absoluteDir()).toStdString();
        options.sessionFile = path;
        return options;
    } catch (const Error& error) {
        throw Error(formatted("cannot open {}: {}", path, error.what()));
    }
}

} // namespace raysum
