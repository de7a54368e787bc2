#include "io/support/MessageText.h"

#include "core/Format.h"

#include <QLocale>

#include <algorithm>

namespace raysum {

std::string quoted(const QString& text) {
    constexpr qsizetype longest = 80;
    QString shown = text.size() > longest ? text.left(longest) + "..." : text;
    std::ranges::replace_if(shown, [](QChar letter) { return !letter.isPrint() && !letter.isSurrogate(); }, QChar('?'));
    return '"' + shown.toStdString() + '"';
}

std::string quotedList(const QStringList& texts) {
    constexpr qsizetype most = 8;
    std::string list;
    for (const QString& text : texts.mid(0, most)) {
        list += (list.empty() ? "" : ", ") + quoted(text);
    }
    return texts.size() > most ? formatted("{} and {} more", list, texts.size() - most) : list;
}

std::string counted(std::int64_t count, std::string_view noun) {
    return formatted("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string byteSize(double bytes) {
    constexpr double largest = 9e18;
    return QLocale::c().formattedDataSize(static_cast<qint64>(std::clamp(bytes, 0.0, largest)), 1).toStdString();
}

void dropFrameAdvice(std::vector<std::string>& warnings) {
    std::erase_if(warnings, [](const std::string& warning) { return warning.find(frameAdvice) != std::string::npos; });
}

std::string firstFrameWarning(int frameCount) {
    return formatted("the first of its {} frames is used; for another, write it to a file with raysum convert --frame",
                     frameCount);
}

} // namespace raysum
