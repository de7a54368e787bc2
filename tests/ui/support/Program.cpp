#include "tests/ui/support/Program.h"

#include <QFileInfo>
#include <QJsonDocument>
#include <QProcess>
#include <QtEndian>

namespace raysum::test {

QJsonObject Outcome::json() const {
    return QJsonDocument::fromJson(output.toUtf8()).object();
}

Outcome runLine(const QTemporaryDir& folder, const QString& line) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("PATH", QFileInfo(RAYSUM_PROGRAM).path() + ':' + environment.value("PATH"));
    QProcess shell;
    shell.setProcessEnvironment(environment);
    shell.setWorkingDirectory(folder.path());
    shell.start("sh", {"-c", line});
    const bool exited = shell.waitForFinished(120000) && shell.exitStatus() == QProcess::NormalExit;
    return {exited ? shell.exitCode() : -1, QString::fromUtf8(shell.readAllStandardOutput()),
            QString::fromUtf8(shell.readAllStandardError())};
}

QString sourcePath(const QString& name) {
    return RAYSUM_SOURCE "/" + name;
}

QString pngText(const QString& path, const QByteArray& key) {
    const QByteArray png = contentsOf(path);
    const qsizetype chunk = png.indexOf("zTXt" + key + '\0');
    if (chunk < 0) {
        return {};
    }
    const qsizetype start = chunk + 4 + key.size() + 2;
    const qsizetype end = chunk + 4 + qFromBigEndian<quint32>(png.constData() + chunk - 4);
    return QString::fromLatin1(qUncompress(QByteArray("\0\0\1\0", 4) + png.sliced(start, end - start)));
}

} // namespace raysum::test
