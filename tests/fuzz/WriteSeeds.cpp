// usage: write_seeds SCRATCH CORPUS
// Turns the folders that the tests have left in SCRATCH into first inputs, in a folder of CORPUS for each target.

#include "tests/fuzz/Bundle.h"
#include "tests/fuzz/Targets.h"

#include <QCryptographicHash>
#include <QDir>

using namespace raysum;

int main(int count, char** arguments) {
    constexpr qsizetype largestSeed = 8192;
    if (count != 3) {
        qFatal("usage: write_seeds SCRATCH CORPUS");
    }
    QStringList folders;
    for (const QFileInfo& folder : QDir(arguments[1]).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        folders << folder.filePath();
    }
    for (const fuzz::Target& target : fuzz::targets()) {
        const QDir corpus(QDir(arguments[2]).filePath(target.name));
        for (const test::Files& files : target.seeds(folders)) {
            const QByteArray seed = fuzz::pack(files);
            QFile file(corpus.filePath(QCryptographicHash::hash(seed, QCryptographicHash::Sha1).toHex()));
            if (seed.size() <= largestSeed &&
                !(corpus.mkpath(".") && file.open(QIODevice::WriteOnly) && file.write(seed) == seed.size())) {
                qFatal("cannot write %s", qPrintable(file.fileName()));
            }
        }
        if (!corpus.exists()) {
            qFatal("the tests have left no seed for %s", qPrintable(target.name));
        }
    }
}
