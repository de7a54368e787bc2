#include "tests/io/support/Hdf5Files.h"
#include "tests/io/support/Scans.h"
#include "tests/io/support/TempFiles.h"

#include <QTest>

#include <numbers>

using namespace raysum;
using namespace raysum::test;

namespace {

using Build = std::function<void(const Hdf5Writer&)>;
using Values = std::vector<double>;

constexpr double pi = std::numbers::pi;

void noteText(const Hdf5Writer& file, const char* object, const char* name, const std::string& text) {
    const hdf5::Handle type(H5Tcopy(H5T_C_S1));
    H5Tset_size(type.id(), 1);
    file.note(object, name, type.id(), text);
}

void addVector(const Hdf5Writer& file, const char* name, const Values& values, const std::string& unit = {}) {
    file.addValues(name, values.size() == 1 ? Sizes() : Sizes{values.size()}, values);
    if (!unit.empty()) {
        noteText(file, name, "units", unit);
    }
}

/// Three views of one row and two columns, with the values 0 to 5, and `more`.
Build exchange(const Build& more) {
    return [more](const Hdf5Writer& file) {
        file.add("exchange/data", {3, 1, 2});
        more(file);
    };
}

Build withAngles(const Values& angles, const std::string& unit) {
    return exchange([=](const Hdf5Writer& file) { addVector(file, "exchange/theta", angles, unit); });
}

Build withPixel(const std::string& name, double size, const std::string& unit) {
    return exchange(
        [=](const Hdf5Writer& file) { addVector(file, ("measurement/instrument/" + name).c_str(), {size}, unit); });
}

/// Frames of one row and two columns, which count from 0.
Build nxtomo(const Values& keys, const Build& more = {}, hsize_t frameCount = 0) {
    return [=](const Hdf5Writer& file) {
        file.add("entry/instrument/detector/data", {frameCount > 0 ? frameCount : keys.size(), 1, 2});
        addVector(file, "entry/instrument/detector/image_key", keys);
        if (more) {
            more(file);
        }
    };
}

void addFullExchange(const Hdf5Writer& file) {
    file.add("exchange/data", {3, 2, 2});
    file.addValues("exchange/data_white", {2, 2, 2}, {10, 20, 30, 40, 11, 21, 31, 41});
    file.addValues("exchange/data_dark", {2, 2}, {1, 2, 3, 4});
    addVector(file, "exchange/theta", {0, 60, 120}, "deg");
    addVector(file, "measurement/instrument/detector/actual_pixel_size_x", {2}, "um");
    addVector(file, "measurement/instrument/detector/actual_pixel_size_y", {3}, "um");
}

void addRow(const char* name, const Build& build, const QString& outcome, const ScanFiles& files = {},
            bool isScan = true) {
    QTest::newRow(name) << build << files << outcome << isScan;
}

void addExchangeRows() {
    addRow("all that Data Exchange holds", addFullExchange,
           "2x3x2: 0 1 4 5 8 9 2 3 6 7 10 11; flat 10.5 20.5 30.5 40.5; dark 1 2 3 4; angles 0 60 120; "
           "pitch 0.002 0.003");
    addRow("a crop takes flats, darks and angles along", addFullExchange,
           "1x2x1: 6 10; flat 30.5; dark 3; angles 60 120; pitch 0.002 0.003",
           {.source = {.crop = Box{{0, 1}, {1, 2}, {1, 3}}}});
    addRow("a transposition too", addFullExchange,
           "2x3x2: 0 2 4 6 8 10 1 3 5 7 9 11; flat 10.5 30.5 20.5 40.5; dark 1 3 2 4; angles 0 60 120; "
           "pitch 0.003 0.002",
           {.isTransposed = true});
    const auto withAxes = [](const std::string& axes) {
        return [axes](const Hdf5Writer& file) {
            file.add("exchange/data", {2, 3, 1});
            noteText(file, "exchange/data", "axes", axes);
        };
    };
    addRow("in the order of sinograms", withAxes("y:theta:x"), "2x3x1: 0 1 2 3 4 5");
    addRow("whose crop counts views along z", withAxes("y:theta:x"), "1x2x1: 4 5",
           {.source = {.crop = Box{{0, 1}, {1, 2}, {1, 3}}}});
    addRow("a reconstructed volume is no scan", withAxes("z:y:x"), "3x2x1: 0 3 1 4 2 5", {}, false);
    addRow("flats of another size",
           exchange([](const Hdf5Writer& file) { file.add("exchange/data_white", {2, 1, 3}); }),
           "error: the flats in *a.h5 are 3×1 pixels, but the projections of *a.h5 are 2×1");
    addRow("flats that lead nowhere",
           exchange([](const Hdf5Writer& file) { file.link("exchange/data_white", "gone.h5", "/data"); }),
           "1x3x2: 0 1 2 3 4 5\nthe flats in /exchange/data_white are not used: *gone.h5*");
}

void addAngleAndPitchRows() {
    const QString values = "1x3x2: 0 1 2 3 4 5";
    addRow("radians", withAngles({0, pi / 2, pi}, "radians"), values + "; angles 0 90 180");
    addRow("few degrees that are stated so", withAngles({0, 1, 2}, "degree"), values + "; angles 0 1 2");
    addRow("degrees without a unit", withAngles({0, 60, 120}, ""), values + "; angles 0 60 120");
    addRow("radians without a unit", withAngles({0, pi / 2, pi}, ""), values + "; angles 0 90 180\n*taken as radians");
    addRow("an angle too many", withAngles({0, 10, 20, 30}, "deg"), values + "\n*there are 4 for 3 projections");
    addRow("an angle is NaN", withAngles({0, NAN, 20}, "deg"), values + "\n*not finite");
    addRow("angles that were never set", withAngles({0, 0, 0}, "deg"), values + "\n*all the same");
    addRow("an unknown unit", withAngles({0, 10, 20}, "steps"), values + "\n*steps*neither degrees nor radians");
    addRow("metres by default", withPixel("detector/actual_pixel_size_x", 2e-6, ""), values + "; pitch 0.002 0.002");
    addRow("micrometres without a unit", withPixel("detection_system/objective/resolution", 0.65, ""),
           values + "; pitch 0.00065 0.00065\n*taken as micrometres");
    addRow("the camera's pixel", withPixel("detector/pixel_size", 6.5, "microns"),
           values + "; pitch 0.0065 0.0065\n*camera's own*");
    addRow("a pixel size of 0", withPixel("detector/actual_pixel_size_x", 0, "um"), values);
}

void addNexusRows() {
    addRow("NXtomo",
           nxtomo({2, 1, 0, 0, 1, 0, 3},
                  [](const Hdf5Writer& file) {
                      addVector(file, "entry/sample/rotation_angle", {0, 0, 10, 20, 20, 30, 0}, "degree");
                      addVector(file, "entry/instrument/detector/x_pixel_size", {5e-6}, "m");
                      addVector(file, "entry/instrument/detector/y_pixel_size", {7}, "um");
                  }),
           "1x3x2: 4 5 6 7 10 11; flat 5 6; dark 0 1; angles 10 20 30; pitch 0.005 0.007");
    addRow("a crop counts projections only", nxtomo({1, 0, 1, 0, 0}), "1x2x2: 6 7 8 9; flat 2 3",
           {.source = {.crop = Box{{0, 2}, {0, 1}, {1, 3}}}});
    addRow("views that are taken again for alignment",
           nxtomo({0, 0, 0},
                  [](const Hdf5Writer& file) {
                      addVector(file, "entry/instrument/detector/image_key_control", {0, 0, -1});
                  }),
           "1x2x2: 0 1 2 3");
    addRow(
        "a pixel size without a unit",
        nxtomo({0, 0}, [](const Hdf5Writer& file) { addVector(file, "entry/instrument/detector/x_pixel_size", {5}); }),
        "1x2x2: 0 1 2 3\n*states no unit");
    const Build beamline = nxtomo({1, 0, 0}, [](const Hdf5Writer& file) {
        file.link("entry/instrument/a_monitor/data", "gone.h5", "/data");
        addVector(file, "entry/instrument/a_monitor/image_key", {1, 0, 0});
        addVector(file, "entry/plot/stage_theta", {0, 40, 50});
        H5Lcreate_soft("/entry/instrument/detector/data", file.id(), "entry/plot/data", H5P_DEFAULT, H5P_DEFAULT);
    });
    const QString ofBeamline = "1x2x2: 2 3 4 5; flat 0 1; angles 40 50\n*those of /entry/plot/stage_theta";
    addRow("dead links, and a motor for the angles", beamline, ofBeamline);
    addRow("the data under another of their names", beamline, ofBeamline, {.source = {.dataset = "entry/plot/data"}});
    const Build two = nxtomo({0, 0, 0}, [](const Hdf5Writer& file) {
        file.add("second/instrument/detector/data", {2, 1, 2});
        addVector(file, "second/instrument/detector/image_key", {1, 0});
    });
    addRow("the larger of two scans", two, "1x3x2: 0 1 2 3 4 5\n*--dataset picks another*/second/*");
    addRow("the other one", two, "1x1x2: 2 3; flat 0 1", {.source = {.dataset = "/second/instrument/detector/data"}});
    addRow("too few keys", nxtomo({0, 0}, {}, 3),
           "error: cannot open *a.h5: its image_key has 2 values for 3 pictures");
    addRow("an unknown key", nxtomo({0, 7}), "error: *has the value 7*");
    addRow("no projections", nxtomo({1, 2}), "error: *marks no projections");
    addRow(
        "the only pictures lead nowhere",
        [](const Hdf5Writer& file) {
            file.link("entry/detector/data", "gone.h5", "/data");
            addVector(file, "entry/detector/image_key", {0, 0});
            file.add("entry/preview", {2, 2, 2});
        },
        "error: *gone.h5*", {}, false);
    addRow(
        "a plain dataset", [](const Hdf5Writer& file) { file.add("volume", {2, 1, 2}); }, "1x2x2: 0 1 2 3", {}, false);
}

} // namespace

class Hdf5ScanTest : public QObject {
    Q_OBJECT

private slots:
    void opens_data() {
        QTest::addColumn<Build>("build");
        QTest::addColumn<ScanFiles>("files");
        QTest::addColumn<QString>("outcome");
        QTest::addColumn<bool>("isScan");
        addExchangeRows();
        addAngleAndPitchRows();
        addNexusRows();
    }

    void opens() {
        QFETCH(const Build, build);
        QFETCH(ScanFiles, files);
        QFETCH(const QString, outcome);
        QFETCH(const bool, isScan);
        const TempFiles temp({});
        files.source.path = temp.path("a.h5");
        build(Hdf5Writer(files.source.path));
        QVERIFY2(fitsPattern(outcomeOf(files), outcome), qPrintable(outcomeOf(files)));
        QCOMPARE(isMeasuredScan(files.source), isScan);
    }

    void takesTheFlatsOfAnotherScan() {
        const TempFiles temp({});
        exchange([](const Hdf5Writer& file) { file.add("exchange/data_white", {1, 5, 5}); })(
            Hdf5Writer(temp.path("a.h5")));
        nxtomo({2, 1, 1})(Hdf5Writer(temp.path("b.nxs")));
        QCOMPARE(outcomeOf({{temp.path("a.h5")}, temp.path("b.nxs"), temp.path("b.nxs")}),
                 "1x3x2: 0 1 2 3 4 5; flat 3 4; dark 0 1");
    }

    void readsBlocksOfChunks_data() {
        QTest::addColumn<Sizes>("chunk");
        QTest::addColumn<bool>("isPacked");
        QTest::newRow("plain frames") << Sizes{1, 9, 4} << false;
        QTest::newRow("packed frames") << Sizes{1, 9, 4} << true;
        QTest::newRow("packed blocks") << Sizes{2, 4, 3} << true;
    }

    void readsBlocksOfChunks() {
        QFETCH(const Sizes, chunk);
        QFETCH(const bool, isPacked);
        const TempFiles temp({});
        const hdf5::Handle creation(H5Pcreate(H5P_DATASET_CREATE));
        H5Pset_chunk(creation.id(), 3, chunk.data());
        if (isPacked) {
            H5Pset_deflate(creation.id(), 1);
        }
        Hdf5Writer(temp.path("a.h5")).add("exchange/data", {5, 9, 4}, H5T_STD_U16BE, creation.id());
        const auto scan = openScan({{temp.path("a.h5")}}, 5 * 5 * 4 * 2, ignoreProgress);
        for (std::int64_t first = 0; first < 7; first += 2) {
            const Array block = scan->read({first, first + 3}, {0, 5}, ignoreProgress);
            for (std::int64_t at = 0; at < block.count(); ++at) {
                const std::int64_t stored = (at / 4 % 5 * 9 + first + at / 20) * 4 + at % 4;
                QCOMPARE(block.valueAt(at), stored);
            }
        }
    }
};

QTEST_GUILESS_MAIN(Hdf5ScanTest)
#include "Hdf5ScanTest.moc"
