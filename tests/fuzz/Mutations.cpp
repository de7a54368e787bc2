#include "tests/fuzz/Mutations.h"

#include "tests/io/support/TempFiles.h"

#include <QRegularExpression>

#include <array>

namespace raysum::fuzz {
namespace {

template <typename T>
QByteArray oneOf(std::initializer_list<T> values, Random& random) {
    return test::bytesOf<T>({values.begin()[below(std::ssize(values), random)]}, below(4, random) == 0);
}

template <typename T>
QByteArray extremeValue(Random& random) {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::is_integral_v<T>) {
        return oneOf<T>({0, 1, 2, 3, -1, -2, 255, 4096, Limits::max() / 2 + 1, Limits::max(), Limits::min()}, random);
    } else {
        return oneOf<T>({1, -1, 1e-6F, 1e6F, 1e-20F, 1e20F, Limits::min(), Limits::denorm_min(), Limits::max(),
                         Limits::infinity(), Limits::quiet_NaN()},
                        random);
    }
}

} // namespace

qsizetype below(qsizetype count, Random& random) {
    return count > 0 ? std::uniform_int_distribution<qsizetype>(0, count - 1)(random) : 0;
}

void putExtremeNumber(QByteArray& text, Random& random) {
    static const QByteArrayList extremes =
        QByteArray("0 1 2 3 4 7 0.5 255 9999 65536 999999 2147483647 2147483648 4294967296 999999999999999 "
                   "9223372036854775807 1e-4 1e-12 1e12 1e-30 1e30 1e-160 1e160 1e-307 1e308 5e-324 nan inf")
            .split(' ');
    static const QRegularExpression number(R"(-?\d+(\.\d+)?(e-?\d+)?)");
    QList<QRegularExpressionMatch> found;
    for (const QRegularExpressionMatch& match : number.globalMatch(QString::fromLatin1(text))) {
        found << match;
    }
    if (found.isEmpty()) {
        return;
    }
    const QRegularExpressionMatch& old = found[below(found.size(), random)];
    const QByteArray extreme = (below(5, random) == 0 ? "-" : "") + extremes[below(extremes.size(), random)];
    if (text.left(old.capturedStart()).contains('\0')) {
        // Within binary data, lengths and offsets must stay true.
        const QByteArray padded = extreme.rightJustified(old.capturedLength());
        text.replace(old.capturedStart(), padded.size(), padded);
    } else {
        text.replace(old.capturedStart(), old.capturedLength(), extreme);
    }
}

void putExtremeWord(QByteArray& bytes, Random& random) {
    constexpr std::array kinds{extremeValue<qint16>, extremeValue<qint32>, extremeValue<qint64>, extremeValue<float>,
                               extremeValue<double>};
    const QByteArray word = kinds.at(below(std::ssize(kinds), random))(random);
    // Half of the time it takes the place of a field that is in use.
    qsizetype at = below(bytes.size(), random);
    for (const bool inUse = below(2, random) == 0; inUse && at < bytes.size() && bytes[at] == 0;) {
        ++at;
    }
    bytes.replace(at - at % (below(2, random) == 0 ? 2 : word.size()), word.size(), word);
}

void takeLineFrom(const QByteArray& other, QByteArray& text, Random& random) {
    const QByteArrayList offered = other.split('\n');
    QByteArrayList lines = text.split('\n');
    const qsizetype at = below(lines.size(), random);
    lines.remove(at, below(2, random));
    lines.insert(at, offered[below(offered.size(), random)]);
    text = lines.join('\n');
}

void repeatPiece(QByteArray& bytes, qsizetype room, Random& random) {
    const qsizetype at = below(bytes.size(), random);
    const QByteArray piece = bytes.mid(at, 1 + below(below(2, random) * 32, random));
    bytes.insert(at, piece.repeated(room / std::max<qsizetype>(piece.size(), 1)));
}

} // namespace raysum::fuzz
