#include "tests/io/support/DicomImages.h"

#include <QTest>

using namespace raysum;
using namespace raysum::test;
using namespace raysum::test::tags;

namespace {

constexpr std::uint32_t bValue = 0x0018'9087;
constexpr std::uint32_t triggerTime = 0x0018'1060;
constexpr std::uint32_t frameContent = 0x0020'9111;

using Tagger = std::function<Elements(int volume, int z)>;

QByteArray text(double number) {
    return QByteArray::number(number);
}

Elements dot(double z, int value, const Elements& changes) {
    return slice(z, static_cast<qint16>(value),
                 with({{columns, word(1)}, {pixels, word(static_cast<quint16>(value))}}, changes));
}

/// Three volumes of four slices, whose one pixel is 10 (volume + 1) + z. Unless `tagsOf` sets them, the numbers put the
/// volumes in another order at each position.
Files volumes(const Tagger& tagsOf, const QList<int>& missing = {}) {
    QList<Elements> images;
    for (int index = 0; index < 12; ++index) {
        const int volume = index / 4;
        const int z = index % 4;
        if (const int value = 10 * (volume + 1) + z; !missing.contains(value)) {
            const Elements number{{instanceNumber, text(100 * ((volume + z) % 3) + z * z)}};
            images.append(dot(2 * z, value, with(number, tagsOf(volume, z))));
        }
    }
    return numbered(images);
}

Elements byB(int volume, int /*z*/) {
    return {{bValue, bytesOf<double>({500.0 * volume})}};
}

/// One file of the same volumes, with the images in a mixed order.
Files enhanced(const Tagger& groupsOf, const Elements& changes = {}) {
    QList<Elements> groups;
    QByteArray values;
    for (const int index : {7, 0, 9, 2, 4, 11, 1, 10, 8, 3, 5, 6}) {
        const int z = index % 4;
        groups.append(with({{0x0020'9113, sequence({{{position, R"(0\0\)" + text(2 * z)}}})}}, groupsOf(index / 4, z)));
        values += word(static_cast<quint16>(10 * (index / 4 + 1) + z));
    }
    return numbered(
        {dot(0, 0, with({{frameCount, "12"}, {0x5200'9230, sequence(groups)}, {pixels, values}}, changes))});
}

/// Acquisitions at the given depths, whose pixels are their numbers.
Files passes(const QList<QList<double>>& depths, const Elements& changes = {{thickness, "2"}}) {
    QList<Elements> images;
    for (int pass = 1; const QList<double>& own : depths) {
        for (const double z : own) {
            images.append(
                dot(z, pass, with({{acquisition, text(pass)}, {instanceNumber, text(images.size() + 1)}}, changes)));
        }
        ++pass;
    }
    return numbered(images);
}

const QString sorted = "10 11 12 13 | 20 21 22 23 | 30 31 32 33";

void addRow(const char* name, const Files& files, const QString& values = sorted, const QString& warning = {}) {
    QTest::newRow(name) << files << values << warning;
}

void addLabelRows() {
    const auto addText = [](const char* name, std::uint32_t tag, const Elements& more = {}) {
        addRow(name, volumes([&](int volume, int) { return with({{tag, text(1 + volume)}}, more); }));
    };
    addRow("b-value", volumes(byB));
    addText("echo number", 0x0018'0086);
    addText("echo time", 0x0018'0081);
    addText("inversion time", 0x0018'0082);
    addText("trigger time", triggerTime);
    addText("temporal position", 0x0020'0100);
    addText("acquisition", acquisition);
    addText("Siemens' b-value in the second block", 0x0019'110c,
            {{0x0019'0010, "OTHER"}, {0x0019'0011, "SIEMENS MR HEADER"}});
    addText("GE's b-value", 0x0043'1039, {{0x0043'0010, "GEMS_PARM_01"}});
    addText("GE's direction without its creator", 0x0019'10bc);
    addRow("Philips' b-value", volumes([](int volume, int) {
               return Elements{{0x2001'0010, "Philips Imaging DD 001"},
                               {0x2001'1003, bytesOf<float>({static_cast<float>(volume)})}};
           }));
    addRow("directions that differ in their last digits", volumes([](int volume, int z) {
               return Elements{{0x0018'9089, bytesOf<double>({0, 0.3 * volume + 1e-7 * z, 0.5})}};
           }));
    addRow("magnitude, phase and real part", volumes([](int volume, int) {
               return Elements{{imageType, R"(ORIGINAL\PRIMARY\)" + QByteArray(1, "MPR"[volume])}};
           }));
    addRow("gates of a PET", volumes([](int volume, int z) {
               return Elements{{0x0054'0081, word(4)}, {0x0054'1330, word(static_cast<quint16>(4 * volume + z + 1))}};
           }));
    addRow("trigger times that follow the pulse",
           volumes([](int volume, int z) { return Elements{{triggerTime, text(volume * (300 + 7 * z))}}; }));
    addRow("times of day",
           volumes([](int volume, int z) { return Elements{{0x0008'0032, text(101500 + 5 * volume + z)}}; }));
    addRow("b-values keep the order of the scan", volumes([](int volume, int z) {
               return with(byB(2 - volume, z), {{instanceNumber, text(4 * volume + z)}});
           }));
    addRow("an acquisition number that cuts across volumes", volumes([](int volume, int z) {
               return Elements{{instanceNumber, text(3 * z + volume)}, {acquisition, volume == 0 && z > 1 ? "2" : "1"}};
           }),
           sorted, "only their numbers");
    addRow("an acquisition number that changes within volumes", volumes([](int volume, int z) {
               return with(byB(volume, z), {{acquisition, text(std::floor((4 * volume + z) / 3.0))}});
           }));
    addRow("a trigger time that varies along the slices",
           volumes([](int volume, int z) { return Elements{{triggerTime, text(z)}, {acquisition, text(volume)}}; }));
    addRow("dimension indices",
           enhanced(
               [](quint32 volume, quint32 z) {
                   return Elements{{frameContent, sequence({{{0x0020'9157, bytesOf<quint32>({z + 1, volume + 1})}}})}};
               },
               {{0x0020'9222, sequence({{{0x0020'9165, bytesOf<quint16>({0x20, 0x9057})}},
                                        {{0x0020'9165, bytesOf<quint16>({0x2005, 0x1429})}}})}}));
    addRow("directions in functional groups", enhanced([](int volume, int) {
               const QByteArray direction = sequence({{{0x0018'9089, bytesOf<double>({0.4 * volume, 0, 0})}}});
               return Elements{{0x0018'9117, sequence({{{0x0018'9076, direction}}})}};
           }));
    addRow("a cine of one slice", numbered({dot(0, 2, {{triggerTime, "40"}}), dot(0, 1, {{triggerTime, "0"}})}),
           "1 | 2", "single slice");
}

void addMissingRows() {
    const auto byVolume = [](int first) {
        return [=](int volume, int z) { return Elements{{instanceNumber, text(first + 4 * volume + z)}}; };
    };
    const auto byPosition = [](int volume, int z) { return Elements{{instanceNumber, text(1 + 3 * z + volume)}}; };
    const QString noFirst = "0 11 12 13 | 20 21 22 23 | 30 31 32 33";
    addRow("missing images stay blank", volumes(byB, {11, 22}), "10 0 12 13 | 20 21 0 23 | 30 31 32 33",
           "2 missing images");
    addRow("numbers through each volume show a gap", volumes(byVolume(1), {21}),
           "10 11 12 13 | 20 0 22 23 | 30 31 32 33", "frame 1");
    addRow("the lowest number is missing", volumes(byVolume(101), {10}), noFirst, "left blank");
    addRow("numbers through each position show a gap", volumes(byPosition, {10}), noFirst, "left blank");
    addRow("a scan that was stopped", volumes(byVolume(1), {31, 32, 33}), "10 11 12 13 | 20 21 22 23",
           "left out: 1 image");
    addRow("nothing shows which image is missing",
           volumes([](int volume, int z) { return Elements{{instanceNumber, text(50 * volume + z)}}; }, {13}),
           "10 11 12 | 20 21 22 | 30 31 32", "left out: 2 images");
}

void addPassRows() {
    const QString parted = "interleave or overlap";
    const QList<QList<double>> interleaved{{0, 2, 4}, {1, 3, 5}};
    addRow("passes that interleave", passes(interleaved), "1 1 1", parted);
    addRow("passes that overlap", passes({{0, 2, 4, 6}, {4, 6, 8, 10, 12}}), "2 2 2 2 2", parted);
    addRow("passes of several steps", passes({{0, 2}, {4, 6}, {1, 3}, {5, 7}}), "1 1 2 2", parted);
    addRow("thick MR passes", passes(interleaved, {{modality, "MR"}, {thickness, "2"}}), "1 1 1", parted);
    addRow("the packages of an MR", passes(interleaved, {{modality, "MR"}, {thickness, "0.8"}}), "1 2 1 2 1 2");
    addRow("packages of slices that overlap", passes(interleaved, {{thickness, "2"}, {sliceSpacing, "1"}}),
           "1 2 1 2 1 2");
    addRow("steps that abut", passes({{0, 2}, {4, 6}, {8}}), "1 1 2 2 3");
    addRow("steps that share a slice", passes({{0, 2, 4}, {4, 6, 8}}), "1 1 1 2 2", "left out: 1 image");
    addRow("passes at the same positions", passes({{0, 2}, {0, 2}}), "1 1 | 2 2");
}

} // namespace

class DicomFramesTest : public QObject {
    Q_OBJECT

private slots:
    void sorts_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("values");
        QTest::addColumn<QString>("warning");
        addLabelRows();
        addMissingRows();
        addPassRows();
    }

    void sorts() {
        QFETCH(const Files, files);
        QFETCH(const QString, warning);
        const QString found = describeFrames(files);
        QTEST(found.section(" ! ", 0, 0), "values");
        QVERIFY2(warning.isEmpty() ? !found.contains('!') : found.contains(warning), qPrintable(found));
    }

    void opensTheOtherPass() {
        const Files files = passes({{0, 2}, {1, 3}});
        QVERIFY(describeFrames(files, {.series = 1}).startsWith("2 2 !"));
        const OpenedFile own = TempFiles(files).load("IM3");
        QVERIFY(describe(own).endsWith("mm: 2 2"));
        QVERIFY(warnsOf(own.report, "acquisition 2"));
    }
};

QTEST_GUILESS_MAIN(DicomFramesTest)
#include "DicomFramesTest.moc"
