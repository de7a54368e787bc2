#include "tests/io/support/Channels.h"
#include "tests/io/support/TempFiles.h"

#include <QFile>
#include <QMap>
#include <QTest>

#include <tiff.h>

using namespace raysum;
using namespace raysum::test;

namespace {

/// The type, the count, and the value or its offset.
using TagEntries = QMap<int, std::array<quint32, 3>>;

/// Writes what libtiff would not.
class TiffBytes {
public:
    /// Returns where they lie.
    quint32 put(const QByteArray& bytes) {
        m_bytes += bytes;
        return m_bytes.size() - bytes.size();
    }

    std::array<quint32, 3> text(const QByteArray& bytes) {
        return {TIFF_ASCII, static_cast<quint32>(bytes.size()), put(bytes)};
    }

    /// A page of 2x1 bytes, but for `changes`.
    void addPage(const std::vector<quint32>& strips, const TagEntries& changes = {}) {
        const auto count = static_cast<quint32>(strips.size());
        const auto longs = [&](const std::vector<quint32>& values) {
            return std::array<quint32, 3>{TIFF_LONG, count, count == 1 ? values.front() : put(bytesOf(values))};
        };
        TagEntries entries{{TIFFTAG_IMAGEWIDTH, {TIFF_LONG, 1, 2}},
                           {TIFFTAG_IMAGELENGTH, {TIFF_LONG, 1, 1}},
                           {TIFFTAG_BITSPERSAMPLE, {TIFF_SHORT, 1, 8}},
                           {TIFFTAG_PHOTOMETRIC, {TIFF_SHORT, 1, count > 1 ? 2U : 1U}},
                           {TIFFTAG_STRIPOFFSETS, longs(strips)},
                           {TIFFTAG_SAMPLESPERPIXEL, {TIFF_SHORT, 1, count}},
                           {TIFFTAG_STRIPBYTECOUNTS, longs(std::vector<quint32>(count, 2))},
                           {TIFFTAG_PLANARCONFIG, {TIFF_SHORT, 1, PLANARCONFIG_SEPARATE}}};
        entries.insert(changes);
        m_bytes.replace(m_link, 4, bytesOf<quint32>({put(bytesOf<quint16>({static_cast<quint16>(entries.size())}))}));
        for (const auto& [tag, entry] : entries.asKeyValueRange()) {
            put(bytesOf<quint32>({tag | entry[0] << 16U, entry[1], entry[2]}));
        }
        m_link = put(QByteArray(4, '\0'));
    }

    [[nodiscard]] const QByteArray& bytes() const { return m_bytes; }

private:
    QByteArray m_bytes = QByteArray::fromHex("49492a00 00000000");
    quint32 m_link = 4;
};

QByteArray plane(int number) {
    return QByteArray(1, static_cast<char>(number)) + static_cast<char>(100 + number);
}

QString planes(std::initializer_list<int> numbers, const QString& spacing) {
    QString text = QString("2x1x%1 uint8, %2 mm:").arg(numbers.size()).arg(spacing);
    for (const int number : numbers) {
        text += QString(" %1 %2").arg(number).arg(100 + number);
    }
    return text;
}

struct Lsm {
    int slices = 2;
    int channels = 3;
    int times = 1;
    int tiles = 0;
    quint16 scan = 6;
    int missingPages = 0;
    bool lzw = false;
    std::vector<quint32> offsets; ///< Of the strips, if the caller writes them.
    QByteArray channelColors;
    QByteArray timeStamps;
};

/// The codes for clear, two bytes and the end, of nine bits each: longer than the bytes themselves.
QByteArray lzwPlane(int number) {
    const auto value = static_cast<quint64>(number);
    return bytesOf<quint64>({256ULL << 55U | value << 46U | (100 + value) << 37U | 257ULL << 28U}, true).first(5);
}

/// Its planes count up in the order of the file. The bits have an offset even for two channels, as in old files.
QByteArray lsmFile(const Lsm& lsm) {
    QByteArray info = bytesOf<qint32>({0x0400494C, 512, 2, 1, lsm.slices, lsm.channels, lsm.times, 1, 2, 1}) +
                      bytesOf<double>({2e-7, 3e-7, 1.5e-6, 0, 0, 0}) + bytesOf<quint16>({lsm.scan});
    info = (info.leftJustified(268, '\0') + bytesOf<qint32>({lsm.tiles})).leftJustified(512, '\0');
    TiffBytes file;
    const auto offsetOf = [&](const QByteArray& block) {
        return bytesOf<quint32>({block.isEmpty() ? 0 : file.put(block)});
    };
    info.replace(108, 4, offsetOf(lsm.channelColors)).replace(132, 4, offsetOf(lsm.timeStamps));
    const int pages = lsm.slices * lsm.times * std::max(lsm.tiles, 1) - lsm.missingPages;
    for (int page = 0; page < pages; ++page) {
        std::vector<quint32> strips;
        for (int number = page * lsm.channels; number < (page + 1) * lsm.channels; ++number) {
            strips.push_back(lsm.offsets.empty() ? file.put(lsm.lzw ? lzwPlane(number) : plane(number))
                                                 : lsm.offsets.at(number));
        }
        TagEntries tags{
            {TIFFTAG_COMPRESSION, {TIFF_SHORT, 1, lsm.lzw ? 5U : 1U}},
            {TIFFTAG_BITSPERSAMPLE, {TIFF_SHORT, lsm.channels == 2 ? 2U : 3U, file.put(bytesOf<quint16>({8, 8, 8}))}}};
        if (page == 0) {
            tags[34412] = {TIFF_BYTE, 512, file.put(info)};
        }
        file.addPage(strips, tags);
        file.addPage({file.put("zz")}, {{TIFFTAG_SUBFILETYPE, {TIFF_LONG, 1, FILETYPE_REDUCEDIMAGE}}});
    }
    return file.bytes();
}

struct Stk {
    std::vector<qint32> halfMicrons{3, 3, 3}; ///< From each plane to the next.
    quint32 calibrated = 1;
    qint32 lastWavelength = 488;
    int missingPlanes = 0;
};

QByteArray stkFile(const Stk& stk) {
    TiffBytes file;
    QByteArray steps;
    for (qint32 index = 0; index < 3; ++index) {
        steps += bytesOf<qint32>({stk.halfMicrons.at(index), 2, 2450000, 1000 * index, 0, 0});
    }
    const quint32 settings = file.put(
        bytesOf<quint32>({3, stk.calibrated, 4, file.put(bytesOf<quint32>({1, 4})), 5,
                          file.put(bytesOf<quint32>({1, 2})), 6, file.put(bytesOf<quint32>({3}) + "um" + '\0')}));
    constexpr quint32 start = 1000;
    file.addPage({start},
                 {{33628, {TIFF_LONG, 4, settings}},
                  {33629, {TIFF_RATIONAL, 3, file.put(steps)}},
                  {33630, {TIFF_RATIONAL, 3, file.put(bytesOf<qint32>({488, 1, 488, 1, stk.lastWavelength, 1}))}}});
    return (file.bytes().leftJustified(start, '\0') + plane(0) + plane(1) + plane(2))
        .chopped(qsizetype{2} * stk.missingPlanes);
}

/// With a resolution of 100 pixels to the cm.
QByteArray tagged(int tag, const QByteArray& text, int pages = 1) {
    TiffBytes file;
    const std::array<quint32, 3> resolution{TIFF_RATIONAL, 1, file.put(bytesOf<quint32>({100, 1}))};
    for (int page = 0; page < pages; ++page) {
        file.addPage({file.put(plane(page))}, {{TIFFTAG_XRESOLUTION, resolution},
                                               {TIFFTAG_YRESOLUTION, resolution},
                                               {TIFFTAG_RESOLUTIONUNIT, {TIFF_SHORT, 1, RESUNIT_CENTIMETER}},
                                               {tag, file.text(text + '\0')}});
    }
    return file.bytes();
}

void addRow(const char* name, const QByteArray& file, const QString& expected, const QString& warning = {},
            int frame = 0, int frames = 1) {
    QTest::newRow(name) << file << expected << warning << frame << frames;
}

const QString lsmSpacing = "0.0002 0.0003 0.0015";

void addLsmRows() {
    addRow("LSM channels are no colour", lsmFile({}), planes({1, 4}, lsmSpacing), {}, 1, 3);
    addRow("LSM channels run faster than time", lsmFile({.times = 2}), planes({8, 11}, lsmSpacing), {}, 5, 6);
    addRow("LSM with an offset for two channels' bits", lsmFile({.channels = 2}), planes({1, 3}, lsmSpacing), {}, 1, 2);
    addRow("LSM with bits for three and one channel", lsmFile({.channels = 1}), planes({0, 1}, lsmSpacing));
    addRow("LSM strips longer than their count", lsmFile({.lzw = true}), planes({2, 5}, lsmSpacing), {}, 2, 3);
    addRow("LSM tiles", lsmFile({.channels = 1, .tiles = 2}), planes({2, 3}, lsmSpacing), "tiles", 1, 2);
    addRow("LSM section along z", lsmFile({.slices = 1, .channels = 1, .scan = 1}), planes({0}, "0.0002 0.0015 ?"));
    addRow("LSM line through time", lsmFile({.slices = 1, .channels = 1, .scan = 2}), planes({0}, "0.0002 ? ?"));
    addRow("LSM stopped early", lsmFile({.channels = 1, .times = 3, .missingPages = 1}), planes({2, 3}, lsmSpacing),
           "announces 6 planes", 1, 2);
}

void addStkRows() {
    addRow("STK stack", stkFile({}), planes({0, 1, 2}, "0.00025 0.0005 0.0015"));
    addRow("STK downwards, not calibrated", stkFile({.halfMicrons = {-1, -1, 0}, .calibrated = 0}),
           planes({0, 1, 2}, "? ? 0.0005"));
    addRow("STK time lapse", stkFile({.halfMicrons = {0, 0, 0}}), planes({2}, "0.00025 0.0005 ?"), "single slice", 2,
           3);
    addRow("STK uneven", stkFile({.halfMicrons = {1, 2, 3}}), planes({0, 1, 2}, "0.00025 0.0005 ?"), "distances");
    addRow("STK of two wavelengths", stkFile({.lastWavelength = 561}), planes({0, 1, 2}, "0.00025 0.0005 0.0015"),
           "wavelengths");
}

void addOtherRows() {
    const QByteArray fei = "[Scan]\r\nPixelWidth=2e-009\r\nPixelHeight=3e-009\r\n";
    addRow("an unknown tag", tagged(65000, "nothing"), planes({0}, "0.1 0.1 ?"));
    addRow("FEI", tagged(34682, fei), planes({0}, "2e-06 3e-06 ?"));
    addRow("FEI without a size", tagged(34680, "[DatabarData]\r\nflMagn=1"), planes({0}, "? ? ?"));
    addRow("FEI resized", tagged(34682, fei + "[Image]\r\nResolutionX=1024\r\n"), planes({0}, "? ? ?"));
    addRow("Zeiss SEM for 1024 columns", tagged(34118, "0\r\n0\r\n0\r\n1e-009\r\n"),
           planes({0}, "0.000512 0.000512 ?"));
    addRow("Zeiss SEM by name", tagged(34118, "AP_IMAGE_PIXEL_SIZE\r\nImage Pixel Size = 1.5 \xb5m\r\n"),
           planes({0}, "0.0015 0.0015 ?"));
    addRow("GDAL without data", tagged(42113, "100.0"), "2x1x1 float32, 0.1 0.1 ? mm: 0 nan");
    addRow("GDAL with a mark that no byte has", tagged(42113, "-9999"), planes({0}, "0.1 0.1 ?"));
    const QString stack = planes({0, 1}, "0.1 0.1 ?");
    addRow("FluoView", tagged(34361, "header", 2), stack, "FluoView");
    addRow("Micro-Manager", tagged(51123, "{\"Frame\": 0}", 2), stack, "Micro-Manager");
    addRow("ScanImage", tagged(TIFFTAG_SOFTWARE, "SI.VERSION_MAJOR = 2020", 2), stack, "ScanImage");
    addRow("one page of ScanImage", tagged(TIFFTAG_SOFTWARE, "SI.VERSION_MAJOR = 2020"), planes({0}, "0.1 0.1 ?"));
    addRow("NIH Image", tagged(43314, QByteArray(260, ' ') + bytesOf<qint16>({5})), planes({0}, "0.1 0.1 ?"),
           "1 of its 5 slices");
}

} // namespace

/// TIFF files whose layout or spacing is in a vendor's tag.
class VendorTiffTest : public QObject {
    Q_OBJECT

private slots:
    void lsmStatesChannelsAndTimes() {
        const QByteArray colors = bytesOf<quint32>({48, 2, 2, 24, 32, 0, 0x0080FF, 0xFF0000, 4}) + "Ch1" + '\0' +
                                  bytesOf<quint32>({4}) + "ChD" + '\0';
        const QByteArray stamps = bytesOf<qint32>({24, 2}) + bytesOf<double>({1000, 1002.5});
        const TempFiles temp(
            {{"a", lsmFile({.channels = 2, .times = 2, .channelColors = colors, .timeStamps = stamps})}});
        QCOMPARE(describeFrameAxes(temp.load("a").report.frameAxes), "Ch1#ff8000, ChD#0000ff at 0 2.5 s");
        QCOMPARE(firstVoxels(temp, "a"), "0 1 | 4 5");
    }

    void imageJStatesChannels_data() {
        QTest::addColumn<QString>("labels");
        QTest::addColumn<quint32>("labelBytes");
        QTest::addColumn<QString>("expected");
        QTest::newRow("labels that repeat in each slice are names") << "abab" << 2U << "a#00ffff, b#ff0000";
        QTest::newRow("other labels are not") << "abcd" << 2U << "#00ffff, #ff0000";
        QTest::newRow("damage leaves the voxels readable") << "abab" << 1'000'000U << "-, -";
    }

    void imageJStatesChannels() {
        QFETCH(QString, labels);
        QFETCH(quint32, labelBytes);
        const auto ramp = [](char last) { return QByteArray(255, '\0') + last; };
        const QByteArray metadata = "JIJIlbal" + bytesOf<quint32>({4}) + "stul" + bytesOf<quint32>({2}) +
                                    bytesOf(std::vector<quint16>(labels.utf16(), labels.utf16() + 4)) + ramp(0) +
                                    ramp('\xff') + ramp('\xff') + ramp('\xff') + ramp(0) + ramp(0);
        TiffBytes file;
        const TagEntries tags{
            {TIFFTAG_IMAGEDESCRIPTION, file.text(QByteArray("ImageJ=1\nimages=4\nchannels=2\nslices=2\n") + '\0')},
            {50838, {TIFF_LONG, 7, file.put(bytesOf<quint32>({20, labelBytes, 2, 2, 2, 768, 768}))}},
            {50839, {TIFF_BYTE, static_cast<quint32>(metadata.size()), file.put(metadata)}}};
        for (int page = 0; page < 4; ++page) {
            file.addPage({file.put(plane(page))}, page == 0 ? tags : TagEntries());
        }
        QTEST(describeFrameAxes(TempFiles({{"a", file.bytes()}}).load("a").report.frameAxes), "expected");
    }

    void reads_data() {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("warning");
        QTest::addColumn<int>("frame");
        QTest::addColumn<int>("frames");
        addLsmRows();
        addStkRows();
        addOtherRows();
    }

    void reads() {
        QFETCH(const QByteArray, file);
        QFETCH(const QString, warning);
        QFETCH(const int, frame);
        const OpenedFile volume = TempFiles({{"a", file}}).load("a", {.frame = frame});
        QTEST(describe(volume), "expected");
        QTEST(volume.report.frameCount, "frames");
        QVERIFY(warnsOf(volume.report, warning));
    }

    void refuses_data() {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<QString>("cause");
        QTest::newRow("LSM cut") << lsmFile({}).chopped(40) << "truncated";
        QTest::newRow("LSM without a tile") << lsmFile({.tiles = 2, .missingPages = 2}) << "truncated";
        QTest::newRow("LSM strip past the end") << lsmFile({.channels = 1, .offsets = {8, 90000}}) << "truncated";
        QTest::newRow("LSM strip never written") << lsmFile({.channels = 1, .offsets = {8, 0}}) << "never written";
        QTest::newRow("STK cut") << stkFile({.missingPlanes = 1}) << "truncated";
    }

    void refuses() {
        QFETCH(const QByteArray, file);
        QFETCH(const QString, cause);
        const QString validationError = TempFiles({{"a", file}}).validationError("a");
        QVERIFY2(validationError.contains(cause), qPrintable(validationError));
    }

    void findsLsmStripsPastFourGigabytes() {
        // Two tiles at two times. The second tile's first time point was written before the first tile's second.
        constexpr qint64 turn = qint64{1} << 32;
        const std::array<qint64, 4> places{9000, turn + 8000, turn - 2, turn + 9500};
        const TempFiles temp(
            {{"a",
              lsmFile(
                  {.slices = 1, .channels = 1, .times = 2, .tiles = 2, .offsets = {places.begin(), places.end()}})}});
        QFile sparse(QString::fromStdString(temp.path("a")));
        QVERIFY(sparse.open(QIODevice::ReadWrite));
        for (int frame = 0; frame < 4; ++frame) {
            QVERIFY(sparse.seek(places.at(frame)) && sparse.write(plane(frame)) == 2 && sparse.flush());
        }
        for (int frame = 0; frame < 4; ++frame) {
            QCOMPARE(describe(temp.load("a", {.frame = frame})), planes({frame}, lsmSpacing));
        }
    }
};

QTEST_GUILESS_MAIN(VendorTiffTest)
#include "VendorTiffTest.moc"
