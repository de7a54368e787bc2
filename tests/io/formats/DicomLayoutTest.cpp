#include "tests/io/support/DicomImages.h"

#include <QTest>

#include <numeric>

using namespace raysum;
using namespace raysum::test;
using namespace raysum::test::tags;

namespace {

constexpr std::uint32_t csaImageHeader = 0x0029'1010;
constexpr std::uint32_t sliceVector = 0x0054'0080;

/// The values from `first` on.
QByteArray ramp(std::size_t count, quint16 first = 1) {
    std::vector<quint16> values(count);
    std::iota(values.begin(), values.end(), first);
    return bytesOf(values);
}

QByteArray csaHeader(const QMap<QByteArray, QByteArrayList>& fields) {
    QByteArray bytes = "SV10\4\3\2\1" + bytesOf<qint32>({static_cast<qint32>(fields.size()), 77});
    for (const auto& [name, items] : fields.asKeyValueRange()) {
        const auto count = static_cast<qint32>(items.size());
        bytes += name.leftJustified(64, '\0') + bytesOf<qint32>({count, 0, 0, count, 77});
        for (const QByteArray& item : items) {
            const auto length = static_cast<qint32>(item.size() + 1);
            bytes += bytesOf<qint32>({length, length, 77, length}) + item + QByteArray(4 - item.size() % 4, '\0');
        }
    }
    return bytes;
}

QByteArray mosaicHeader(const QByteArray& count, const QByteArray& normalZ) {
    return csaHeader({{"EchoLinePosition", {"32"}},
                      {"NumberOfImagesInMosaic", {count}},
                      {"SliceNormalVector", {"0", "0", normalZ}}});
}

/// Three slices of 2×1 pixels, in a grid of 2×2.
Elements mosaic(const Elements& changes = {}, qint16 first = 1) {
    return slice(10, first,
                 with({{imageType, R"(ORIGINAL\PRIMARY\M\MOSAIC)"},
                       {modality, "MR"},
                       {sliceSpacing, "3"},
                       {instanceNumber, QByteArray::number(first)},
                       {columns, word(4)},
                       {rows, word(2)},
                       {0x0029'0010, "SIEMENS CSA HEADER"},
                       {csaImageHeader, mosaicHeader("3  ", "1.0")},
                       {pixels, ramp(8, first)}},
                      changes));
}

/// Four images of one pixel, with these frame vectors.
Files nuclear(const QList<std::pair<std::uint32_t, std::vector<quint16>>>& vectors, const char* gap = "4") {
    Elements elements{{modality, "NM"},
                      {position, {}},
                      {orientation, {}},
                      {sliceSpacing, gap},
                      {frameCount, "4"},
                      {columns, word(1)},
                      {0x0054'0022, sequence({{{position, R"(1\2\3)"}, {orientation, R"(1\0\0\0\1\0)"}}})},
                      {pixels, ramp(4)}};
    for (const auto& [tag, numbers] : vectors) {
        elements[0x0028'0009] += bytesOf<quint16>({0x0054, static_cast<quint16>(tag)});
        elements[tag] = bytesOf(numbers);
    }
    return numbered({slice(0, 1, elements)});
}

void addRow(const char* name, const Files& files, const QString& values, const QString& place,
            const QString& warning = {}) {
    QTest::newRow(name) << files << values << place << warning;
}

void addMosaicRows() {
    const auto uihSlice = [](const char* where) { return Elements{{position, where}}; };
    // The corner moves by half of what the mosaic is larger than a slice: 1 column of 0.5 mm, and half a row of 0.75.
    const QString corner = "at 0.5 0.375 10";
    addRow("a mosaic", numbered({mosaic()}), "1 2 3 4 5 6", corner);
    addRow("a mosaic that runs against its normal", numbered({mosaic({{csaImageHeader, mosaicHeader("3", "-1")}})}),
           "5 6 3 4 1 2", "at 0.5 0.375 4");
    addRow("mosaics are frames", numbered({mosaic({}, 11), mosaic()}), "1 2 3 4 5 6 | 11 12 13 14 15 16", corner);
    addRow("a mosaic with only the private count",
           numbered({mosaic({{csaImageHeader, {}}, {0x0019'0010, "SIEMENS MR HEADER"}, {0x0019'100a, word(4)}})}),
           "1 2 3 4 5 6 7 8", corner, "reverse order");
    for (const char* count : {"9", "0", "1e30"}) {
        addRow(qPrintable(QString("a mosaic that claims %1 slices").arg(count)),
               numbered({mosaic({{csaImageHeader, mosaicHeader(count, "1")}})}), "1 2 3 4 5 6 7 8", "at 0 0 10",
               "not taken apart");
    }
    addRow("a UIH grid need not be square",
           numbered({mosaic({{imageType, R"(ORIGINAL\PRIMARY\M\VFRAME)"},
                             {csaImageHeader, {}},
                             {0x0065'0010, "Image Private Header"},
                             {0x0065'1050, "2"},
                             {0x0065'1051, sequence({uihSlice(R"(1\2\8)"), uihSlice(R"(1\2\5)")})}})}),
           "3 4 7 8 1 2 5 6", "at 1 2 5");
}

void addNuclearRows() {
    addRow("a SPECT", nuclear({{sliceVector, {1, 2, 3, 4}}}), "1 2 3 4", "at 1 2 3");
    addRow("a SPECT with a negative spacing", nuclear({{sliceVector, {1, 2, 3, 4}}}, "-4"), "4 3 2 1", "at 1 2 -9");
    addRow("gates are frames",
           nuclear({{0x0054'0060, {1, 1, 1, 1}}, {0x0054'0070, {2, 1, 2, 1}}, {sliceVector, {1, 1, 2, 2}}}),
           "2 4 | 1 3", "at 1 2 3");
    addRow("views are slices, and detectors frames",
           nuclear({{0x0054'0020, {1, 1, 2, 2}}, {0x0054'0090, {2, 1, 1, 2}}}), "2 1 | 3 4", "nowhere");
    addRow("planar images are frames", nuclear({{0x0054'0010, {1, 2, 1, 2}}, {0x0054'0100, {1, 1, 2, 2}}}),
           "1 | 3 | 2 | 4", "nowhere", "single slice");
    addRow("a short vector", nuclear({{sliceVector, {1, 2}}}), "1 2 3 4", "at 1 2 3", "too short");
}

} // namespace

class DicomLayoutTest : public QObject {
    Q_OBJECT

private slots:
    void unpacks_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("values");
        QTest::addColumn<QString>("place");
        QTest::addColumn<QString>("warning");
        addMosaicRows();
        addNuclearRows();
    }

    void unpacks() {
        QFETCH(const Files, files);
        QFETCH(const QString, warning);
        const QString found = describeFrames(files);
        QTEST(found.section(" ! ", 0, 0), "values");
        QTEST(describePosition(TempFiles(files).load("IM0").geometry).section(',', 0, 0), "place");
        QVERIFY2(warning.isEmpty() ? !found.contains('!') : found.contains(warning), qPrintable(found));
    }

    void survivesADamagedCsaHeader() {
        const QByteArray whole = mosaicHeader("3", "1");
        for (qsizetype at = 4; at < whole.size(); at += 4) {
            for (const QByteArray& header : {whole.first(at), QByteArray(whole).replace(at, 4, "\xff\xff\xff\xff")}) {
                QVERIFY(describeFrames(numbered({mosaic({{csaImageHeader, header}})})).startsWith("1 2 3 4 5 6"));
            }
        }
    }

    void readsNamesInTheirScript_data() {
        QTest::addColumn<QByteArray>("terms");
        QTest::addColumn<QByteArray>("hex");
        QTest::addColumn<QString>("name");
        const auto add = [](const char* row, const char* terms, const char* hex, const char* name) {
            QTest::newRow(row) << QByteArray(terms) << QByteArray(hex) << QString(name);
        };
        add("Latin-1", "ISO_IR 100", "53636845e4", "SchEä");
        add("Latin-2", "ISO_IR 101", "47b36f7761", "Głowa");
        add("Cyrillic", "ISO_IR 144", "b3dedbded2d0", "Голова");
        add("UTF-8", "ISO_IR 192", "e9a0ad", "頭");
        add("GB18030", "GB18030", "cdb7b2bf", "头部");
        add("kanji", R"(\ISO 2022 IR 87)", "411b24423b3345441b284242", "A山田B");
        add("rare kanji", R"(\ISO 2022 IR 87\ISO 2022 IR 159)", "1b2428443021 1b2842", "丂");
        add("katakana and kanji", R"(ISO 2022 IR 13\ISO 2022 IR 87)", "d4cf1b24423b33c01b284a41", "ﾔﾏ山ﾀA");
        add("Korean", R"(\ISO 2022 IR 149)", "411b242943c8abb1e6", "A홍길");
        add("Korean without its escape", R"(\ISO 2022 IR 149)", "c8abb1e6", "홍길");
        add("Chinese", R"(\ISO 2022 IR 58)", "1b242941cdb7b2bf", "头部");
        add("two alphabets", R"(ISO 2022 IR 100\ISO 2022 IR 126)", "e41b2d46e4", "äδ");
    }

    void readsNamesInTheirScript() {
        QFETCH(const QByteArray, terms);
        QFETCH(const QByteArray, hex);
        QFETCH(const QString, name);
        const Files files = numbered({slice(0, 1, {{0x0008'0005, terms}, {0x0008'103e, QByteArray::fromHex(hex)}}),
                                      slice(0, 2, {{seriesUid, "1.2"}})});
        QVERIFY2(describeFrames(files).contains("CT: " + name + '"'), qPrintable(describeFrames(files)));
    }

    void ignoresThePreamble_data() {
        QTest::addColumn<QByteArray>("start");
        QTest::newRow("NIfTI") << bytesOf<qint32>({348});
        QTest::newRow("TIFF") << QByteArray("II*\0\10\0\0\0", 8);
        QTest::newRow("zip") << QByteArray("PK\3\4");
        QTest::newRow("NRRD") << QByteArray("NRRD0004\n");
        QTest::newRow("HDF5") << QByteArray("\x89HDF\r\n\x1a\n");
        QTest::newRow("MRC") << bytesOf<qint32>({2, 2, 2, 1, 0, 0, 0, 2, 2, 2, 0, 0, 0, 0, 0, 0, 1, 2, 3});
    }

    void ignoresThePreamble() {
        QFETCH(const QByteArray, start);
        const TempFiles temp({{"a", dicomFile(slice(0, 7)).replace(0, start.size(), start)}});
        QVERIFY(describe(temp.load("a")).endsWith("mm: 7 -7"));
    }

    void leavesOtherFilesThatLookAlike() {
        // Sizes of 8 and 4 read as the element (0008,0000) and its length.
        const QByteArray mrc = bytesOf<qint32>({8, 4, 1, 1, 0, 0, 0, 8, 4, 1, 0, 0, 0, 0, 0, 0, 1, 2, 3});
        const QByteArray nrrd = QByteArray("NRRD0004\n#").leftJustified(128) +
                                "DICM\ntype: uint8\ndimension: 2\nsizes: 2 1\nencoding: raw\n\nab";
        const TempFiles temp({{"a.mrc", mrc.leftJustified(1024, '\0') + ramp(32)},
                              {"a.nrrd", nrrd},
                              {"a.raw", bytesOf<quint16>({8, 5, 6, 0}) + QByteArray(600, '\0')}});
        QCOMPARE(temp.load("a.mrc").size(), (Size3{8, 4, 1}));
        QVERIFY(describe(temp.load("a.nrrd")).endsWith("97 98"));
        QVERIFY(temp.validationError("a.raw").contains("--raw"));
    }
};

QTEST_GUILESS_MAIN(DicomLayoutTest)
#include "DicomLayoutTest.moc"
