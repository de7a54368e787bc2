#include "ui/lessons/Lessons.h"

#include "operations/settings/SessionFile.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>

namespace raysum {

std::vector<Lesson> readLessons() {
    std::vector<Lesson> lessons;
    for (const QFileInfo& entry : QDir(":/lessons").entryInfoList({"*.json"}, QDir::Files, QDir::Name)) {
        QFile file(entry.filePath());
        const QJsonObject lesson =
            QJsonDocument::fromJson(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray()).object();
        lessons.push_back({lesson["title"].toString(), lesson["text"].toString(), lesson["page"].toString(),
                           lesson["play"].toBool(), loadSession(entry.filePath().toStdString())});
        lessons.back().state.sessionFile.clear(); // It is no recent file.
        lessons.back().state.lesson = static_cast<int>(lessons.size()) - 1;
    }
    return lessons;
}

} // namespace raysum
