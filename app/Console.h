#pragma once

#include <QJsonObject>

#include <string_view>

namespace raysum {

/// Control characters, which a file's name or header may hold, become '?' so that they cannot drive the terminal.
std::string printable(std::string_view text);

/// A file that is opened would take the number of a closed standard stream, and so get what is printed. After this,
/// writing to such a stream fails.
void occupyClosedStreams();

/// The message with the source's name before it, unless it starts with that.
std::string naming(const std::string& source, const std::string& message);

void printLine(std::string_view text);
void printJson(const QJsonObject& object);
void printWarning(std::string_view message);
void printError(std::string_view message);

} // namespace raysum
