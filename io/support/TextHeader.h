#pragma once

#include "io/support/bytes/ByteStream.h"

#include <QMap>
#include <QStringList>

#include <vector>

namespace raysum {

/// By its byte-order mark; without one, as UTF-8 where that is valid, and otherwise as Latin-1.
/// A known `firstLetter` stands in for the mark of UTF-16.
QString decodeText(std::string_view bytes, char16_t firstLetter = 0);

/// Whether all of `text`, in any letter case and with any spacing, matches `pattern`, which must be a literal.
bool matches(const QString& text, const char* pattern);

/// The lines at the start of a file, with any line ending, in UTF-8, UTF-16 or Latin-1. A copy is cheap.
class HeaderLines {
public:
    explicit HeaderLines(const FilePrefix& start);

    /// The next line without the space around it; none at the end.
    std::optional<QString> next();

    /// All remaining lines that hold anything.
    QStringList rest();

    /// How many bytes the lines so far take up.
    [[nodiscard]] std::int64_t offset() const { return static_cast<std::int64_t>(m_offset); }

private:
    QByteArray m_text;
    std::size_t m_offset = 0;
    char m_lineEnd = '\n';
};

/// The start of a file, far enough for any text header.
FilePrefix readHeaderText(const Path& path);

/// The named values of a header. Names match in any letter case, with or without their spaces.
/// A value that is missing or malformed gives an Error that names it.
class HeaderFields {
public:
    /// Throws Error if the name already has another value.
    void add(const QString& name, const QString& value);

    [[nodiscard]] bool has(const QString& name) const;
    [[nodiscard]] QString text(const QString& name) const;
    [[nodiscard]] QString textOr(const QString& name, const QString& fallback) const;

    /// Exactly `count` numbers. A comma may be a decimal point or a separator.
    [[nodiscard]] std::vector<double> numbers(const QString& name, std::int64_t count) const;
    /// Empty instead of an Error, for a field without which the voxels can still be read.
    [[nodiscard]] std::vector<double> numbersIfValid(const QString& name, std::int64_t count) const;
    [[nodiscard]] std::vector<std::int64_t> integers(const QString& name, std::int64_t count) const;
    [[nodiscard]] std::int64_t integerOr(const QString& name, std::int64_t fallback) const;

    /// Throws Error: the value of `name` should have been `expected`.
    [[noreturn]] void refuse(const QString& name, std::string_view expected) const;

private:
    QMap<QString, QString> m_values;
};

} // namespace raysum
