// How each format's frames divide into channels and time points.

#include "tests/io/support/Channels.h"

#include "core/Error.h"
#include "io/VolumeLoader.h"
#include "tests/io/support/ArrayFiles.h"
#include "tests/io/support/DicomImages.h"
#include "tests/io/support/RasterFiles.h"
#include "tests/io/support/TiffFiles.h"
#include "tests/io/support/ZarrFiles.h"

#include <QTest>

#include <nifti1_io.h>

using namespace raysum;
using namespace raysum::test;
using namespace raysum::test::tags;

namespace {

const QString rgb = "red#ff0000, green#00ff00, blue#0000ff";

/// A file named "a" is opened itself, and others as their folder.
void addRow(const char* name, const Files& files, const QString& axes, const QString& values) {
    QTest::newRow(name) << files << axes << values;
}

void addRow(const char* name, const QByteArray& file, const QString& axes, const QString& values) {
    addRow(name, Files{{"a", file}}, axes, values);
}

QByteArray counting(int count) {
    QByteArray bytes;
    for (int value = 0; value < count; ++value) {
        bytes += static_cast<char>(value);
    }
    return bytes;
}

QByteArray describedTiff(int pages, const QByteArray& description) {
    return tiffFile(countingPages(pages, {.description = description}));
}

/// Two channels at two times, of two slices each.
QByteArray omeTiff(const QByteArray& attributes, const QByteArray& content) {
    return describedTiff(8, json("<OME><Image><Pixels SizeX='2' SizeY='1' SizeZ='2' SizeC='2' SizeT='2' " + attributes +
                                 ">" + content + "<TiffData/></Pixels></Image></OME>"));
}

void addTiffRows() {
    addRow("OME states names, RGBA and an interval",
           omeTiff("DimensionOrder='XYZCT' TimeIncrement='250' TimeIncrementUnit='ms'",
                   "<Channel Name='DAPI' Color='65535'><LightPath/></Channel><Channel Fluor='Cy5' Color='-16776961'/>"),
           "DAPI#0000ff, Cy5#ff0000 at 0 0.25 s", "0 2 | 4 6");
    addRow("OME's earliest planes overrule its interval",
           omeTiff("DimensionOrder='XYTCZ' TimeIncrement='1'", "<Plane TheT='1' DeltaT='3' DeltaTUnit='min'/><Plane "
                                                               "TheT='0' DeltaT='2'/><Plane TheT='1' DeltaT='90'/>"),
           "-, - at 2 90 s", "0 2 | 1 3");
    addRow("white for every channel says nothing",
           omeTiff("DimensionOrder='XYCZT'", "<Channel Name='a&#10;b' Color='-1'/><Channel Color='-1'/>"), "a b, -",
           "0 1 | 4 5");
    addRow("nor does grey for the only channel",
           describedTiff(1, json("<OME><Image><Pixels SizeX='2' SizeY='1' DimensionOrder='XYCZT'><Channel Name='a' "
                                 "Color='2155905279'/></Pixels></Image></OME>")),
           "a", "0");
    addRow("ImageJ's interval has a unit",
           describedTiff(8, "ImageJ=1\nimages=8\nchannels=2\nslices=2\nframes=2\nfinterval=2\ntunit=min\n"),
           "-, - at 0 120 s", "0 1 | 4 5");
    addRow("tifffile's time may run fastest", describedTiff(6, json("{'shape': [2, 3, 1, 2], 'axes': 'CTYX'}")), "-, -",
           "0 3 | 1 4 | 2 5");
    addRow("five bare axes are TCZYX", describedTiff(8, json("{'shape': [2, 2, 2, 1, 2]}")), "-, -", "0 2 | 4 6");
    addRow("grey samples are channels", tiffFile({{.samples = counting(4), .samplesPerPixel = 2}}), "-, -", "0 1");
    const TiffPage color{.samples = counting(6), .photometric = PHOTOMETRIC_RGB, .samplesPerPixel = 3};
    addRow("RGB TIFF", tiffFile({color}), rgb, "0 1 2");
    addRow("CMYK TIFF",
           tiffFile({{.samples = QByteArray::fromHex("ff0f000000000000"),
                      .photometric = PHOTOMETRIC_SEPARATED,
                      .samplesPerPixel = 4}}),
           rgb, "0 240 255");
}

QByteArray nifti(const std::array<short, 2>& frames, int timeUnit) {
    const nifti_1_header header{.sizeof_hdr = 348,
                                .dim = {5, 1, 1, 1, frames[0], frames[1]},
                                .datatype = DT_UINT8,
                                .pixdim = {1, 1, 1, 1, 500},
                                .vox_offset = 352,
                                .xyzt_units = static_cast<char>(NIFTI_UNITS_MM | timeUnit),
                                .magic = "n+1"};
    return QByteArray(reinterpret_cast<const char*>(&header), sizeof header) + QByteArray(4, '\0') + counting(6);
}

QByteArray nrrd(const QByteArray& sizes, const QByteArray& fields) {
    return "NRRD0004\ntype: uchar\nencoding: raw\ndimension: " + QByteArray::number(sizes.count(' ') + 1) +
           "\nsizes: " + sizes + '\n' + fields + "\n\n" + counting(6);
}

void addArrayRows() {
    addRow("NIfTI has time before components", nifti({3, 2}, NIFTI_UNITS_MSEC), "-, - at 0 0.5 1 s", "0 3 | 1 4 | 2 5");
    addRow("NIfTI without a unit has no times", nifti({2, 1}, 0), "-", "0 | 1");
    addRow("NRRD's vectors are channels",
           nrrd("2 1 1 1 3",
                "kinds: vector space space space time\nspacings: nan 1 1 1 4\nunits: \"\" \"\" \"\" \"\" \"s\""),
           "-, - at 0 4 8 s", "0 1 | 2 3 | 4 5");
    addRow("NRRD's list beside time is channels", nrrd("1 1 1 3 2", "kinds: space space space time list"), "-, -",
           "0 3 | 1 4 | 2 5");
    addRow("NRRD's list alone is time", nrrd("1 1 1 2", "kinds: space space space list"), "-", "0 | 1");
    addRow("RGB NRRD", nrrd("3 1 1 1 2", "kinds: RGB-color space space space time"), rgb, "0 1 2 | 3 4 5");
    addRow(
        "MetaImage's components",
        "NDims = 3\nDimSize = 1 1 1\nElementNumberOfChannels = 2\nElementType = MET_UCHAR\nElementDataFile = LOCAL\n" +
            counting(2),
        "-, -", "0 1");
    addRow("four of NumPy's dimensions start with time", npyFile("'|i1'", "2, 2, 2, 5", counting(40)), "-", "0 | 20");
    addRow("five are TCZYX", npyFile("'|i1'", "2, 2, 2, 2, 5", counting(80)), "-, -", "0 20 | 40 60");
    addRow("also in Fortran order", npyFile("'|i1'", "2, 2, 2, 2, 5", counting(80), true), "-, -", "0 2 | 1 3");
    addRow("NumPy's trailing colours", npyFile("'|u1'", "2, 2, 5, 3", counting(60)), rgb, "0 1 2");

    const QByteArray attributes = json(
        "{'multiscales':[{'axes':[{'name':'t','type':'time','unit':'minute'},{'name':'c','type':'channel'},'y','x'],"
        "'coordinateTransformations':[{'type':'scale','scale':[3,1,1,1]}],"
        "'datasets':[{'path':'0','coordinateTransformations':[{'type':'scale','scale':[0.5,1,1,1]}]}]}],"
        "'omero':{'channels':[{'label':'GFP','color':'00FF00'},{'color':'no colour'}]}}");
    addRow("OME-Zarr multiplies its scales of time",
           countingArray("0", {2, 2, 1, 2}, {1, 2, 1, 2}) + Files{{".zattrs", attributes}}, "GFP#00ff00, - at 0 90 s",
           "0 2 | 4 6");
    addRow(
        "a bare Zarr array's colours",
        Files{{".zarray", zarray("'dtype':'|u1', 'shape':[2,2,5,3], 'chunks':[2,2,5,3]")}, {"0.0.0.0", counting(60)}},
        rgb, "0 1 2");
}

void addPictureRows() {
    const QByteArray png = pngFile(1, {"\x0a\x14\x1e"}, 8, PngColor::Rgb);
    addRow("RGB PNG", png, rgb, "10 20 30");
    addRow("BMP stores blue first", bmpFile(1, 1, {"\x0a\x14\x1e"}, 24), rgb, "30 20 10");
    addRow("a folder of colour slices", Files{{"s1.png", png}, {"s2.png", png}}, rgb, "10 20 30");
    Files folder;
    for (int index = 0; index < 8; ++index) {
        folder.append({QString("c%1_t%2_z%3.png").arg(index / 4).arg(index / 2 % 2).arg(index % 2),
                       pngFile(1, {QByteArray(1, static_cast<char>(index))})});
    }
    addRow("the numbers in names count channels and times", folder, "-, -", "0 4 | 2 6");
}

void addDicomRows() {
    constexpr std::uint32_t acquisitionTime = 0x0008'0032;
    constexpr std::uint32_t echoTime = 0x0018'0081;
    constexpr std::uint32_t triggerTime = 0x0018'1060;
    QList<Elements> echoes;
    QList<Elements> dynamic;
    for (qint16 index = 0; index < 8; ++index) {
        echoes << slice(index % 2, index,
                        {{echoTime, index / 2 % 2 == 0 ? "10" : "80"}, {triggerTime, index < 4 ? "0" : "400"}});
        dynamic << slice(index % 4, index, {{acquisitionTime, index < 4 ? "095950" : "100020.5"}});
    }
    addRow("echoes are channels", numbered(echoes), "TE 10 ms, TE 80 ms at 0 0.4 s", "0 2 | 4 6");
    addRow("times of day count from the first", numbered(dynamic), "- at 0 30.5 s", "0 | 4");
    const auto colorImage = [](const char* kind, const char* hex) {
        return dicomFile(slice(0, 1, bytePixels(hex, {{samplesPerPixel, word(3)}, {photometric, kind}})));
    };
    addRow("RGB DICOM", colorImage("RGB ", "0a141e000000"), rgb, "10 20 30");
    // Y = 100, Cb = -20 and Cr = 50.
    addRow("YBR becomes RGB", colorImage("YBR_FULL", "646cb2000000"), rgb, "170 71 65");
    addRow("two pixels share their chroma", colorImage("YBR_FULL_422", "64006cb2"), rgb, "170 71 65");
    Elements palette{{photometric, "PALETTE COLOR "}};
    for (quint16 color = 0; color < 3; ++color) {
        palette[0x0028'1101 + color] = bytesOf<quint16>({2, 0, 16});
        palette[0x0028'1201 + color] = bytesOf<quint16>({0, static_cast<quint16>(0x1000 * (color + 1))});
    }
    addRow("a palette gives each colour", dicomFile(slice(0, 1, bytePixels("0100", palette))), rgb, "16 32 48");
}

} // namespace

class ChannelsTest : public QObject {
    Q_OBJECT

private slots:
    void tellsChannelsFromTimes_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("axes");
        QTest::addColumn<QString>("values");
        addTiffRows();
        addArrayRows();
        addPictureRows();
        addDicomRows();
    }

    void tellsChannelsFromTimes() {
        QFETCH(Files, files);
        const TempFiles temp(files);
        const QString name = files.front().name == "a" ? "a" : "";
        QTEST(describeFrameAxes(temp.load(name).report.frameAxes), "axes");
        QTEST(firstVoxels(temp, name), "values");
    }

    void jpegGivesEachColor() {
        const TempFiles temp({{"a", flatJpegFile("\xc8\x64\x28")}});
        const std::array expected{200, 100, 40};
        for (int color = 0; color < 3; ++color) {
            QVERIFY(std::abs(temp.load("a", {.channel = color}).voxels.valueAt(0) - expected.at(color)) <= 2);
        }
    }

    void colorIsLuminanceUnlessAChannelIsAskedFor() {
        const TempFiles temp({{"a", pngFile(1, {"\x64\xc8\x32"}, 8, PngColor::Rgb)}});
        QCOMPARE(temp.load("a").voxels.valueAt(0), 153);
        QVERIFY(warnsOf(temp.load("a").report, "luminance"));
        QVERIFY(warnsOf(temp.load("a", {.channel = 0}).report, ""));
    }

    void channelAndTimeReplaceTheirPartOfTheFrame() {
        const TempFiles temp({{"a", nifti({3, 2}, 0)}});
        QCOMPARE(temp.load("a", {.frame = 5, .channel = 0}).voxels.valueAt(0), 2);
        QCOMPARE(temp.load("a", {.frame = 5, .time = 1}).voxels.valueAt(0), 4);
        QVERIFY(temp.validationError("a", {.channel = 2}).contains("there is no --channel 2: it has 2 channels"));
        QVERIFY(temp.validationError("a", {.time = -1}).contains("there is no --time -1: it has 3 time points"));
    }

    void aLoaderGoesOnToAnotherFrame_data() {
        QTest::addColumn<bool>("isPhantom");
        QTest::newRow("a file") << false;
        QTest::newRow("a phantom") << true;
    }

    void aLoaderGoesOnToAnotherFrame() {
        QFETCH(bool, isPhantom);
        const TempFiles temp({{"a", nifti({3, 2}, 0)}});
        const SourceSettings next{.path = isPhantom ? "phantom:cells:16" : temp.path("a"), .channel = 1, .time = 2};
        VolumeLoader loader({.path = next.path}, ignoreProgress);
        const auto values = [&] { return describe(loader.read({0, loader.size().z}, ignoreProgress)); };
        const QString first = values();
        loader.setFrame(next, ignoreProgress);
        QCOMPARE(values(), describe(openWhole(next)));
        QCOMPARE_NE(values(), first);
        QVERIFY_THROWS_EXCEPTION(UsageError, loader.setFrame({.time = 8}, ignoreProgress));
    }

    void cellsHaveNamedChannelsThatMove() {
        const OpenedFile cells = openWhole({.path = "phantom:cells:32"});
        QCOMPARE(describeFrameAxes(cells.report.frameAxes), "Nuclei#2a7fff, Membranes#00ff00, Mitochondria#ff00ff at 0 "
                                                            "300 600 900 1200 1500 1800 2100 s");
        QSet<QString> frames;
        for (int frame = 0; frame < cells.report.frameCount; ++frame) {
            frames << describe(openWhole({.path = "phantom:cells:32", .frame = frame}));
        }
        QCOMPARE(frames.size(), 24);
    }
};

QTEST_GUILESS_MAIN(ChannelsTest)
#include "ChannelsTest.moc"
