#include "tests/io/support/Hdf5Files.h"
#include "tests/io/support/TempFiles.h"
#include "tests/io/support/ZipFiles.h"

#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

const QByteArray eightShorts = bytesOf<qint16>({1, 2, 3, 4, 5, 6, 7, -8}, true);

/// Its axes run to the front, the left and the head, by 1, 2 and 3 mm, and its centre is at RAS 10 20 30.
QByteArray mghFile(const std::vector<qint32>& sizes, qint32 type = 4, qint16 rasFlag = 1) {
    const QByteArray header = bytesOf<qint32>({1}, true) + bytesOf(sizes, true) + bytesOf<qint32>({type, 0}, true) +
                              bytesOf<qint16>({rasFlag}, true) +
                              bytesOf<float>({1, 2, 3, 0, 1, 0, -1, 0, 0, 0, 0, 1, 10, 20, 30}, true);
    return header.leftJustified(284, '\0') + eightShorts;
}

QByteArray giplFile(const std::vector<quint16>& sizes, quint16 type = 15) {
    QByteArray header = bytesOf(sizes, true) + bytesOf<quint16>({type}, true) + bytesOf<float>({0.5, 0.75, 2, 1}, true);
    header = header.leftJustified(204, '\0') + bytesOf<double>({1, 2, 3}, true);
    return header.leftJustified(252, '\0') + bytesOf<quint32>({0xefffe9b0}, true) + eightShorts;
}

struct MincDimension {
    std::string name;
    hsize_t length = 1;
    double start = 0;
    double step = 1;
    std::string units = "mm";
    std::string spacing = "regular__";
};

/// Stored values count from 0, of a valid range of 0 to 100.
class MincWriter : public Hdf5Writer {
public:
    MincWriter(const std::string& path, const std::vector<MincDimension>& dimensions) : Hdf5Writer(path) {
        QStringList names;
        for (const MincDimension& dimension : dimensions) {
            const std::string object = "/minc-2.0/dimensions/" + dimension.name;
            addValues(object.c_str(), {}, {0}, H5T_STD_I32LE);
            note(object.c_str(), "length", H5T_NATIVE_INT, std::vector{static_cast<int>(dimension.length)});
            note(object.c_str(), "start", H5T_NATIVE_DOUBLE, std::vector{dimension.start});
            note(object.c_str(), "step", H5T_NATIVE_DOUBLE, std::vector{dimension.step});
            noteText(object, "units", dimension.units);
            noteText(object, "spacing", dimension.spacing);
            names << dimension.name.c_str();
            m_sizes.push_back(dimension.length);
        }
        add(image, m_sizes);
        noteText(image, "dimorder", names.join(',').toStdString());
        note(image, "valid_range", H5T_NATIVE_DOUBLE, std::vector{0.0, 100.0});
    }

    /// For all but the last two dimensions.
    void addRanges(const std::vector<double>& lowest, const std::vector<double>& highest) const {
        const Sizes sizes = lowest.size() == 1 ? Sizes() : Sizes(m_sizes.begin(), m_sizes.end() - 2);
        addValues("/minc-2.0/image/0/image-min", sizes, lowest);
        addValues("/minc-2.0/image/0/image-max", sizes, highest);
    }

private:
    static constexpr const char* image = "/minc-2.0/image/0/image";

    void noteText(const std::string& object, const char* name, const std::string& text) const {
        const hdf5::Handle type(H5Tcreate(H5T_STRING, text.size() + 1));
        const hdf5::Handle attribute(H5Acreate_by_name(id(), object.c_str(), name, type.id(), spaceOf({}).id(),
                                                       H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
        hdf5::check(H5Awrite(attribute.id(), type.id(), text.c_str()));
    }

    Sizes m_sizes;
};

} // namespace

class MghGiplMincTest : public QObject {
    Q_OBJECT

private slots:
    void reads_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<int>("frame");
        QTest::addColumn<QString>("voxels");
        QTest::addColumn<QString>("position");
        const QString turned = ", x 0 -1 0, y 1 0 0, z 0 0 1, in a patient";
        const QString upright = ", x 1 0 0, y 0 1 0, z 0 0 1";
        const QByteArray cube = mghFile({2, 2, 2, 1});
        const QString values = " mm: 1 2 3 4 5 6 7 -8";
        QTest::newRow("MGH") << Files{{"a.mgh", cube}} << 0 << "2x2x2 int16, 1 2 3" + values
                             << "at -12 -19 27" + turned;
        QTest::newRow("MGZ") << Files{{"a.mgz", gzip(cube)}} << 0 << "2x2x2 int16, 1 2 3" + values
                             << "at -12 -19 27" + turned;
        QTest::newRow("MGZ without its name")
            << Files{{"a", gzip(cube)}} << 0 << "2x2x2 int16, 1 2 3" + values << "at -12 -19 27" + turned;
        QTest::newRow("a frame of MGH") << Files{{"a.mgh", mghFile({2, 1, 2, 2})}} << 1
                                        << "2x1x2 int16, 1 2 3 mm: 5 6 7 -8" << "at -11 -19 27" + turned;
        QTest::newRow("MGH without geometry") << Files{{"a.mgh", mghFile({2, 2, 2, 1}, 4, 0)}} << 0
                                              << "2x2x2 int16, ? ? ?" + values << "nowhere" + upright;
        QTest::newRow("GIPL") << Files{{"a.gipl", giplFile({2, 2, 2, 1})}} << 0 << "2x2x2 int16, 0.5 0.75 2" + values
                              << "at 1 2 3" + upright;
        QTest::newRow("a frame of gzipped GIPL") << Files{{"a.gipl.gz", gzip(giplFile({2, 1, 2, 2}))}} << 1
                                                 << "2x1x2 int16, 0.5 0.75 2 mm: 5 6 7 -8" << "at 1 2 3" + upright;
        QTest::newRow("GIPL of 32 bits") << Files{{"a.gipl", giplFile({1, 1, 2, 1}, 32)}} << 0
                                         << "1x1x2 int32, 0.5 0.75 2 mm: 65538 196612" << "at 1 2 3" + upright;
    }

    void reads() {
        QFETCH(Files, files);
        QFETCH(int, frame);
        const OpenedFile opened = TempFiles(files).load(files.front().name, {.frame = frame});
        QTEST(describe(opened), "voxels");
        QTEST(describePosition(opened.geometry), "position");
        QVERIFY(warnsOf(opened.report, ""));
    }

    void refuses_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("cause");
        QTest::newRow("truncated MGH") << Files{{"a.mgh", mghFile({2, 2, 3, 1})}} << "truncated";
        QTest::newRow("truncated MGZ") << Files{{"a.mgz", gzip(mghFile({2, 2, 3, 1}))}} << "truncated";
        QTest::newRow("huge MGZ") << Files{{"a.mgz", gzip(mghFile({99999, 99999, 99999, 1}))}} << "truncated";
        QTest::newRow("MGH without frames") << Files{{"a.mgh", mghFile({2, 2, 2, 0})}} << "size of 0";
        QTest::newRow("MGH of tensors") << Files{{"a.mgh", mghFile({2, 2, 2, 1}, 6)}} << "mri_convert";
        QTest::newRow("MGH in a zip") << Files{{"a.zip", zipFile({{"a.mgh", mghFile({2, 2, 2, 1})}})}} << "unpack it";
        QTest::newRow("truncated GIPL") << Files{{"a.gipl", giplFile({2, 2, 3, 1})}} << "truncated";
        QTest::newRow("complex GIPL") << Files{{"a.gipl", giplFile({2, 2, 1, 1}, 144)}} << "complex";
        QTest::newRow("misnamed GIPL") << Files{{"a.gz", gzip(giplFile({2, 2, 2, 1}))}} << ".gipl.gz";
        QTest::newRow("MINC 1") << Files{{"a.mnc", "CDF\1 and more"}} << "mincconvert";
    }

    void refuses() {
        QFETCH(Files, files);
        QFETCH(QString, cause);
        const QString error = TempFiles(files).validationError(files.front().name);
        QVERIFY2(error.contains(cause), qPrintable(error));
    }

    void mincSlicesHaveTheirOwnRanges() {
        const TempFiles folder({});
        MincWriter(folder.path("a.mnc"), {{"zspace", 2, 30, 3}, {"yspace", 1, 20, 2}, {"xspace", 2, 10, 1}})
            .addRanges({0, 1000}, {200, 2000});
        const OpenedFile opened = folder.load("a.mnc");
        QCOMPARE(describe(opened), "2x1x2 float32, 1 2 3 mm: 0 2 1020 1030");
        QCOMPARE(describePosition(opened.geometry), "at -10 -20 30, x -1 0 0, y 0 -1 0, z 0 0 1, in a patient");
        QVERIFY(warnsOf(opened.report, ""));
        QCOMPARE(describe(folder.load("a.mnc", {.dataset = "minc-2.0/image/0/image"})), describe(opened));
    }

    void mincAxesAreSortedAndRise() {
        const TempFiles folder({});
        MincWriter(folder.path("a.mnc"), {{"xspace", 2, 10, -1}, {"yspace", 1, 20, 2}, {"zspace", 3, 30, -3}})
            .addRanges({0, 1000}, {200, 2000});
        const OpenedFile opened = folder.load("a.mnc");
        QCOMPARE(describe(opened), "2x1x3 float32, 1 2 3 mm: 1050 4 1040 2 1030 0");
        QCOMPARE(describePosition(opened.geometry), "at -9 -20 24, x -1 0 0, y 0 -1 0, z 0 0 1, in a patient");
        QCOMPARE(describe(folder.load("a.mnc", {.crop = Box{{0, 2}, {0, 1}, {0, 1}}})),
                 "2x1x1 float32, 1 2 3 mm: 1050 4");
    }

    void mincTimePointsAreFrames() {
        const TempFiles folder({});
        MincWriter(folder.path("a.mnc"), {{"time", 2}, {"zspace", 2}, {"yspace", 1}, {"xspace", 2}})
            .addRanges({0, 0, 0, 1000}, {100, 100, 200, 2000});
        QCOMPARE(describe(folder.load("a.mnc", {.frame = 1})), "2x1x2 float32, 1 1 1 mm: 8 10 1060 1070");
    }

    void mincStepsHaveUnits() {
        const TempFiles folder({});
        MincWriter(folder.path("a.mnc"),
                   {{"zspace", 2, 0, 3, "furlong"}, {"yspace", 1, 0, 2, "um"}, {"xspace", 2, 0, 1, "cm"}})
            .addRanges({0}, {100});
        const OpenedFile opened = folder.load("a.mnc");
        QCOMPARE(describe(opened), "2x1x2 int16, 10 0.002 ? mm: 0 1 2 3");
        QVERIFY(!opened.geometry.positionKnown);
    }

    void mincThatWouldMisleadItsLibraryIsRefused() {
        const TempFiles folder({});
        const std::vector<MincDimension> cube{{"zspace", 2}, {"yspace", 2}, {"xspace", 2}};
        MincWriter(folder.path("side.mnc"), {{"zspace", 2}, {"yspace", 2}}).addRanges({0}, {100});
        QVERIFY(folder.validationError("side.mnc").contains("mnc2nii"));
        MincWriter(folder.path("ranges.mnc"), cube).add("/minc-2.0/image/0/image-max", {3});
        QVERIFY(folder.validationError("ranges.mnc").contains("slice ranges"));
        MincWriter(folder.path("link.mnc"), cube).link("/minc-2.0/image/0/image-max", "../other.h5", "/max");
        QVERIFY(folder.validationError("link.mnc").contains("other files"));
    }
};

QTEST_GUILESS_MAIN(MghGiplMincTest)
#include "MghGiplMincTest.moc"
