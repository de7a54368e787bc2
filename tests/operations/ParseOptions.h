#pragma once

#include "operations/settings/CommandSettings.h"
#include "operations/settings/ViewerSettings.h"

#include <QStringList>

namespace raysum::test {

/// From text such as "axis=z slab=1:3".
inline std::vector<OptionText> optionTexts(const QString& words) {
    std::vector<OptionText> given;
    for (const QString& word : words.simplified().split(' ', Qt::SkipEmptyParts)) {
        given.push_back({word.section('=', 0, 0).toStdString(), word.section('=', 1).toStdString()});
    }
    return given;
}

template <typename Settings>
Settings parse(Command command, const std::vector<OptionText>& given) {
    Settings settings;
    optionsOf(command, settings).apply(given);
    return settings;
}

template <typename Settings>
Settings parse(Command command, const QString& words) {
    return parse<Settings>(command, optionTexts(words));
}

inline ViewerState parseState(const QString& words) {
    return parse<ViewerSettings>(Command::Viewer, words).state;
}

} // namespace raysum::test
