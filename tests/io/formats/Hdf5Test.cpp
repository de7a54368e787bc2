#include "io/FormatRegistry.h"
#include "io/SeriesList.h"
#include "io/formats/hdf5/Hdf5File.h"
#include "tests/io/support/GermanLocale.h"
#include "tests/io/support/TempFiles.h"

#include <QFile>
#include <QTest>

#include <hdf5.h>

#include <numeric>

using namespace raysum;
using namespace raysum::test;
using hdf5::check;
using hdf5::Handle;

namespace {

using Sizes = std::vector<hsize_t>;

Handle spaceOf(const Sizes& sizes) {
    return Handle(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));
}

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
        m_file = Handle(H5Fcreate(path().c_str(), H5F_ACC_TRUNC, creation.id(), H5P_DEFAULT));
        check(H5Pset_create_intermediate_group(m_links.id(), 1));
    }

    [[nodiscard]] std::string path() const { return m_temp.path("a.h5"); }
    [[nodiscard]] hid_t id() const { return m_file->id(); }

    /// Its values count from 0.
    void add(const char* name, const Sizes& sizes, hid_t type = H5T_STD_I16LE, hid_t creation = H5P_DEFAULT) const {
        std::vector<int> values(H5Sget_simple_extent_npoints(spaceOf(sizes).id()));
        std::iota(values.begin(), values.end(), 0);
        check(H5Dwrite(addEmpty(name, sizes, type, creation).id(), H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                       values.data()));
    }

    [[nodiscard]] Handle addEmpty(const char* name, const Sizes& sizes, hid_t type, hid_t creation) const {
        return Handle(H5Dcreate2(id(), name, type, spaceOf(sizes).id(), m_links.id(), creation, H5P_DEFAULT));
    }

    template <typename Values>
    void note(const char* object, const char* name, hid_t type, const Values& values) const {
        const Handle attribute(H5Acreate_by_name(id(), object, name, type, spaceOf({values.size()}).id(), H5P_DEFAULT,
                                                 H5P_DEFAULT, H5P_DEFAULT));
        check(H5Awrite(attribute.id(), type, values.data()));
    }

    OpenedFile load(const SourceSettings& options = {}) { return closed().load("a.h5", options); }
    QString validationError(const SourceSettings& options = {}) { return closed().validationError("a.h5", options); }

private:
    const TempFiles& closed() {
        m_file.reset();
        return m_temp;
    }

    TempFiles m_temp{Files()};
    std::optional<Handle> m_file;
    Handle m_links{H5Pcreate(H5P_LINK_CREATE)};
};

} // namespace

class Hdf5Test : public QObject {
    Q_OBJECT

private slots:
    void readsTheGeometryOfItk() {
        Sample sample;
        sample.add("ITKImage/0/VoxelData", {2, 1, 2});
        const auto add = [&](const char* name, const Sizes& sizes, const std::vector<double>& values) {
            check(H5Dwrite(sample.addEmpty(name, sizes, H5T_IEEE_F64LE, H5P_DEFAULT).id(), H5T_NATIVE_DOUBLE, H5S_ALL,
                           H5S_ALL, H5P_DEFAULT, values.data()));
        };
        add("ITKImage/0/Spacing", {3}, {0.5, 0.75, 2});
        add("ITKImage/0/Origin", {3}, {10, 20, 30});
        add("ITKImage/0/Directions", {3, 3}, {0, 1, 0, -1, 0, 0, 0, 0, 1});
        const OpenedFile volume = sample.load();
        QCOMPARE(describe(volume), "2x1x2 int16, 0.5 0.75 2 mm: 0 1 2 3");
        QCOMPARE(describePosition(volume.geometry), "at 10 20 30, x 0 1 0, y -1 0 0, z 0 0 1");
    }

    void readsThePositionOfImaris() {
        Sample sample;
        sample.add("DataSet/ResolutionLevel 0/TimePoint 0/Channel 0/Data", {2, 2, 4});
        sample.add("DataSetInfo/Image/unused", {1});
        for (const std::string axis : {"0", "1", "2"}) {
            sample.note("DataSetInfo/Image", ("ExtMin" + axis).c_str(), H5T_C_S1, std::string("1000"));
            sample.note("DataSetInfo/Image", ("ExtMax" + axis).c_str(), H5T_C_S1, std::string("5000"));
        }
        QCOMPARE(describePosition(sample.load().geometry), "at 1.5 2 2, x 1 0 0, y 0 1 0, z 0 0 1");
    }

    void readsAWideLayerOfChunksInOnePass() {
        Sample sample;
        {
            const Handle creation = chunked({64, 64, 64});
            check(H5Pset_deflate(creation.id(), 1));
            const Handle dataset = sample.addEmpty("a", {64, 2048, 2048}, H5T_STD_U8LE, creation.id());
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
        sample.add("data", sizes, type);
        QTEST(describe(sample.load({.frame = frame})), "expected");
    }

    void readsCompressedChunksAfterAUserBlock() {
        Sample sample(512);
        const Handle creation = chunked({2, 1, 1});
        check(H5Pset_shuffle(creation.id()));
        check(H5Pset_deflate(creation.id(), 4));
        sample.add("data", {3, 1, 2}, H5T_STD_I16LE, creation.id());
        sample.note("data", "element_size_um", H5T_NATIVE_FLOAT, std::vector<float>{2000, 750, 500});
        sample.note("data", "scale_factor", H5T_NATIVE_DOUBLE, std::vector{0.5});
        QCOMPARE(describe(sample.load()), "2x1x3 int16, 0.5 0.75 2 mm: 0 0.5 1 1.5 2 2.5");
    }

    void choosesAmongDatasets() {
        Sample sample;
        sample.add("exchange/dark", {2, 2, 2});
        sample.add("exchange/data", {3, 2, 2});
        sample.add("picture", {9, 9});
        sample.add("theta", {100});
        check(H5Lcreate_hard(sample.id(), "exchange/data", sample.id(), "same", H5P_DEFAULT, H5P_DEFAULT));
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
        sample.add((channel + std::string("/Data")).c_str(), {2, 2, 4});
        sample.add("DataSetInfo/Image/unused", {1});
        sample.note(channel, "ImageSizeX", H5T_C_S1, std::string("3"));
        sample.note(channel, "ImageSizeY", H5T_C_S1, std::string("1"));
        sample.note("DataSetInfo/Image", "ExtMin0", H5T_C_S1, std::string("-0.5"));
        sample.note("DataSetInfo/Image", "ExtMax0", H5T_C_S1, std::string("1.0"));
        sample.note("DataSetInfo/Image", "Unit", H5T_C_S1, std::string("um"));
        QCOMPARE(describe(sample.load()), "3x1x2 int16, 0.0005 ? ? mm: 0 1 2 8 9 10");
    }

    void namesAMissingFilter() {
        Sample sample;
        const Handle creation = chunked({1, 2, 2});
        check(H5Pset_filter(creation.id(), 305, H5Z_FLAG_OPTIONAL, 0, nullptr));
        sample.add("data", {2, 2, 2}, H5T_STD_I16LE, creation.id());
        QVERIFY(sample.validationError().contains("(number 305), which is not installed"));
    }

    void followsNothingIntoOtherFiles() {
        Sample other;
        other.add("data", {2, 2, 2});
        QCOMPARE(other.load().size().z, 2);
        Sample sample;
        check(H5Lcreate_external(other.path().c_str(), "/data", sample.id(), "linked", H5P_DEFAULT, H5P_DEFAULT));
        const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
        check(H5Pset_external(creation.id(), other.path().c_str(), 0, 16));
        static_cast<void>(sample.addEmpty("stored", {2, 2, 2}, H5T_STD_I16LE, creation.id()));
        QVERIFY(sample.validationError().endsWith("other files are not read: \"/linked\", \"/stored\""));
        QVERIFY(sample.validationError({.dataset = "linked"}).contains("another file"));
        QVERIFY(sample.validationError({.dataset = "stored"}).contains("another file"));
    }

    void refusesUnwrittenAndTruncatedFiles() {
        Sample sample;
        static_cast<void>(sample.addEmpty("data", {90000, 90000, 90000}, H5T_STD_I16LE, chunked({8, 8, 8}).id()));
        QVERIFY(sample.validationError().contains("no values were ever written"));
        QFile file(QString::fromStdString(sample.path()));
        QVERIFY(file.resize(file.size() - 1));
        QVERIFY(sample.validationError().contains("truncated"));
    }
};

QTEST_GUILESS_MAIN(Hdf5Test)
#include "Hdf5Test.moc"
