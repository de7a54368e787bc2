#include "tests/fuzz/Bundle.h"

#include <algorithm>

namespace raysum::fuzz {
namespace {

constexpr QByteArrayView marker = "\n==> ";

QString safeName(QByteArray name) {
    std::ranges::replace_if(name, [](char letter) { return letter < ' ' || letter == ':'; }, '_');
    QStringList parts = QString::fromLatin1(name).left(100).split('/');
    for (QString& part : parts) {
        if (part.isEmpty() || part == "." || part == "..") {
            part.prepend('_');
        }
    }
    return parts.join('/');
}

/// Whether one of the two would have to be both a file and a folder.
bool collide(const QString& first, const QString& second) {
    return first.startsWith(second + '/') || second.startsWith(first + '/');
}

} // namespace

QByteArray pack(const test::Files& files) {
    QByteArray input;
    for (const auto& [name, bytes] : files) {
        input.append(marker).append(name.toUtf8()).append('\n').append(bytes);
    }
    return input;
}

test::Files unpack(const QByteArray& input) {
    test::Files files;
    for (qsizetype at = input.indexOf(marker); at >= 0;) {
        const qsizetype start = at + marker.size();
        const qsizetype nameEnd = input.indexOf('\n', start);
        if (nameEnd < 0) {
            break;
        }
        at = input.indexOf(marker, nameEnd + 1);
        const QString name = safeName(input.sliced(start, nameEnd - start));
        if (std::ranges::none_of(files, [&](const test::NamedFile& file) { return collide(file.name, name); })) {
            files.append({name, input.mid(nameEnd + 1, at < 0 ? -1 : at - nameEnd - 1)});
        }
    }
    return files;
}

} // namespace raysum::fuzz
