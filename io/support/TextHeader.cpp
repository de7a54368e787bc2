#include "io/support/TextHeader.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/NumberText.h"
#include "io/support/MessageText.h"

#include <QRegularExpression>
#include <QStringDecoder>

#include <algorithm>
#include <cmath>
#include <map>

namespace raysum {
namespace {

QString keyOf(const QString& name) {
    return name.simplified().remove(' ').toLower();
}

QStringList numberWords(const QString& text) {
    static const QRegularExpression separator(R"(,?\s+|;)");
    QStringList words;
    for (QString word : text.split(separator, Qt::SkipEmptyParts)) {
        const bool decimalComma = word.count(',') == 1 && !word.contains('.');
        words << (decimalComma ? QStringList{word.replace(',', '.')} : word.split(',', Qt::SkipEmptyParts));
    }
    return words;
}

} // namespace

QString decodeText(std::string_view bytes, char16_t firstLetter) {
    const auto unmarked = QByteArrayView(bytes).isValidUtf8() ? QStringConverter::Utf8 : QStringConverter::Latin1;
    return QStringDecoder(QStringConverter::encodingForData(bytes, firstLetter).value_or(unmarked),
                          QStringConverter::Flag::Stateless)
        .decode(bytes);
}

bool matches(const QString& text, const char* pattern) {
    // Compiling takes far longer than matching, and a header may have a million lines.
    thread_local std::map<const char*, QRegularExpression> compiled;
    if (!compiled.contains(pattern)) {
        compiled.try_emplace(pattern, QRegularExpression::anchoredPattern(pattern),
                             QRegularExpression::CaseInsensitiveOption);
    }
    return compiled.at(pattern).match(text.simplified()).hasMatch();
}

HeaderLines::HeaderLines(const FilePrefix& start) : m_text(QByteArray::fromStdString(start.bytes)) {
    const auto marked = QStringConverter::encodingForData(m_text);
    if (marked == QStringConverter::Utf8) {
        m_offset = 3;
    } else if (marked) {
        m_text = decodeText(start.bytes).toUtf8();
    }
    // The first line decides, since binary data that follow a header may start with either byte.
    const std::string_view text(m_text.constData(), m_text.size());
    const std::size_t afterReturns = text.find_first_not_of('\r', text.find_first_of("\r\n"));
    if (afterReturns != std::string::npos && text[afterReturns] != '\n') {
        m_lineEnd = '\r';
    }
}

std::optional<QString> HeaderLines::next() {
    const std::string_view text(m_text.constData(), m_text.size());
    if (m_offset >= text.size()) {
        return std::nullopt;
    }
    const std::size_t end = std::min(text.find(m_lineEnd, m_offset), text.size());
    const std::string_view bytes = text.substr(m_offset, end - m_offset);
    m_offset = std::min(end + 1, text.size());
    return decodeText(bytes).trimmed();
}

QStringList HeaderLines::rest() {
    QStringList lines;
    while (const auto line = next()) {
        if (!line->isEmpty()) {
            lines << *line;
        }
    }
    return lines;
}

FilePrefix readHeaderText(const Path& path) {
    // Binary data show that the header has ended. Reading on would cost more than a small volume does.
    FilePrefix start = readFilePrefix(path, std::size_t{1} << 17U);
    const auto controls = std::ranges::count_if(
        start.bytes, [](unsigned char byte) { return byte < '\t' || (byte > '\r' && byte < ' '); });
    bool ended = controls > 100 && !QStringConverter::encodingForData(start.bytes);
    // Only the angles of a sinogram make a header longer than the first of these sizes.
    for (std::size_t size = std::size_t{4} << 20U; !ended; size *= 2) {
        start = readFilePrefix(path, size);
        ended = start.bytes.size() < size || start.bytes.find("raysum_angles", size - 1024) == std::string::npos;
    }
    return start;
}

void HeaderFields::add(const QString& name, const QString& value) {
    if (has(name) && text(name) != value.trimmed()) {
        throw Error(formatted("its header gives two values for {}", quoted(name.trimmed())));
    }
    m_values.insert(keyOf(name), value.trimmed());
}

bool HeaderFields::has(const QString& name) const {
    return m_values.contains(keyOf(name));
}

QString HeaderFields::text(const QString& name) const {
    if (!has(name)) {
        throw Error(formatted("its header is incomplete: it has no {}", quoted(name)));
    }
    return m_values.value(keyOf(name));
}

QString HeaderFields::textOr(const QString& name, const QString& fallback) const {
    return m_values.value(keyOf(name), fallback);
}

std::vector<double> HeaderFields::numbers(const QString& name, std::int64_t count) const {
    std::vector<double> values = numbersIfValid(name, count);
    if (std::ssize(values) != count || (count == 0 && !text(name).isEmpty())) {
        refuse(name, counted(count, "number"));
    }
    return values;
}

std::vector<double> HeaderFields::numbersIfValid(const QString& name, std::int64_t count) const {
    std::vector<double> values;
    for (const QString& word : numberWords(textOr(name, {}))) {
        const std::optional<double> value = parseNumber(word.toStdString());
        if (!value) {
            return {};
        }
        values.push_back(*value);
    }
    return std::ssize(values) == count ? values : std::vector<double>();
}

std::vector<std::int64_t> HeaderFields::integers(const QString& name, std::int64_t count) const {
    constexpr double largest = 1e15;
    std::vector<std::int64_t> values;
    for (const double value : numbers(name, count)) {
        if (value != std::trunc(value) || std::abs(value) > largest) {
            refuse(name, counted(count, "whole number"));
        }
        values.push_back(static_cast<std::int64_t>(value));
    }
    return values;
}

std::int64_t HeaderFields::integerOr(const QString& name, std::int64_t fallback) const {
    return has(name) ? integers(name, 1).front() : fallback;
}

void HeaderFields::refuse(const QString& name, std::string_view expected) const {
    throw Error(
        formatted("its header gives {} as {}, but that must be {}", quoted(name), quoted(text(name)), expected));
}

} // namespace raysum
