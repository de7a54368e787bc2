#include "app/Console.h"

#include <QJsonDocument>

#include <fcntl.h>
#include <unistd.h>

#include <iostream>

namespace raysum {

std::string printable(std::string_view text) {
    QString safe = QString::fromUtf8(text);
    for (QChar& character : safe) {
        if (character.category() == QChar::Other_Control) {
            character = '?';
        }
    }
    return safe.toStdString();
}

void occupyClosedStreams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) < 0) {
            (void)open("/dev/null", O_RDONLY); // It gets the lowest free number.
        }
    }
}

std::string naming(const std::string& source, const std::string& message) {
    const bool namesIt = source.empty() || message.starts_with(source + ':') || message.starts_with(source + ' ');
    return namesIt ? message : source + ": " + message;
}

void printLine(std::string_view text) {
    std::cout << printable(text) << '\n' << std::flush;
}

void printJson(const QJsonObject& object) {
    std::cout << QJsonDocument(object).toJson(QJsonDocument::Compact).toStdString() << '\n';
}

void printWarning(std::string_view message) {
    std::cerr << "warning: " << printable(message) << '\n';
}

void printError(std::string_view message) {
    std::cerr << "raysum: " << printable(message) << '\n';
}

} // namespace raysum
