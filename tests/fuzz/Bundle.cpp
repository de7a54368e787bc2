#include "tests/fuzz/Bundle.h"

#include <algorithm>

namespace raysum::fuzz {
namespace {

constexpr QByteArrayView marker = "\n==> ";

QString safeName(QByteArray name) {
    std::ranges::replace_if(name, [](char letter) { return letter < ' ' || letter == '/' || letter == ':'; }, '_');
    return QString::fromLatin1(name.isEmpty() || name.startsWith('.') ? '_' + name : name).left(100);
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
        files.append(
            {safeName(input.sliced(start, nameEnd - start)), input.mid(nameEnd + 1, at < 0 ? -1 : at - nameEnd - 1)});
    }
    return files;
}

} // namespace raysum::fuzz
