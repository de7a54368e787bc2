#include "io/FormatRegistry.h"
#include "io/SeriesList.h"
#include "tests/io/support/Channels.h"
#include "tests/io/support/GermanLocale.h"
#include "tests/io/support/Hdf5Files.h"
#include "tests/io/support/TempFiles.h"

#include <QFile>
#include <QTest>

using namespace raysum;
using namespace raysum::test;
using hdf5::check;
using hdf5::Handle;

namespace {

Handle chunked(const Sizes& chunk) {
    Handle creation(H5Pcreate(H5P_DATASET_CREATE));
    check(H5Pset_chunk(creation.id(), static_cast<int>(chunk.size()), chunk.data()));
    return creation;
}

/// The file a.h5 in a folder of its own.
class Sample {
public:
    explicit Sample(hsize_t userBlock = 0) {
        const Handle creation(H5Pcreate(H5P_FILE_CREATE));
        check(H5Pset_userblock(creation.id(), userBlock));
        m_file.emplace(path(), creation.id());
    }

    [[nodiscard]] std::string path() const { return m_temp.path("a.h5"); }
    const Hdf5Writer* operator->() const { return &*m_file; }

    OpenedFile load(const SourceSettings& options = {}) { return closed().load("a.h5", options); }
    QString validationError(const SourceSettings& options = {}) { return closed().validationError("a.h5", options); }

private:
    const TempFiles& closed() {
        m_file.reset();
        return m_temp;
    }

    TempFiles m_temp{Files()};
    std::optional<Hdf5Writer> m_file;
};

using Numbers = std::vector<double>;
using Attributes = std::map<std::string, Numbers>;

/// Its unit is text of variable length, as h5py writes it.
void addVector(const Sample& sample, const std::string& name, const Numbers& values, const char* unit) {
    sample->addValues(name.c_str(), {values.size()}, values);
    const Handle text(H5Tcopy(H5T_C_S1));
    check(H5Tset_size(text.id(), H5T_VARIABLE));
    sample->note(name.c_str(), "units", text.id(), std::vector{unit});
}

} // namespace

class Hdf5Test : public QObject {
    Q_OBJECT

private slots:
    void readsTheGeometryOfItk() {
        Sample sample;
        sample->add("ITKImage/0/VoxelData", {2, 1, 2});
        sample->addValues("ITKImage/0/Spacing", {3}, {0.5, 0.75, 2});
        sample->addValues("ITKImage/0/Origin", {3}, {10, 20, 30});
        sample->addValues("ITKImage/0/Directions", {3, 3}, {0, 1, 0, -1, 0, 0, 0, 0, 1});
        const OpenedFile volume = sample.load();
        QCOMPARE(describe(volume), "2x1x2 int16, 0.5 0.75 2 mm: 0 1 2 3");
        QCOMPARE(describePosition(volume.geometry), "at 10 20 30, x 0 1 0, y -1 0 0, z 0 0 1");
    }

    void readsThePositionOfImaris() {
        Sample sample;
        sample->add("DataSet/ResolutionLevel 0/TimePoint 0/Channel 0/Data", {2, 2, 4});
        sample->add("DataSetInfo/Image/unused", {1});
        for (const std::string axis : {"0", "1", "2"}) {
            sample->note("DataSetInfo/Image", ("ExtMin" + axis).c_str(), H5T_C_S1, std::string("1000"));
            sample->note("DataSetInfo/Image", ("ExtMax" + axis).c_str(), H5T_C_S1, std::string("5000"));
        }
        QCOMPARE(describePosition(sample.load().geometry), "at 1.5 2 2, x 1 0 0, y 0 1 0, z 0 0 1");
    }

    void readsAWideLayerOfChunksInOnePass() {
        Sample sample;
        {
            const Handle creation = chunked({64, 64, 64});
            check(H5Pset_deflate(creation.id(), 1));
            const Handle dataset = sample->addEmpty("a", {64, 2048, 2048}, H5T_STD_U8LE, creation.id());
            const Handle corner = spaceOf({64, 2048, 2048});
            const Sizes origin{0, 0, 0};
            const char value = 1;
            check(H5Sselect_elements(corner.id(), H5S_SELECT_SET, 1, origin.data()));
            check(H5Dwrite(dataset.id(), H5T_NATIVE_CHAR, spaceOf({1}).id(), corner.id(), H5P_DEFAULT, &value));
        }
        QCOMPARE(sample.load({.crop = Box{{0, 1}, {0, 1}, {0, 1}}}).voxels.valueAt(0), 1);
        QCOMPARE(openReader({.path = sample.path()}, ignoreProgress)->header().slicesPerRead, 64);
    }

    void reads_data() {
        QTest::addColumn<Sizes>("sizes");
        QTest::addColumn<hid_t>("type");
        QTest::addColumn<int>("frame");
        QTest::addColumn<QString>("expected");
        QTest::newRow("big-endian") << Sizes{2, 1, 2} << H5T_STD_U16BE << 0 << "2x1x2 uint16, ? ? ? mm: 0 1 2 3";
        QTest::newRow("64-bit integers") << Sizes{2, 1, 2} << H5T_STD_I64LE << 0 << "2x1x2 float64, ? ? ? mm: 0 1 2 3";
        QTest::newRow("half floats") << Sizes{2, 1, 2} << H5T_IEEE_F16LE << 0 << "2x1x2 float32, ? ? ? mm: 0 1 2 3";
        QTest::newRow("a picture") << Sizes{2, 3} << H5T_STD_I8LE << 0 << "3x2x1 int8, ? ? ? mm: 0 1 2 3 4 5";
        QTest::newRow("frames") << Sizes{2, 1, 2, 2, 2} << H5T_STD_I32LE << 1
                                << "2x2x2 int32, ? ? ? mm: 8 9 10 11 12 13 14 15";
        QTest::newRow("channels last") << Sizes{1, 1, 5, 2} << H5T_STD_U8LE << 1 << "5x1x1 uint8, ? ? ? mm: 1 3 5 7 9";
        QTest::newRow("colour") << Sizes{1, 1, 5, 3} << H5T_STD_U8LE << 0 << "5x1x1 uint8, ? ? ? mm: 1 4 7 10 13";
    }

    void reads() {
        QFETCH(const Sizes, sizes);
        QFETCH(const hid_t, type);
        QFETCH(const int, frame);
        Sample sample;
        sample->add("data", sizes, type);
        QTEST(describe(sample.load({.frame = frame})), "expected");
    }

    void readsCompressedChunksAfterAUserBlock() {
        Sample sample(512);
        const Handle creation = chunked({2, 1, 1});
        check(H5Pset_shuffle(creation.id()));
        check(H5Pset_deflate(creation.id(), 4));
        sample->add("data", {3, 1, 2}, H5T_STD_I16LE, creation.id());
        sample->note("data", "element_size_um", H5T_NATIVE_FLOAT, std::vector<float>{2000, 750, 500});
        sample->note("data", "scale_factor", H5T_NATIVE_DOUBLE, std::vector{0.5});
        QCOMPARE(describe(sample.load()), "2x1x3 int16, 0.5 0.75 2 mm: 0 0.5 1 1.5 2 2.5");
    }

    void choosesAmongDatasets() {
        Sample sample;
        sample->add("exchange/dark", {2, 2, 2});
        sample->add("exchange/data", {3, 2, 2});
        sample->add("picture", {9, 9});
        sample->add("theta", {100});
        check(H5Lcreate_hard(sample->id(), "exchange/data", sample->id(), "same", H5P_DEFAULT, H5P_DEFAULT));
        const OpenedFile largest = sample.load();
        QCOMPARE(largest.size(), (Size3{2, 2, 3}));
        QCOMPARE(largest.report.seriesCount, 2);
        QVERIFY(warnsOf(largest.report, "another: \"/exchange/dark\""));
        QCOMPARE(sample.load({.dataset = "picture"}).size(), (Size3{9, 9, 1}));
        QVERIFY(warnsOf(sample.load({.dataset = "/exchange/dark"}).report, ""));
        QVERIFY(sample.validationError({.dataset = "exchange"}).contains("it holds \"/exchange/data\""));
        QVERIFY(sample.validationError({.dataset = "theta"}).contains("1 dimension"));

        const std::vector<SeriesInfo> parts = listSeries({.path = sample.path()}, ignoreProgress);
        QCOMPARE(parts.size(), 2U);
        QCOMPARE(parts[1].source.dataset, "/exchange/dark");
        QCOMPARE(describe(parts[1].thumbnail.value()), "2x2x1 int16, ? ? ? mm: 4 5 6 7");
    }

    void readsImarisWithoutItsPaddingInAnyLocale() {
        const GermanLocale german;
        Sample sample;
        const char* channel = "DataSet/ResolutionLevel 0/TimePoint 0/Channel 0";
        sample->add((channel + std::string("/Data")).c_str(), {2, 2, 4});
        sample->add("DataSetInfo/Image/unused", {1});
        sample->note(channel, "ImageSizeX", H5T_C_S1, std::string("3"));
        sample->note(channel, "ImageSizeY", H5T_C_S1, std::string("1"));
        sample->note("DataSetInfo/Image", "ExtMin0", H5T_C_S1, std::string("-0.5"));
        sample->note("DataSetInfo/Image", "ExtMax0", H5T_C_S1, std::string("1.0"));
        sample->note("DataSetInfo/Image", "Unit", H5T_C_S1, std::string("um"));
        QCOMPARE(describe(sample.load()), "3x1x2 int16, 0.0005 ? ? mm: 0 1 2 8 9 10");
    }

    void joinsTheChannelsAndTimesOfImaris() {
        const TempFiles temp({});
        {
            const Hdf5Writer file(temp.path("a"));
            for (int index = 0; index < 8; ++index) {
                const QString name = QString("DataSet/ResolutionLevel %1/TimePoint %2/Channel %3/Data");
                file.addValues(qPrintable(name.arg(index / 4).arg(index / 2 % 2).arg(index % 2)), {2, 2, 2},
                               std::vector<double>(8, index));
            }
            file.add("DataSetInfo/Channel 1/unused", {1});
            file.add("DataSetInfo/TimeInfo/unused", {1});
            file.note("DataSetInfo/Channel 1", "Name", H5T_C_S1, std::string("GFP"));
            file.note("DataSetInfo/Channel 1", "Color", H5T_C_S1, std::string("0.000 1.000 0.200"));
            file.note("DataSetInfo/TimeInfo", "TimePoint1", H5T_C_S1, std::string("2020-01-31 23:59:50.000"));
            file.note("DataSetInfo/TimeInfo", "TimePoint2", H5T_C_S1, std::string("2020-02-01 00:00:10.500"));
        }
        QCOMPARE(describeFrameAxes(temp.load("a").report.frameAxes), "-, GFP#00ff33 at 0 20.5 s");
        QCOMPARE(firstVoxels(temp, "a"), "0 1 | 2 3");
        QCOMPARE(firstVoxels(temp, "a", {.dataset = "/DataSet/ResolutionLevel 1"}), "4 5 | 6 7");
        QCOMPARE(firstVoxels(temp, "a", {.dataset = "/DataSet/ResolutionLevel 0/TimePoint 1/Channel 0/Data"}), "2");
    }

    void namesAMissingFilter() {
        Sample sample;
        const Handle creation = chunked({1, 2, 2});
        check(H5Pset_filter(creation.id(), 305, H5Z_FLAG_OPTIONAL, 0, nullptr));
        sample->add("data", {2, 2, 2}, H5T_STD_I16LE, creation.id());
        QVERIFY(sample.validationError().contains("(number 305), which is not installed"));
    }

    void readsTheVectorsOfEmd_data() {
        QTest::addColumn<int>("firstNumber");
        QTest::addColumn<QByteArray>("unit");
        QTest::addColumn<Numbers>("alongZ");
        QTest::addColumn<QString>("spacing");
        QTest::addColumn<QString>("warning");
        const auto row = [](const char* name, int first, const QByteArray& unit, const Numbers& z, const char* spacing,
                            const char* warning = "") {
            QTest::newRow(name) << first << unit << z << spacing << warning;
        };
        row("a unit in brackets", 1, "[n_m]", {1, 3, 5}, "2e-06");
        row("numbered from 0", 0, "um", {1, 3, 5}, "0.002");
        row("only the first two", 1, "nm", {0, 4}, "4e-06");
        row("falling", 1, "km", {5, 3, 1}, "2e+06");
        row("angles are no lengths", 1, "[deg]", {1, 3, 5}, "?");
        row("reciprocal lengths are none", 1, "[n_m^-1]", {1, 3, 5}, "?");
        row("no unit", 1, "", {1, 3, 5}, "?");
        row("too many", 1, "nm", {1, 3, 5, 7}, "?");
        row("uneven", 1, "nm", {1, 2, 5}, "?", "uneven");
    }

    void readsTheVectorsOfEmd() {
        QFETCH(const int, firstNumber);
        QFETCH(const QByteArray, unit);
        QFETCH(const Numbers, alongZ);
        QFETCH(const QString, spacing);
        QFETCH(const QString, warning);
        Sample sample;
        sample->add("scan/data", {3, 1, 2});
        addVector(sample, "scan/dim" + std::to_string(firstNumber), alongZ, unit.constData());
        addVector(sample, "scan/dim" + std::to_string(firstNumber + 1), {0, 0.75}, "[m_m]");
        addVector(sample, "scan/dim" + std::to_string(firstNumber + 2), {7, 7.5}, "mm");
        const OpenedFile volume = sample.load();
        QCOMPARE(describe(volume), "2x1x3 int16, 0.5 0.75 " + spacing + " mm: 0 1 2 3 4 5");
        QVERIFY(warnsOf(volume.report, warning));
    }

    void readsDimensionScales() {
        Sample sample;
        sample->add("data", {2, 1, 3});
        addVector(sample, "time", {0, 6}, "hours since 2000-01-01");
        addVector(sample, "x", {0.25, 0.5, 0.75}, "m");
        std::array<hobj_ref_t, 2> scales{};
        check(H5Rcreate(scales.data(), sample->id(), "time", H5R_OBJECT, -1));
        check(H5Rcreate(&scales[1], sample->id(), "x", H5R_OBJECT, -1));
        sample->note("data", "DIMENSION_LIST", Handle(H5Tvlen_create(H5T_STD_REF_OBJ)).id(),
                     std::vector<hvl_t>{{1, scales.data()}, {0, nullptr}, {1, &scales[1]}});
        QCOMPARE(describe(sample.load()), "3x1x2 int16, 250 ? ? mm: 0 1 2 3 4 5");
    }

    void readsTheFramesOfVeloxFromItsLastDimension() {
        Sample sample;
        sample->add("Data/Image/1f/Data", {2, 3, 2});
        Numbers columns;
        for (const char letter : std::string(R"({"BinaryResult": {"PixelUnitX": "m", "PixelUnitY": "m",
                                                 "PixelSize": {"width": "2e-09", "height": "3e-09"}}})") +
                                     '\0') {
            columns.insert(columns.end(), {static_cast<double>(letter), 0});
        }
        sample->addValues("Data/Image/1f/Metadata", {columns.size() / 2, 2}, columns, H5T_STD_U8LE);
        QCOMPARE(describe(sample.load()), "3x2x2 int16, 2e-06 3e-06 ? mm: 0 2 4 6 8 10 1 3 5 7 9 11");
    }

    void readsMissingValuesAsNan_data() {
        QTest::addColumn<hid_t>("type");
        QTest::addColumn<Attributes>("attributes");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, hid_t type, const Attributes& attributes, const QString& expected) {
            QTest::newRow(name) << type << attributes << "2x1x2 " + QString(expected).replace(":", ", ? ? ? mm:");
        };
        row("shorts become floats", H5T_STD_I16LE, {{"_FillValue", {-1}}}, "float32: nan 0 2 3");
        row("32 bits need doubles", H5T_STD_I32BE, {{"_FillValue", {-1}}}, "float64: nan 0 2 3");
        row("several", H5T_IEEE_F32LE, {{"_FillValue", {0}}, {"missing_value", {2, 3}}}, "float32: -1 nan nan nan");
        row("a double stands for the nearest float", H5T_IEEE_F32LE, {{"missing_value", {2 + 1e-9}}},
            "float32: -1 0 nan 3");
        row("compared before the scale", H5T_STD_I16LE, {{"_FillValue", {2}}, {"add_offset", {2}}},
            "float32: 1 2 nan 5");
        row("one that no short can have", H5T_STD_I16LE, {{"missing_value", {1e20}}}, "int16: -1 0 2 3");
        row("a range", H5T_STD_I16LE, {{"valid_range", {0, 2}}}, "float32: nan 0 2 nan");
        row("a minimum", H5T_IEEE_F64LE, {{"valid_min", {1}}}, "float64: nan nan 2 3");
        row("the whole type's range", H5T_STD_I8LE, {{"valid_range", {-128, 127}}}, "int8: -1 0 2 3");
        row("a range the wrong way round", H5T_STD_I16LE, {{"valid_range", {2, 0}}}, "int16: -1 0 2 3");
        row("a range of real values", H5T_STD_I16LE, {{"valid_range", {9, 20}}, {"add_offset", {10}}},
            "int16: 9 10 12 13");
    }

    void readsMissingValuesAsNan() {
        QFETCH(const hid_t, type);
        QFETCH(const Attributes, attributes);
        Sample sample;
        sample->addValues("data", {2, 1, 2}, {-1, 0, 2, 3}, type);
        for (const auto& [name, values] : attributes) {
            sample->note("data", name.c_str(), H5T_NATIVE_DOUBLE, values);
        }
        QTEST(describe(sample.load()), "expected");
    }

    void readsShortsThatAreMarkedAsUnsigned() {
        Sample sample;
        sample->addValues("data", {2, 1, 2}, {-1, -2, 2, 3}, H5T_STD_I16LE);
        sample->note("data", "_Unsigned", H5T_C_S1, std::string("true"));
        sample->note("data", "_FillValue", H5T_NATIVE_SHORT, std::vector<short>{-1});
        QCOMPARE(describe(sample.load()), "2x1x2 float32, ? ? ? mm: nan 65534 2 3");
    }

    void refusesUnwrittenAndTruncatedFiles() {
        Sample sample;
        static_cast<void>(sample->addEmpty("data", {90000, 90000, 90000}, H5T_STD_I16LE, chunked({8, 8, 8}).id()));
        QVERIFY(sample.validationError().contains("no values were ever written"));
        QFile file(QString::fromStdString(sample.path()));
        QVERIFY(file.resize(file.size() - 1));
        QVERIFY(sample.validationError().contains("truncated"));
    }
};

QTEST_GUILESS_MAIN(Hdf5Test)
#include "Hdf5Test.moc"
