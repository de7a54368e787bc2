#include "ui/window/SettingsFile.h"

#include "core/Error.h"
#include "io/support/AtomicFile.h"

#include <QFile>
#include <QRegularExpression>

namespace raysum {
namespace {

constexpr qint64 largestFile = 1 << 20;

// QSettings overlooks some damage, such as the zeros that a crash leaves, and would write it back for ever.
bool isSound(const QByteArray& line) {
    static const QRegularExpression pattern(R"(\A\s*(|[;#].*|\[[ -~]+\]|[\w%./\\ -]+=[^\x00-\x08\x0e-\x1f]*)\s*\z)");
    return pattern.match(QString::fromUtf8(line)).hasMatch();
}

void write(const QString& path, const QByteArray& contents) {
    writeAtomically(path.toStdString(), [&](QIODevice& file) { file.write(contents); });
}

} // namespace

QSettings openSettings() {
    return QSettings(QSettings::IniFormat, QSettings::UserScope, "raysum", "raysum");
}

std::optional<QString> repairSettings() {
    const QString path = openSettings().fileName();
    QFile file(path);
    if (!file.exists()) {
        return std::nullopt;
    }
    if (!file.open(QIODevice::ReadOnly)) {
        return QObject::tr("cannot read the settings in %1: %2").arg(path, file.errorString());
    }
    const QByteArray contents = file.read(largestFile);
    QByteArrayList lines = contents.split('\n');
    if (erase_if(lines, std::not_fn(isSound)) == 0) {
        return std::nullopt;
    }
    const QString damage = QObject::tr("%1 is damaged, so some settings may be back at their defaults").arg(path);
    try {
        write(path + ".damaged", contents);
        write(path, lines.join('\n'));
    } catch (const Error& error) {
        return damage + "; " + QString::fromUtf8(error.what());
    }
    return QObject::tr("%1; it was copied to %2").arg(damage, path + ".damaged");
}

} // namespace raysum
