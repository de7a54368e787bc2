#include "ui/lessons/Lessons.h"

#include "operations/settings/SessionFile.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace raysum {
namespace {

std::vector<LessonControl> controlsOf(const QJsonArray& list) {
    std::vector<LessonControl> controls;
    for (const QJsonValue each : list) {
        LessonControl& control = controls.emplace_back(each["label"].toString());
        for (const QJsonValue choice : each["choices"].toArray()) {
            control.choices.push_back({choice["text"].toString(), optionTexts(choice["options"].toObject())});
        }
    }
    return controls;
}

} // namespace

bool LessonControl::sets(const OptionText& option) const {
    return std::ranges::any_of(choices, [&](const Choice& choice) { return isGiven(choice.options, option.name); });
}

std::optional<std::size_t> LessonControl::chosenIn(const std::vector<OptionText>& options) const {
    std::vector<OptionText> own;
    std::ranges::copy_if(options, std::back_inserter(own), std::bind_front(&LessonControl::sets, this));
    const auto chosen = std::ranges::find_if(
        choices, [&](const Choice& choice) { return std::ranges::is_permutation(choice.options, own); });
    return chosen != choices.end() ? std::optional<std::size_t>(chosen - choices.begin()) : std::nullopt;
}

ViewerState LessonControl::withChoice(const ViewerState& state, std::size_t choice) const {
    std::vector<OptionText> options = formatOptions(Command::Viewer, ViewerSettings{state});
    std::erase_if(options, std::bind_front(&LessonControl::sets, this));
    std::ranges::copy(choices.at(choice).options, std::back_inserter(options));
    ViewerSettings settings{{.source = {.path = state.source.path}, .lesson = state.lesson}};
    optionsOf(Command::Viewer, settings).apply(options);
    return settings.state;
}

std::vector<Lesson> readLessons() {
    std::vector<Lesson> lessons;
    for (const QFileInfo& entry : QDir(":/lessons").entryInfoList({"*.json"}, QDir::Files, QDir::Name)) {
        QFile file(entry.filePath());
        const QJsonObject lesson =
            QJsonDocument::fromJson(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray()).object();
        lessons.push_back({lesson["title"].toString(), lesson["text"].toString(), lesson["page"].toString(),
                           lesson["play"].toBool(), loadSession(entry.filePath().toStdString()),
                           controlsOf(lesson["controls"].toArray())});
        lessons.back().state.sessionFile.clear(); // It is no recent file.
        lessons.back().state.lesson = static_cast<int>(lessons.size()) - 1;
    }
    return lessons;
}

} // namespace raysum
