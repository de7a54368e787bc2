#include "io/FormatRegistry.h"
#include "tests/io/support/DicomImages.h"

#include <QTest>

#include <gdcmcharls/charls.h>

#include <random>

using namespace raysum;
using namespace raysum::test;
using namespace raysum::test::tags;

namespace {

constexpr std::uint32_t mappings = 0x0040'9096;
constexpr std::uint32_t modalityLut = 0x0028'3000;
constexpr std::uint32_t rescaleType = 0x0028'1054;
constexpr std::uint32_t paddingValue = 0x0028'0120;
constexpr std::uint32_t paddingLimit = 0x0028'0121;

QByteArray signedWord(qint16 value) {
    return bytesOf<qint16>({value});
}

Elements line(double factor, double offset, qint16 first = -100, qint16 last = 100) {
    return {{0x0040'9210, "T1"},
            {0x0040'9211, signedWord(last)},
            {0x0040'9216, signedWord(first)},
            {0x0040'9224, bytesOf<double>({offset})},
            {0x0040'9225, bytesOf<double>({factor})}};
}

QByteArray lookupTable(qint16 bits, const QByteArray& entries) {
    return sequence({{{0x0028'3002, bytesOf<qint16>({3, -1, bits})}, {0x0028'3006, entries}}});
}

/// The segments are already packed.
QByteArray runLengthImage(const QByteArrayList& hexSegments) {
    std::vector<quint32> header{static_cast<quint32>(hexSegments.size())};
    QByteArray segments;
    for (const QByteArray& hex : hexSegments) {
        header.push_back(static_cast<quint32>(64 + segments.size()));
        segments += QByteArray::fromHex(hex);
    }
    header.resize(16);
    return bytesOf(header) + segments;
}

/// Compresses with these thresholds, and then leaves them unstated, as defaults are.
QByteArray jpegLsImage(const QByteArray& samples, JlsParameters parameters) {
    QByteArray packed(2 * samples.size() + 1000, '\0');
    std::size_t size = 0;
    JpegLsEncode(packed.data(), packed.size(), &size, samples.data(), samples.size(), &parameters, nullptr);
    packed.truncate(static_cast<qsizetype>(size));
    const qsizetype presets = packed.indexOf(QByteArray::fromHex("fff8000d01"));
    return presets < 0 ? packed : packed.remove(presets, 15);
}

/// The elements must not pass through GDCM's encoder, which refuses some of these formats.
Files compressed(const Elements& changes, const QByteArray& syntax, const QByteArray& image) {
    const QByteArray uid = syntax + QByteArray(syntax.size() % 2, '\0');
    const QByteArray header = transcoded(dicomFile(slice(0, 1, changes)), "1.2.840.10008.1.2.1");
    const qsizetype start = header.indexOf(QByteArray::fromHex("080016005549"));
    const qsizetype end = header.indexOf(QByteArray::fromHex("e07f1000"));
    return {{"a", QByteArray(128, '\0') + "DICM" + QByteArray::fromHex("020010005549") +
                      word(static_cast<quint16>(uid.size())) + uid + header.sliced(start, end - start) +
                      QByteArray::fromHex("e07f10004f420000ffffffff") + dataSet({{0xfffe'e000, ""}}) +
                      dataSet({{0xfffe'e000, image}, {0xfffe'e0dd, ""}})}};
}

Elements colors(quint16 bits) {
    return {{samplesPerPixel, word(3)}, {photometric, "RGB "},
            {planar, word(0)},          {bitsAllocated, word(bits)},
            {bitsStored, word(bits)},   {highBit, word(bits - 1)},
            {isSigned, word(0)},        {pixels, QByteArray(6 * bits / 8, '\0')}};
}

} // namespace

class DicomValuesTest : public QObject {
    Q_OBJECT

private slots:
    void scales_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* name, const Elements& changes, const char* expected) {
            QTest::newRow(name) << pair(with({{modality, "MR"}}, changes)) << QString(expected);
        };
        const QByteArray half = sequence({line(0.5, 10)});
        const char* halved = "10.5 9.5 11 9";
        add("a mapping", {{mappings, half}}, halved);
        add("a mapping beside an identity", {{mappings, half}, {slope, "1"}, {intercept, "0"}}, halved);
        add("a mapping that repeats the rescale", {{mappings, half}, {slope, "0.5"}, {intercept, "10"}}, halved);
        add("a mapping in the shared groups", {{0x5200'9229, sequence({{{mappings, half}}})}}, halved);
        add("a rescale wins", {{mappings, half}, {slope, "2"}},
            "2 -2 4 -4 ! values follow its rescale or lookup table, not its real-world value mappings");
        add("two mappings", {{mappings, sequence({line(2, 0), line(3, 0)})}},
            R"(2 -2 4 -4 ! it has 2 real-world value mappings; values follow "T1")");
        add("a mapping in pieces", {{mappings, sequence({line(2, 0, 0, 9), line(3, 0, -9, -1)})}},
            R"(2 -3 4 -6 ! it has 2 real-world value mappings; values follow "T1" and 1 more for other stored values)");
        add("a mapping by a table",
            {{mappings,
              sequence({{{0x0040'9216, signedWord(-2)}, {0x0040'9212, bytesOf<double>({0.5, 1, 2, 4, 8})}}})}},
            "4 1 8 0.5");
        add("a modality table holds its ends", {{modalityLut, lookupTable(16, bytesOf<quint16>({7, 8, 60000}))}},
            "60000 7 60000 7");
        add("a modality table of bytes", {{modalityLut, lookupTable(8, "\1\2\3")}}, "3 1 3 1");
        QTest::newRow("a slope of 1 among others is a rescale")
            << numbered({slice(0, 1, {{modality, "PT"}, {mappings, sequence({line(1, 0)})}}),
                         slice(2, 2, {{modality, "PT"}, {mappings, half}, {slope, "3"}})})
            << "1 -1 6 -6 ! values follow its rescale or lookup table, not its real-world value mappings";
        const auto frame = [](double factor) { return Elements{{mappings, sequence({line(factor, 0)})}}; };
        QTest::newRow("a mapping for each frame") << numbered({slice(0, 1,
                                                                     {{frameCount, "2"},
                                                                      {position, {}},
                                                                      {0x5200'9230, sequence({frame(2), frame(10)})},
                                                                      {pixels, bytesOf<qint16>({1, 2, 3, 4})}})})
                                                  << "2 4 30 40";
    }

    void scales() {
        QFETCH(const Files, files);
        QTEST(describeFrames(files), "expected");
    }

    void refusesAShortTable() {
        QVERIFY(
            TempFiles(pair({{modalityLut, lookupTable(16, word(1))}})).validationError("IM0").contains("lookup table"));
    }

    void marksPadding_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* name, const Files& files, const char* expected) {
            QTest::newRow(name) << files << QString(expected);
        };
        const auto scaled = [](const char* first, const char* second) {
            const Elements padded{{paddingValue, signedWord(-2000)}, {pixels, bytesOf<qint16>({-2000, -1000})}};
            return numbered(
                {slice(0, 1, with(padded, {{slope, first}})), slice(2, 2, with(padded, {{slope, second}}))});
        };
        add("none", pair({}), "none: 1 -1 2 -2");
        add("stored values", pair({{paddingValue, signedWord(-2)}, {intercept, "10"}}), "-2 to -2: 11 9 12 8");
        add("unsigned", pair({{paddingValue, signedWord(-2)}, {isSigned, word(0)}}), "65534 to 65534: 1 65535 2 65534");
        add("a range that falls", pair({{paddingValue, signedWord(0)}, {paddingLimit, signedWord(-5)}}),
            "-5 to 0: 1 -1 2 -2");
        add("a sign in the twelfth bit",
            pair({{paddingValue, word(0x800)}, {bitsStored, word(12)}, {highBit, word(11)}}),
            "-2048 to -2048: 1 -1 2 -2");
        add("the background of a label map",
            numbered({slice(0, 1, {{0x0062'0001, "LABELMAP"}, {paddingValue, word(1)}})}), "none: 1 -1");
        add("floats",
            numbered({slice(0, 1,
                            {{bitsAllocated, word(32)},
                             {pixels, {}},
                             {0x7fe0'0008, bytesOf<float>({0.25, -3})},
                             {0x0028'0122, bytesOf<float>({-3})},
                             {0x0028'0124, bytesOf<float>({-2.5})}})}),
            "-3 to -2.5: 0.25 -3");
        add("scales that leave the padding below air", scaled("1", "0.75"), "-2000 to -1500: -2000 -1000 -1500 -750");
        add("scales that would put data between the paddings", scaled("1", "0.25"),
            "-2000 to -2000: -2000 -1000 -2000 -250");
    }

    void marksPadding() {
        QFETCH(const Files, files);
        const TempFiles temp(files);
        const std::optional<Interval> padding = openReader({.path = temp.path({})}, ignoreProgress)->header().padding;
        const QString range = padding ? QString("%1 to %2").arg(padding->low).arg(padding->high) : "none";
        QTEST(range + describe(temp.load({})).section("mm", 1), "expected");
    }

    void knowsHounsfieldUnits_data() {
        QTest::addColumn<Elements>("changes");
        QTest::addColumn<bool>("expected");
        QTest::newRow("a CT without a type") << Elements{{intercept, "0"}} << true;
        QTest::newRow("a stated type") << Elements{{modality, "OT"}, {rescaleType, "HU"}} << true;
        const Elements localiser{{imageType, R"(ORIGINAL\PRIMARY\LOCALIZER)"}};
        QTest::newRow("a localiser") << localiser << false;
        QTest::newRow("a localiser with a scanner's intercept") << with(localiser, {{intercept, "-1024"}}) << true;
        QTest::newRow("an iodine map") << Elements{{rescaleType, "MGML"}} << false;
        QTest::newRow("an unspecified type") << Elements{{rescaleType, "US"}} << false;
        QTest::newRow("several energies") << Elements{{0x0018'9361, "YES"}} << false;
        QTest::newRow("a screenshot") << Elements{{sopClass, "1.2.840.10008.5.1.4.1.1.7"}} << false;
    }

    void knowsHounsfieldUnits() {
        QFETCH(const Elements, changes);
        QTEST(TempFiles(pair(changes)).load({}).hounsfield, "expected");
    }

    void decodesDeepColorsInRle() {
        const auto decoded = [](quint16 bits, const QByteArrayList& segments) {
            return describeFrames(compressed(colors(bits), "1.2.840.10008.1.2.5", runLengthImage(segments)));
        };
        // The first pixel is red and the second green: 1000 or 1,000,000 each.
        const QByteArray zeros = "ff00";
        QVERIFY(decoded(16, {"010300", "01e800", "010003", "800100e8", zeros, zeros}).startsWith("299 587 !"));
        QVERIFY(decoded(32, {zeros, "010f00", "014200", "014000", zeros, "01000f", "010042", "010040", zeros, zeros,
                             zeros, zeros})
                    .startsWith("299000 587000 !"));
        const Files cut = compressed({}, "1.2.840.10008.1.2.5", runLengthImage({"0001", zeros}));
        QVERIFY(TempFiles(cut).validationError("a").contains("damaged"));
    }

    void decodesOddDepthsInJpegLs_data() {
        QTest::addColumn<int>("bits");
        QTest::addColumn<int>("thirdThreshold");
        // ITU-T T.87, C.2.4.1.1.1: the larger of 4 and 21 over 256 / 2^bits. The other two are 2 and 3.
        QTest::newRow("7 bits") << 7 << 10;
        QTest::newRow("6 bits") << 6 << 5;
        QTest::newRow("3 bits") << 3 << 4;
        QTest::newRow("7 bits from an old CharLS") << 7 << 4;
    }

    void decodesOddDepthsInJpegLs() {
        QFETCH(const int, bits);
        QFETCH(const int, thirdThreshold);
        QByteArray samples(32 * 32, '\0');
        std::minstd_rand random(bits);
        std::ranges::generate(samples, [&] { return static_cast<char>(random() % (1U << bits) / 4); });
        JlsParameters parameters{};
        parameters.width = parameters.height = 32;
        parameters.bitsPerSample = bits;
        parameters.components = 1;
        parameters.custom = {(1 << bits) - 1, 2, 3, thirdThreshold, 64};
        const Elements format{
            {rows, word(32)}, {columns, word(32)}, {isSigned, word(0)}, {pixels, QByteArray(2048, '\0')}};
        const OpenedFile volume =
            TempFiles(compressed(format, "1.2.840.10008.1.2.4.80", jpegLsImage(samples, parameters))).load("a");
        QVERIFY(std::ranges::equal(volume.voxels.as<quint16>(), samples));
    }

    void decodesPlanesOfColorInJpegLs() {
        JlsParameters parameters{};
        parameters.width = 2;
        parameters.height = 1;
        parameters.bitsPerSample = 10;
        parameters.components = 3;
        const QByteArray image = jpegLsImage(bytesOf<quint16>({1000, 0, 0, 1000, 0, 0}), parameters);
        QVERIFY(describeFrames(compressed(colors(16), "1.2.840.10008.1.2.4.80", image)).startsWith("299 587 !"));
    }
};

QTEST_GUILESS_MAIN(DicomValuesTest)
#include "DicomValuesTest.moc"
