#include "io/FormatRegistry.h"
#include "tests/io/support/Hdf5Files.h"
#include "tests/io/support/TempFiles.h"

#include <QScopeGuard>
#include <QTest>

using namespace raysum;
using namespace raysum::test;
using hdf5::check;
using hdf5::Handle;

namespace {

enum class Reference : std::uint8_t { Link, ExternalStorage, Virtual };

const QString counting = "2x1x2 int16, ? ? ? mm: 0 1 2 3";

/// A folder "scan" with files of the values 0 to 3, and others outside it that must not be read.
class Scan {
public:
    Scan() {
        for (const char* name : {"scan/beside", "scan/below/deep"}) {
            Hdf5Writer(path(name) + ".h5").add("data", {2, 1, 2});
        }
        Hdf5Writer(path("outside.h5")).addValues("data", {2, 1, 2}, {9, 9, 9, 9}, H5T_STD_I16LE);
        for (const std::string extension : {".h5", ".raw"}) {
            std::filesystem::create_symlink(path("outside") + extension, path("scan/shortcut") + extension);
        }
    }

    [[nodiscard]] std::string path(const QString& name) const { return m_temp.path(name); }
    [[nodiscard]] Hdf5Writer source() const { return Hdf5Writer(path("scan/a.h5")); }
    [[nodiscard]] OpenedFile load(const SourceSettings& options = {}) const {
        return m_temp.load("scan/a.h5", options);
    }
    [[nodiscard]] QString error(const SourceSettings& options = {}) const {
        return m_temp.validationError("scan/a.h5", options);
    }

private:
    QByteArray m_values = bytesOf<qint16>({0, 1, 2, 3});
    TempFiles m_temp{{{"scan/beside.raw", m_values},
                      {"scan/below/deep.raw", m_values},
                      {"scan/short.raw", m_values.chopped(1)},
                      {"outside.raw", bytesOf<qint16>({9, 9, 9, 9})}}};
};

/// `stem` is a file's name without its extension.
void refer(const Hdf5Writer& file, Reference kind, const std::string& stem) {
    if (kind == Reference::Link) {
        file.link("data", stem + ".h5", "/data");
        return;
    }
    const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
    const Handle whole = spaceOf({2, 1, 2});
    check(kind == Reference::Virtual
              ? H5Pset_virtual(creation.id(), whole.id(), (stem + ".h5").c_str(), "data", whole.id())
              : H5Pset_external(creation.id(), (stem + ".raw").c_str(), 0, 8));
    static_cast<void>(file.addEmpty("data", {2, 1, 2}, H5T_STD_I16LE, creation.id()));
}

/// Blocks of slices of 2x1 values, in a dataset of `depth` slices that may grow.
Handle slicesOf(hsize_t depth, hsize_t start, hsize_t stride, hsize_t count, hsize_t block) {
    const Handle space(H5Screate_simple(3, Sizes{depth, 1, 2}.data(), Sizes{H5S_UNLIMITED, 1, 2}.data()));
    check(H5Sselect_hyperslab(space.id(), H5S_SELECT_SET, Sizes{start, 0, 0}.data(), Sizes{stride, 1, 1}.data(),
                              Sizes{count, 1, 1}.data(), Sizes{block, 1, 2}.data()));
    return space;
}

struct Source {
    Handle inVirtual;
    const char* file;
    Handle inSource = spaceOf({2, 1, 2});
};

void addVirtual(const Hdf5Writer& file, const std::vector<Source>& sources) {
    const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
    const int fill = -7;
    check(H5Pset_fill_value(creation.id(), H5T_NATIVE_INT, &fill));
    for (const Source& source : sources) {
        check(H5Pset_virtual(creation.id(), source.inVirtual.id(), source.file, "data", source.inSource.id()));
    }
    const Handle dataset(H5Dcreate2(file.id(), "data", H5T_STD_I16LE, sources.front().inVirtual.id(), H5P_DEFAULT,
                                    creation.id(), H5P_DEFAULT));
}

void addRows(const std::vector<std::pair<const char*, QString>>& stems) {
    QTest::addColumn<Reference>("kind");
    QTest::addColumn<QString>("stem");
    for (const auto& [name, stem] : stems) {
        QTest::addRow("a link %s", name) << Reference::Link << stem;
        QTest::addRow("external storage %s", name) << Reference::ExternalStorage << stem;
        QTest::addRow("a virtual dataset %s", name) << Reference::Virtual << stem;
    }
}

} // namespace

/// Values that lie in other files than the HDF5 file that is opened.
class Hdf5LinksTest : public QObject {
    Q_OBJECT

private slots:
    void follows_data() {
        addRows({{"beside it", "beside"},
                 {"below it", "below/deep"},
                 {"that goes down and up again", "below/../beside"},
                 {"from another computer", "/beamline/visit/beside"},
                 {"from Windows, with its subfolder", R"(D:\visit\below\deep)"}});
    }

    void follows() {
        QFETCH(const Reference, kind);
        QFETCH(const QString, stem);
        const Scan scan;
        refer(scan.source(), kind, stem.toStdString());
        QCOMPARE(describe(scan.load()), counting);
        QVERIFY(warnsOf(scan.load().report, ""));
        const QString target = QString(stem.endsWith("deep") ? "scan/below/deep" : "scan/beside") +
                               (kind == Reference::ExternalStorage ? ".raw" : ".h5");
        QVERIFY(readsFile(scan.path("scan/a.h5"), scan.path(target)));
    }

    void staysInItsFolder_data() {
        addRows({{"that goes up", "../outside"},
                 {"by a whole path", "%1outside"},
                 {"through a symbolic link", "shortcut"},
                 {"that only a prefix finds", "outside"},
                 {"to a missing file", "missing"}});
    }

    void staysInItsFolder() {
        QFETCH(const Reference, kind);
        QFETCH(QString, stem);
        const Scan scan;
        const std::array variables{"HDF5_EXT_PREFIX", "HDF5_VDS_PREFIX", "HDF5_EXTFILE_PREFIX"};
        const auto restore = qScopeGuard([&] { std::ranges::for_each(variables, qunsetenv); });
        for (const char* variable : variables) {
            qputenv(variable, scan.path("."));
        }
        const std::string name = stem.replace("%1", QString::fromStdString(scan.path("./"))).toStdString();
        refer(scan.source(), kind, name);
        QVERIFY2(scan.error().contains("not in its folder"), qPrintable(scan.error()));
        QVERIFY(scan.error({.dataset = "data"}).contains("not in its folder"));

        refer(Hdf5Writer(scan.path("scan/middle.h5")), kind, name);
        for (const Reference first : {Reference::Link, Reference::Virtual}) {
            refer(scan.source(), first, "middle");
            QVERIFY2(scan.error().contains("not in its folder"), qPrintable(scan.error()));
        }
    }

    void endsLoops() {
        const Scan scan;
        for (const Reference kind : {Reference::Link, Reference::Virtual}) {
            refer(scan.source(), kind, "a");
            QVERIFY2(scan.error().contains("loop"), qPrintable(scan.error()));
        }
    }

    void searchesLinkedGroupsOnceAndPassesOverDeadLinks() {
        const Scan scan;
        {
            const Hdf5Writer file = scan.source();
            file.link("dead", "beside.h5", "/nothing");
            file.link("detector", "beside.h5", "/");
            file.link("itself", "a.h5", "/");
            file.link("same", "beside.h5", "/data");
        }
        const OpenedFile volume = scan.load();
        QCOMPARE(describe(volume), counting);
        QCOMPARE(volume.report.seriesCount, 1);
        QVERIFY(warnsOf(volume.report, "1 link that cannot be followed: \"/dead\""));
        QCOMPARE(describe(scan.load({.dataset = "itself/detector/data"})), counting);
    }

    void refusesShortExternalStorage() {
        const Scan scan;
        refer(scan.source(), Reference::ExternalStorage, "short");
        QVERIFY(scan.error().contains("truncated"));
    }

    void interleavesSourcesAndWarnsOfGaps() {
        const Scan scan;
        Hdf5Writer(scan.path("scan/odd.h5")).addValues("data", {2, 1, 2}, {4, 5, 6, 7});
        addVirtual(scan.source(), {{slicesOf(5, 0, 2, 2, 1), "beside.h5"}, {slicesOf(5, 1, 2, 2, 1), "odd.h5"}});
        QCOMPARE(describe(scan.load()), "2x1x5 int16, ? ? ? mm: 0 1 4 5 2 3 6 7 -7 -7");
        QCOMPARE(describe(scan.load({.crop = Box{{0, 2}, {0, 1}, {2, 4}}})), "2x1x2 int16, ? ? ? mm: 2 3 6 7");
        QVERIFY(warnsOf(scan.load().report, "no source"));
    }

    void refusesASourceThatIsTooSmall() {
        const Scan scan;
        addVirtual(scan.source(), {{slicesOf(3, 0, 1, 1, 3), "beside.h5", slicesOf(3, 0, 1, 1, 3)}});
        QVERIFY(scan.error().contains("smaller"));
    }

    void growsWithItsSources() {
        const Scan scan;
        for (const Handle& endless : {slicesOf(0, 0, 1, H5S_UNLIMITED, 1), slicesOf(0, 0, 1, 1, H5S_UNLIMITED)}) {
            addVirtual(scan.source(), {{endless, "beside.h5", endless}});
            QCOMPARE(describe(scan.load()), counting);
            addVirtual(scan.source(), {{endless, "../outside.h5", endless}});
            QVERIFY(scan.error().contains("not in its folder"));
        }
        Hdf5Writer(scan.path("scan/part0.h5")).add("data", {2, 1, 2});
        Hdf5Writer(scan.path("scan/part1.h5")).addValues("data", {2, 1, 2}, {4, 5, 6, 7});
        addVirtual(scan.source(), {{slicesOf(0, 0, 2, H5S_UNLIMITED, 2), "part%b.h5"}});
        QCOMPARE(describe(scan.load()), "2x1x4 int16, ? ? ? mm: 0 1 2 3 4 5 6 7");
    }
};

QTEST_GUILESS_MAIN(Hdf5LinksTest)
#include "Hdf5LinksTest.moc"
