#include "core/Error.h"
#include "io/ImageWriter.h"
#include "io/support/AtomicFile.h"
#include "tests/io/support/TempFiles.h"

#include <QDir>
#include <QTest>

#include <algorithm>
#include <numeric>

using namespace raysum;
using namespace raysum::test;

namespace {

Files shortsFile(const QByteArray& sizes, const QByteArray& voxels) {
    return {{"a.nrrd",
             "NRRD0004\ntype: short\ndimension: 3\nendian: little\nencoding: raw\nsizes: " + sizes + "\n\n" + voxels}};
}

QByteArray contents(const std::string& path) {
    QFile file(QString::fromStdString(path));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace

/// What loading and saving do for every format.
class LoadAndSaveTest : public QObject {
    Q_OBJECT

private slots:
    void recognisesHounsfieldUnits_data() {
        using Values = std::vector<qint16>;
        QTest::addColumn<Values>("values");
        QTest::addColumn<bool>("hounsfield");
        Values broad(6000);
        std::iota(broad.begin(), broad.end(), -3000);
        QTest::newRow("air, tissue and bone") << Values{-1000, -990, 40, 900} << true;
        QTest::newRow("mostly padding") << Values{-3024, -3024, -3024, -2000, -1000, 40} << true;
        QTest::newRow("a crop of the lungs") << Values{-850, -800, -900, 30} << true;
        QTest::newRow("a CT with air at 0") << Values{0, 10, 1040, 1900} << false;
        QTest::newRow("broad signed data") << broad << false;
    }

    void recognisesHounsfieldUnits() {
        QFETCH(const std::vector<qint16>, values);
        QTEST(TempFiles(shortsFile("1 1 " + QByteArray::number(std::ssize(values)), bytesOf(values)))
                  .load("a.nrrd")
                  .hounsfield,
              "hounsfield");
    }

    void reportsProgressAndCanBeCancelled() {
        const TempFiles temp(shortsFile("64 64 5000", QByteArray(qsizetype{2} * 64 * 64 * 5000, '\1')));
        const SourceSettings source{.path = temp.path("a.nrrd")};
        std::vector<double> fractions;
        const Volume volume = loadVolume(source, [&](double fraction) { fractions.push_back(fraction); }).volume;
        QVERIFY(std::ranges::all_of(volume.voxels.as<qint16>(), [](qint16 value) { return value == 0x0101; }));
        QCOMPARE(volume.name, "a.nrrd");
        QVERIFY(std::ranges::is_sorted(fractions) && fractions.back() <= 1);
        QVERIFY_THROWS_EXCEPTION(Cancelled, loadVolume(source, [](double) { throw Cancelled(); }));
    }

    void spacingAppliesToPhantoms() {
        const OpenedFile volume = openWhole({.path = "phantom:head:16", .spacingMm = Vec3{1, 2, 3}});
        QCOMPARE(volume.spacingMm(), (Vec3{1, 2, 3}));
    }

    void namesAMissingFile() {
        QVERIFY(TempFiles({}).validationError("gone.nii").endsWith("gone.nii: there is no such file or folder"));
    }

    void savesNumPyArrays() {
        const TempFiles temp({});
        Array values({2, 1}, ScalarType::Int64);
        std::ranges::copy(std::vector<std::int64_t>{-1, 1LL << 40}, values.as<std::int64_t>().begin());
        writeImage(temp.path("Größe.NPY"), values, {});
        const QByteArray dictionary = "{'descr': '<i8', 'fortran_order': False, 'shape': (2, 1, ), }";
        QCOMPARE(contents(temp.path("Größe.NPY")), QByteArray::fromHex("934e554d505901007600") +
                                                       dictionary.leftJustified(117) + '\n' +
                                                       bytesOf<qint64>({-1, 1LL << 40}));
        QVERIFY_THROWS_EXCEPTION(UsageError, writeImage(temp.path("a.xyz"), values, {}));
    }

    void anInterruptedWriteLeavesTheOldFile() {
        const TempFiles temp({{"a.npy", "old"}});
        const auto interrupted = [](QIODevice& file) {
            file.write("new");
            throw Cancelled();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, writeAtomically(temp.path("a.npy"), interrupted));
        requireWritable(temp.path("b.npy"));
        QCOMPARE(contents(temp.path("a.npy")), "old");
        QCOMPARE(QDir(QString::fromStdString(temp.path({}))).entryList(QDir::Files | QDir::Hidden),
                 QStringList{"a.npy"});
    }

    void aCancelledSaveLeavesTheOldFile() {
        const Array values = TempFiles(shortsFile("2 1 2", bytesOf<qint16>({1, 2, 3, 4}))).load("a.nrrd").voxels;
        for (const std::string& extension : valueFileExtensions()) {
            const QString name = QString::fromStdString("a" + extension);
            const TempFiles temp({{name, "old"}});
            for (const double cancelAt : {0.0, 1.0}) {
                const auto cancel = [=](double fraction) {
                    if (fraction == cancelAt) {
                        throw Cancelled();
                    }
                };
                QVERIFY_THROWS_EXCEPTION(Cancelled, writeImage(temp.path(name), values, {}, cancel));
                QCOMPARE(contents(temp.path(name)), "old");
            }
        }
    }

    void aLargeSaveReportsProgress() {
        const TempFiles temp({});
        Array values({3, 3000, 3000}, ScalarType::UInt8);
        std::iota(values.as<quint8>().begin(), values.as<quint8>().end(), quint8{0});
        std::vector<double> fractions;
        writeImage(temp.path("a.nrrd"), values, {}, [&](double fraction) { fractions.push_back(fraction); });
        QCOMPARE(fractions, (std::vector{0.0, 1.0 / 3, 2.0 / 3, 1.0}));
        QVERIFY(contents(temp.path("a.nrrd")).endsWith(QByteArrayView(values.bytes(), values.count())));
    }

    void refusesPathsThatCannotBeWritten() {
        const TempFiles temp({{"folder/a", ""}});
        QVERIFY_THROWS_EXCEPTION(Error, requireWritable(temp.path("gone/a.npy")));
        QVERIFY_THROWS_EXCEPTION(Error, requireWritable(temp.path("folder")));
    }
};

QTEST_GUILESS_MAIN(LoadAndSaveTest)
#include "LoadAndSaveTest.moc"
