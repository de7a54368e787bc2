#pragma once

#include <QStringList>

#include <string>

namespace raysum {

/// Text from a file, fit for a message: in quotes, short, and without control characters.
std::string quoted(const QString& text);

/// The first few in quotes, and how many more there are.
std::string quotedList(const QStringList& texts);

/// Such as "1 frame" or "3 frames".
std::string counted(std::int64_t count, std::string_view noun);

/// Such as "12 bytes" or "1.5 GiB".
std::string byteSize(double bytes);

} // namespace raysum
