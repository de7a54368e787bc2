// HDF5, MRC, and folders of slices as outputs. FileFaultsTest stops their writers.

#include "core/Error.h"
#include "operations/OutputPath.h"
#include "tests/io/support/TempFiles.h"
#include "tests/support/Volumes.h"

#include <QDir>
#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

Array counting(const Shape& shape, ScalarType type, double first = 0) {
    Array values(shape, type);
    visitScalarType(type, [&]<typename T>(T) {
        for (std::int64_t index = 0; T& value : values.as<T>()) {
            value = static_cast<T>(first + static_cast<double>(index++ % 100));
        }
    });
    return values;
}

QString errorOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

QStringList namesIn(const std::string& folder) {
    return QDir(QString::fromStdString(folder)).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
}

} // namespace

class VolumeOutputsTest : public QObject {
    Q_OBJECT

private slots:
    void opensAgain_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<ScalarType>("given");
        QTest::addColumn<ScalarType>("stored");
        using enum ScalarType;
        for (const ScalarType type : allVoxelTypes) {
            const std::string name(typeName(type));
            const ScalarType inMrc = bytesPerValue(type) > 2 ? Float32 : (type == UInt8 ? UInt16 : type);
            QTest::addRow("HDF5, %s", name.c_str()) << "a.h5" << type << type;
            QTest::addRow("slices, %s", name.c_str()) << "a/" << type << type;
            QTest::addRow("MRC, %s", name.c_str()) << "a.mrc" << type << inMrc;
        }
        QTest::newRow("HDF5, sums") << "a.HDF5" << Int64 << Float64;
        QTest::newRow("slices, sums") << "a.npy/" << Int64 << Float64;
        QTest::newRow("MRC, sums") << "a.mrc" << Int64 << Float32;
    }

    void opensAgain() {
        QFETCH(const QString, name);
        QFETCH(const ScalarType, given);
        QFETCH(const ScalarType, stored);
        const TempFiles temp({});
        struct Case {
            Shape shape;
            ShapeSpacingMm spacingMm;
        };
        for (const auto& [shape, spacingMm] :
             {Case{{3, 150, 160}, {2, 0.05, 0.0007}}, Case{{2, 1, 3}, {{}, {}, {}}}, Case{{4, 3}, {{}, 0.5}}}) {
            const Array values = counting(shape, given);
            const auto byIndex = [&](const ChunkedImage::Take& take) {
                Shape piece = shape;
                piece.front() = 1;
                for (std::int64_t index = 0; index < shape.front(); ++index) {
                    take(counting(piece, given));
                }
            };
            const ImageMetadata metadata = metadataWith(spacingMm);
            writeImage(temp.path(name), values, metadata);
            const OpenedFile volume = temp.load(name);
            QCOMPARE(describe(volume), describe(Volume(counting(shape, stored), {metadata.geometry})));
            QVERIFY(warnsOf(volume.report, ""));

            writeImage(temp.path(name), {shape, given, byIndex}, metadata);
            const Array again = temp.load(name).voxels;
            QCOMPARE(again.valueAt(again.count() - 1), (values.count() / shape.front() - 1) % 100);
        }
    }

    void mrcStatesItsStatistics() {
        const TempFiles temp({});
        writeImage(temp.path("a.mrc"), counting({2, 1000, 100}, ScalarType::Int16, -10), {});
        QFile file(QString::fromStdString(temp.path("a.mrc")));
        QVERIFY(file.open(QIODevice::ReadOnly));
        const QByteArray header = file.read(1024);
        const auto word = [&](qsizetype index) { return qFromUnaligned<float>(header.constData() + 4 * index); };
        QCOMPARE((std::vector{word(19), word(20), word(21)}), (std::vector{-10.0F, 89.0F, 39.5F}));
        QCOMPARE(word(54), std::sqrt((100 * 100 - 1) / 12.0F));
    }

    void refusesWhatItCannotHold_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<Array>("values");
        QTest::addColumn<int>("timeCount");
        QTest::addColumn<QString>("cause");
        using enum ScalarType;
        QTest::newRow("MRC, doubles") << "a.mrc" << counting({2, 2}, Float64, 0.1) << 0 << "cannot hold float64";
        QTest::newRow("MRC, past 2^24") << "a.mrc" << counting({2, 2}, Int32, 1 << 24) << 0 << "cannot hold int32";
        QTest::newRow("MRC, time") << "a.mrc" << counting({2, 2, 2}, Float32) << 2 << "time points";
        QTest::newRow("MRC, four dimensions") << "a.mrc" << counting({2, 2, 2, 2}, Float32) << 0 << "one volume";
        QTest::newRow("slices, time") << "a/" << counting({2, 2, 2}, Float32) << 2 << "time points";
        QTest::newRow("slices, no parent") << "gone/a/" << counting({2, 2}, Float32) << 0 << "there is no folder";
    }

    void refusesWhatItCannotHold() {
        QFETCH(const QString, name);
        QFETCH(const Array, values);
        QFETCH(const int, timeCount);
        QFETCH(const QString, cause);
        const TempFiles temp({});
        const QString message = errorOf([&] { writeImage(temp.path(name), values, {.frames = {timeCount}}); });
        QVERIFY2(message.contains(cause), qPrintable(message));
        QCOMPARE(namesIn(temp.path({})), QStringList());
    }

    void replacesAllEarlierSlicesAndNothingElse() {
        const TempFiles temp({{"a/notes.txt", "x"}, {"a/slice_0002.tif", "x"}, {"a/slice-00007.tif", "x"}});
        writeImage(temp.path("a/"), counting({3, 2, 2}, ScalarType::Float32), {});
        writeImage(temp.path("a/"), counting({2, 2, 2}, ScalarType::Float32), {});
        QCOMPARE(namesIn(temp.path("a")),
                 (QStringList{"notes.txt", "slice-0000.tif", "slice-0001.tif", "slice_0002.tif"}));
    }

    void checksAFolderBeforeTheWork_data() {
        QTest::addColumn<QString>("input");
        QTest::addColumn<QString>("output");
        QTest::addColumn<QString>("cause");
        QTest::newRow("a new folder") << "scan/a.h5" << "out/" << "";
        QTest::newRow("one inside the source's") << "scan" << "scan/out/" << "";
        QTest::newRow("an earlier result") << "scan/a.h5" << "earlier/" << "";
        QTest::newRow("the source") << "earlier" << "earlier/" << "is the source";
        QTest::newRow("the source's folder") << "scan/a.h5" << "scan/" << "holds the source";
        QTest::newRow("a folder above it") << "scan/a.h5" << "./" << "holds the source";
        QTest::newRow("a file") << "earlier" << "scan/a.h5/" << "it is a file";
        QTest::newRow("no last slash") << "scan/a.h5" << "out" << "or in / for a folder";
    }

    void checksAFolderBeforeTheWork() {
        QFETCH(const QString, input);
        QFETCH(const QString, output);
        QFETCH(const QString, cause);
        const TempFiles temp({{"scan/a.h5", "x"}, {"earlier/slice-0000.tif", "x"}});
        const QString message = errorOf([&] {
            requireSafeOutputs(
                {{{temp.path(input), "the source"}}, {{temp.path(output), "-o", valueFileExtensions()}}});
        });
        QVERIFY2(cause.isEmpty() ? message.isEmpty() : message.contains(cause), qPrintable(message));
        QCOMPARE(namesIn(temp.path({})), (QStringList{"earlier", "scan"}));
    }
};

QTEST_GUILESS_MAIN(VolumeOutputsTest)
#include "VolumeOutputsTest.moc"
