#include "tests/io/support/DicomImages.h"

#include <QTemporaryFile>
#include <QTest>

#include <sys/resource.h>
#include <unistd.h>

using namespace raysum;
using namespace raysum::test;
using namespace raysum::test::tags;

namespace {

QString printedDuring(const std::function<void()>& work) {
    QTemporaryFile capture;
    const int original = dup(STDERR_FILENO);
    if (!capture.open() || dup2(capture.handle(), STDERR_FILENO) < 0) {
        return "standard error cannot be captured";
    }
    work();
    dup2(original, STDERR_FILENO);
    close(original);
    capture.seek(0);
    return capture.readAll();
}

long peakMemoryKib() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss; // NOLINT(cppcoreguidelines-pro-type-union-access): the C library's layout
}

} // namespace

class DamagedDicomTest : public QObject {
    Q_OBJECT

private slots:
    void refusesDamagedPixelsWithoutPrinting() {
        const QByteArray noise = qCompress(QByteArray::number(1e300 / 7, 'f', 0)).repeated(100).first(4096);
        const Elements image = slice(0, 1, {{columns, word(64)}, {rows, word(32)}, {pixels, noise}});
        for (const char* syntax : {"1.2.840.10008.1.2.4.70", "1.2.840.10008.1.2.4.80", "1.2.840.10008.1.2.4.90"}) {
            const QByteArray whole = transcoded(dicomFile(image), syntax);
            const QByteArray packed = whole.sliced(whole.lastIndexOf(QByteArray::fromHex("feff00e0")) + 8);
            for (const qsizetype kept : {20, 1000}) {
                const TempFiles temp({{"a", withCompressedImage(image, syntax, packed.first(kept))}});
                QString validationError;
                QCOMPARE(printedDuring([&] { validationError = temp.validationError("a"); }), "");
                QVERIFY2(validationError.contains("damaged, or do not fit"), syntax);
            }
        }
    }

    void refusesASeriesWithATruncatedSlice() {
        Files files = pair({});
        files[1].bytes.chop(1);
        QVERIFY(TempFiles(files).validationError({}).contains("in IM1, it is truncated"));
    }

    void refusesWhatIsNotThere() {
        QVERIFY(TempFiles(pair({})).validationError({}, {.series = 1}).contains("no --series 1"));
        QVERIFY(TempFiles({{"notes.txt", "hello"}}).validationError({}).contains("no DICOM images"));
        QVERIFY(TempFiles(numbered({slice(0, 1, {{frameCount, "2000000000"}})}))
                    .validationError("IM0")
                    .contains("truncated"));
    }

    void refusesWhatWouldHarmGdcm_data() {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<QString>("cause");
        const QByteArray huge(4, '\xee');
        const auto withLengthBefore = [&](QByteArray file, const QByteArray& value) {
            return file.replace(file.lastIndexOf(value) - 4, 4, huge);
        };
        const QByteArray bigEndian = transcoded(dicomFile(slice(0, 1, bytePixels("6162", {}))), "1.2.840.10008.1.2.2");
        const QByteArray deflatedStart =
            QByteArray(128, '\0') + "DICM" + QByteArray::fromHex("0200100055491600") + "1.2.840.10008.1.2.1.99";
        const QByteArray hugeElement = QByteArray::fromHex("090010004f420000") + huge;
        const QByteArray nested = QByteArray::fromHex("00522992fffffffffeff00e0ffffffff").repeated(100'000);
        const QString tooLong = "announces more data";
        QTest::newRow("a length") << withLengthBefore(dicomFile(slice(0, 1)), "MONOCHROME2") << tooLong;
        QTest::newRow("a length in a sequence without a type")
            << withLengthBefore(dicomFile(enhancedImage()), R"(3\4)") << tooLong;
        QTest::newRow("the length of big-endian bytes") << bigEndian.chopped(6) + huge + "ab" << tooLong;
        QTest::newRow("a deflated length") << deflatedStart + qCompress(hugeElement).sliced(6).chopped(4) << tooLong;
        const QByteArray preamble = QByteArray(128, '\0') + "DICM";
        QTest::newRow("an unknown VR in the first element")
            << preamble + QByteArray::fromHex("02000000 56504b06 00000000") << "unknown VR";
        QTest::newRow("an explicit element after an implicit first one")
            << preamble + QByteArray::fromHex("02000000 04000000 00000000 02001000 55490070") + QByteArray(0x7000, 'a')
            << tooLong;
        const QByteArray zeros(1 << 20, '\0');
        QTest::newRow("zeros after the first tag") << QByteArray(128, '\0') + "DICM\2" + zeros << "run of zeros";
        QTest::newRow("zeros after some elements") << dicomFile({{modality, "CT"}}) + zeros << "run of zeros";
        QTest::newRow("deflated zeros") << deflatedStart + qCompress(zeros).sliced(6).chopped(4) << "run of zeros";
        QTest::newRow("endless nesting") << dicomFile({{modality, "CT"}}) + nested << "nested";
        QTest::newRow("endless nesting in a sequence without a type")
            << dicomFile(slice(0, 1, {{0x5200'9229, nested.sliced(8)}})) << "nested";
    }

    void refusesWhatWouldHarmGdcm() {
        QFETCH(const QByteArray, file);
        QFETCH(const QString, cause);
        const QString message = TempFiles({{"a", file}}).validationError("a");
        QVERIFY2(message.contains(cause), qPrintable(message));
    }

    void opensAFileThatIsPaddedWithZeros_data() {
        QTest::addColumn<QByteArray>("file");
        QTest::newRow("plain") << dicomFile(slice(0, 7));
        QTest::newRow("compressed") << transcoded(dicomFile(slice(0, 7)), "1.2.840.10008.1.2.5");
        QTest::newRow("floats, which are read with the header") << dicomFile(
            slice(0, 7, {{bitsAllocated, word(32)}, {pixels, {}}, {0x7fe0'0008, bytesOf<float>({7, -7})}}));
    }

    void opensAFileThatIsPaddedWithZeros() {
        QFETCH(const QByteArray, file);
        QCOMPARE(TempFiles({{"a", file + QByteArray(1 << 20, '\0')}}).load("a").voxels.valueAt(1), -7.0);
    }

    void refusesEveryTruncation() {
        const QByteArray whole = dicomFile(enhancedImage());
        for (qsizetype size = 0; size < whole.size(); ++size) {
            QVERIFY(TempFiles({{"cut.dcm", whole.first(size)}}).validationError("cut.dcm").contains("cut.dcm"));
        }
    }

    void misstatedEncodingTakesNoMemory_data() {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<QString>("cause");
        const QByteArray explicitStart = QByteArray(128, '\0') + "DICM" +
                                         QByteArray::fromHex("02000000554c04001c0000000200100055491400") +
                                         QByteArray("1.2.840.10008.1.2.1", 20);
        const QByteArray implicit = dataSet(slice(0, 1));
        const auto withModality = [](const char* syntax, const QByteArray& vrAndLength) {
            QByteArray file = transcoded(dicomFile(slice(0, 1, {{modality, "CT"}})), syntax);
            return file.replace(file.indexOf("CT") - 4, 4, vrAndLength);
        };
        // Read as explicit, these bytes give a length of some 800 MB.
        QTest::newRow("all elements implicit") << explicitStart + implicit << "";
        QTest::newRow("one element implicit") << withModality("1.2.840.10008.1.2.1", bytesOf<quint32>({2})) << "";
        QTest::newRow("a blank VR") << withModality("1.2.840.10008.1.2.1", bytesOf<quint16>({0, 2})) << "";
        QTest::newRow("implicit and truncated")
            << explicitStart + implicit.first(implicit.indexOf("MONOCHROME2") + 4) << "damaged";
        QTest::newRow("implicit pixel data of 2 GB")
            << explicitStart + implicit.chopped(8) + bytesOf<quint32>({2'000'000'000, 0}) << "announces more data";
        QTest::newRow("an item without its delimiter")
            << explicitStart + QByteArray::fromHex("08004011 53510000 ffffffff feff00e0 ffffffff feff00e0 ffffffff") +
                   implicit
            << "item outside a sequence";
        QTest::newRow("implicit and big-endian")
            << withModality("1.2.840.10008.1.2.2", bytesOf<quint32>({2}, true)) << "do not fit its transfer syntax";
    }

    void misstatedEncodingTakesNoMemory() {
        QFETCH(const QByteArray, file);
        QFETCH(const QString, cause);
        const TempFiles temp({{"a", file}});
        const long before = peakMemoryKib();
        if (cause.isEmpty()) {
            QVERIFY(describe(temp.load("a")).endsWith("mm: 1 -1"));
        } else {
            QVERIFY2(temp.validationError("a").contains(cause), qPrintable(temp.validationError("a")));
        }
        QCOMPARE_LT(peakMemoryKib() - before, 256 * 1024);
    }
};

QTEST_GUILESS_MAIN(DamagedDicomTest)
#include "DamagedDicomTest.moc"
