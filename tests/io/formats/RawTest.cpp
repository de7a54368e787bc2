#include "core/Error.h"
#include "io/FormatRegistry.h"
#include "io/LoadErrors.h"
#include "io/formats/RawLayoutHints.h"
#include "tests/io/support/TempFiles.h"

#include <QTest>

#include <cmath>
#include <random>

using namespace raysum;
using namespace raysum::test;

namespace {

const std::vector<std::int16_t> values{1, -2, 300, 4};
const RawLayout layout{{2, 1, 2}, ScalarType::Int16};

/// Waves that never repeat, with a little noise, from 0 to 250 in 8 bits and to 3000 otherwise; less 1000 in a signed
/// type.
QByteArray scanBytes(const RawLayout& raw) {
    std::mt19937 random(raw.size.x);
    return QByteArray(raw.offsetBytes, 'h') + visitVoxelType(raw.type, [&]<typename T>(T) {
               std::vector<T> voxels;
               for (int z = 0; z < raw.size.z; ++z) {
                   for (int y = 0; y < raw.size.y; ++y) {
                       for (int x = 0; x < raw.size.x; ++x) {
                           const double wave =
                               std::sin(std::pow(x, 1.3) / 12 + z / 9.0) * std::cos(y * y / 200.0 - z / 7.0);
                           const double level = 0.5 + 0.47 * wave + 1e-4 * static_cast<double>(random() % 200);
                           voxels.push_back(static_cast<T>(level * (sizeof(T) == 1 ? 250 : 3000) -
                                                           (std::is_signed_v<T> ? 1000 : 0)));
                       }
                   }
               }
               return bytesOf(voxels, raw.bigEndian);
           });
}

QString text(const RawLayout& raw) {
    return QString("%1x%2x%3:%4:%5:%6")
        .arg(raw.size.x)
        .arg(raw.size.y)
        .arg(raw.size.z)
        .arg(typeName(raw.type).data())
        .arg(raw.offsetBytes)
        .arg(raw.bigEndian ? "be" : "le");
}

} // namespace

class RawTest : public QObject {
    Q_OBJECT

private slots:
    void reads_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<RawLayout>("raw");
        QTest::addColumn<QString>("warning");
        QTest::newRow("plain") << bytesOf(values) << layout << "";
        QTest::newRow("gzipped") << gzip(bytesOf(values)) << layout << "";
        QTest::newRow("the layout overrules a header")
            << "NRRD0004\n" + bytesOf(values, true) << RawLayout{layout.size, layout.type, 9, true} << "";
        QTest::newRow("a longer file") << bytesOf(values) + "abc" << layout << "3 bytes longer";
        QTest::newRow("a longer gzip file") << gzip(bytesOf(values) + "abc") << layout << "3 bytes longer";
    }

    void reads() {
        QFETCH(const QByteArray, bytes);
        QFETCH(const RawLayout, raw);
        QFETCH(const QString, warning);
        const OpenedFile volume = TempFiles({{"a.raw", bytes}}).load("a.raw", {.raw = raw});
        QCOMPARE(describe(volume), "2x1x2 int16, ? ? ? mm: 1 -2 300 4");
        QVERIFY(warnsOf(volume.report, warning));
    }

    void refusesAShortFileAndAFolder() {
        const TempFiles temp({{"a.raw", "1234567"}});
        QVERIFY(temp.validationError("a.raw", {.raw = layout}).contains("needs 8 bytes, but the file has 7"));
        QVERIFY(temp.validationError("", {.raw = layout}).contains("--raw"));
    }

    void anUnknownFilePointsToTheOptionAndADescription() {
        const TempFiles temp({{"a.vol", bytesOf(values)}, {"a.vgi", "size = 2 1 2"}, {"b.mhd", "ElementDataFile = b"}});
        QVERIFY_THROWS_EXCEPTION(UnknownFormat, openReader({.path = temp.path("a.vol")}, ignoreProgress));
        QVERIFY(temp.validationError("a.vol").contains("--raw"));
        QVERIFY(temp.validationError("a.vol").contains("a.vgi"));
    }

    void opensThroughAHeaderThatNamesTheFile() {
        const TempFiles temp(
            {{"a.raw", bytesOf(values)},
             {"b.raw", bytesOf(values)},
             {"scan.MHD", "NDims = 2\nDimSize = 2 2\nElementType = MET_SHORT\nElementDataFile = A.RAW\n"},
             {"b.nhdr",
              "NRRD0004\ntype: short\ndimension: 2\nsizes: 4 1\nendian: little\nencoding: raw\ndata file: b.raw"}});
        QCOMPARE(describe(temp.load("a.raw")), "2x2x1 int16, ? ? ? mm: 1 -2 300 4");
        QCOMPARE(describe(temp.load("b.raw")), "4x1x1 int16, ? ? ? mm: 1 -2 300 4");
    }

    void guessesTheLayout_data() {
        using enum ScalarType;
        QTest::addColumn<QString>("name");
        QTest::addColumn<RawLayout>("raw");
        QTest::newRow("all in the name") << "foot_20x30x10_uint8.raw" << RawLayout{{20, 30, 10}, UInt8};
        QTest::newRow("sizes in the name, and a header") << "a_41_30_12.raw" << RawLayout{{41, 30, 12}, Int16, 101};
        QTest::newRow("a slice size in the name") << "a 50x30.raw" << RawLayout{{50, 30, 14}, Float32};
        QTest::newRow("a date is no size") << "2024-03-12.raw" << RawLayout{{32, 32, 32}, UInt8};
        QTest::newRow("square slices") << "a.raw" << RawLayout{{64, 64, 20}, UInt16};
        QTest::newRow("square slices after a header") << "a.raw" << RawLayout{{128, 128, 9}, UInt16, 512};
        QTest::newRow("signed and big-endian") << "a.raw" << RawLayout{{48, 48, 30}, Int16, 0, true};
        QTest::newRow("three different sides") << "a.raw" << RawLayout{{60, 44, 26}, Float32};
        QTest::newRow("doubles, gzipped") << "a.raw.gz" << RawLayout{{36, 50, 16}, Float64};
    }

    void guessesTheLayout() {
        QFETCH(const QString, name);
        QFETCH(const RawLayout, raw);
        const TempFiles temp({{name, name.endsWith(".gz") ? gzip(scanBytes(raw)) : scanBytes(raw)}});
        QCOMPARE(text(guessRawLayouts(temp.path(name)).front()), text(raw));
    }

    void everyGuessFitsTheFile() {
        for (const int size : {1, 7, 64, 1009, 4096, 70001}) {
            const TempFiles temp({{"a_9x9x900_f32", QByteArray(size, '\1')}});
            const std::vector<RawLayout> guesses = guessRawLayouts(temp.path("a_9x9x900_f32"));
            QVERIFY(!guesses.empty());
            for (const RawLayout& guess : guesses) {
                QVERIFY(warnsOf(temp.load("a_9x9x900_f32", {.raw = guess}).report, ""));
            }
        }
        QVERIFY_THROWS_EXCEPTION(Error, guessRawLayouts(TempFiles({{"a", ""}}).path("a")));
    }
};

QTEST_GUILESS_MAIN(RawTest)
#include "RawTest.moc"
