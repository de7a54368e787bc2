#pragma once

#include <QStringList>

#include <string>
#include <vector>

namespace raysum {

/// Text from a file, fit for a message: in quotes, short, and without control characters.
std::string quoted(const QString& text);

/// The first few in quotes, and how many more there are.
std::string quotedList(const QStringList& texts);

/// Such as "1 frame" or "3 frames".
std::string counted(std::int64_t count, std::string_view noun);

/// Such as "12 bytes" or "1.5 GiB".
std::string byteSize(double bytes);

/// Ends a reader's warning about frames. A caller that uses them all drops the warnings that have it.
inline constexpr std::string_view frameAdvice = "--frame picks one";
void dropFrameAdvice(std::vector<std::string>& warnings);

/// For a file of several frames that --frame does not apply to.
std::string firstFrameWarning(int frameCount);

} // namespace raysum
