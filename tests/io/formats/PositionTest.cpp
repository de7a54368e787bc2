#include "tests/io/support/ArrayFiles.h"
#include "tests/io/support/DicomImages.h"
#include "tests/io/support/GermanLocale.h"

#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

const QString upright = ", x 1 0 0, y 0 1 0, z 0 0 1";
const QString turned = ", x 0 1 0, y -1 0 0, z 0 0 1";
const QString patient = ", in a patient";

void addRow(const char* name, const Files& files, const QString& position) {
    QTest::newRow(name) << files << position;
}

void addNrrdRows() {
    const auto nrrd = [](const QByteArray& fields) {
        return Files{
            {"a", "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 2 2\nencoding: raw\n" + fields + "\n\nabcdefgh"}};
    };
    const QByteArray axes = "\nspace directions: (0,2,0) (-1,0,0) (0,0,3)";
    const QByteArray placed = axes + "\nspace origin: (1.5, 2, 3)";
    addRow("NRRD in LPS", nrrd("space: LPS" + placed), "at 1.5 2 3" + turned + patient);
    addRow("NRRD in RAS", nrrd("space: RAS" + placed), "at -1.5 -2 3, x 0 -1 0, y 1 0 0, z 0 0 1" + patient);
    addRow("NRRD in LAS", nrrd("space: LAS" + placed), "at 1.5 -2 3, x 0 -1 0, y -1 0 0, z 0 0 1" + patient);
    addRow("NRRD in a plain space", nrrd("space dimension: 3" + placed), "at 1.5 2 3" + turned);
    addRow("NRRD in cm", nrrd("space: scanner-xyz\nspace units: \"cm\" \"cm\" \"cm\"" + placed),
           "at 15 20 30" + turned);
    addRow("NRRD of a patient without an origin", nrrd("space: LPS" + axes), "nowhere" + turned + patient);
    addRow("NRRD with NaN for an origin", nrrd("space dimension: 3\nspace origin: (nan,nan,nan)" + axes),
           "nowhere" + upright);
    addRow("NRRD with spacings alone", nrrd("spacings: 1 2 3"), "nowhere" + upright);
    addRow("NRRD with axis mins", nrrd("spacings: 1 2 -3\naxis mins: 10 20 30\ncenters: cell node ???"),
           "at 10.5 20 28.5, x 1 0 0, y 0 1 0, z 0 0 -1");
    // The second slice lies a voxel further back along x, so the slices grow at their start.
    addRow("NRRD whose slices grow",
           nrrd("space: LPS\nspace directions: (0,2,0) (-1,0,0) (0,-2,3)\nspace origin: (1,2,3)"),
           "at 1 0 3" + turned + patient);
    addRow("NRRD whose rows are sheared back",
           nrrd("space: LPS\nspace directions: (2,0,0) (-1,1,0) (0,0,3)\nspace origin: (1,2,3)"),
           "at 0 2 3" + upright + patient);
}

void addMetaImageRows() {
    const auto mha = [](const QByteArray& fields, const QByteArray& sizes = "3\nDimSize = 2 1 2\n") {
        return Files{{"a", "NDims = " + sizes + fields + "\nElementType = MET_UCHAR\nElementDataFile = LOCAL\nabcd"}};
    };
    addRow("MetaImage with a matrix", mha("Offset = 1.5 2 3\nTransformMatrix = 0 1 0 -1 0 0 0 0 1"),
           "at 1.5 2 3" + turned + patient);
    addRow("MetaImage with a position in cm", mha("Position = 1 2 3\nDistanceUnits = cm"), "at 10 20 30" + upright);
    addRow("MetaImage with a negative spacing", mha("Origin = 1 2 3\nElementSpacing = 1 1 -2"),
           "at 1 2 3, x 1 0 0, y 0 1 0, z 0 0 -1");
    addRow("MetaImage without an offset", mha("ElementSpacing = 1 1 2"), "nowhere" + upright);
    addRow("MetaImage with a damaged offset", mha("Offset = 1 two"), "nowhere" + upright);
    addRow("MetaImage of one slice", mha("Offset = 1 2\nTransformMatrix = 0 1 -1 0", "2\nDimSize = 2 2\n"),
           "at 1 2 0" + turned);
}

void addMrcRows() {
    const auto mrc = [](const MrcWords& words) { return Files{{"a", mrcFile(QByteArray(8, 'a'), words)}}; };
    addRow("MRC with zeros", mrc({}), "nowhere" + upright);
    addRow("MRC's origin comes first", mrc({{4, 9}, {49, 10.0F}, {51, -30.0F}}), "at 1e-06 0 -3e-06" + upright);
    addRow("MRC by its start", mrc({{4, -2}, {5, 4}, {6, 1}}), "at -1e-06 3e-06 2e-06" + upright);
    addRow("MRC with permuted axes", mrc({{4, 1}, {16, 3}, {17, 1}, {18, 2}}),
           "at 0 0 2e-06, x 0 0 1, y 1 0 0, z 0 1 0");
    addRow("IMOD negates its origin", mrc({{38, 1146047817}, {49, 10.0F}}), "at -1e-06 0 0" + upright);
}

void addVtiRows() {
    const auto vti = [](const QByteArray& place, const QByteArray& data, const QByteArray& values) {
        return Files{{"a", "<VTKFile type='ImageData'><ImageData WholeExtent='2 3 0 0 5 6' Spacing='0.5 1 2' " + place +
                               "><Piece Extent='2 3 0 0 5 6'><" + data + "><DataArray type='Int16' Name='a' " +
                               "format='ascii'>" + values + "</DataArray></" + data +
                               "></Piece></ImageData></VTKFile>"}};
    };
    addRow("VTI without an origin", vti("", "PointData", "1 2 3 4"), "nowhere" + upright);
    addRow("VTI's extent and direction", vti("Origin='1 2 3' Direction='0 -1 0 1 0 0 0 0 1'", "PointData", "1 2 3 4"),
           "at 1 3 13" + turned);
    addRow("VTI's cells", vti("Origin='1 2 3'", "CellData", "1"), "at 2.25 2 14" + upright);
}

void addDicomRows() {
    using namespace tags;
    const auto at = [](const char* where, qint16 value) { return slice(0, value, {{position, where}}); };
    addRow("DICOM of one image", numbered({at(R"(1\2\3)", 1)}), "at 1 2 3" + upright + patient);
    addRow("DICOM starts at its lowest slice", numbered({at(R"(1\2\7)", 1), at(R"(1\2\5)", 2)}),
           "at 1 2 5" + upright + patient);
    addRow("DICOM with uneven gaps", numbered({slice(4, 1), slice(5, 2), slice(6, 3), slice(9, 4)}),
           "at 0 0 4" + upright + patient);
    addRow("DICOM whose slices grow", numbered({at(R"(1\2\5)", 1), at(R"(1\0.5\7)", 2)}),
           "at 1 0.5 5" + upright + patient);
    addRow("enhanced DICOM", numbered({enhancedImage()}), "at 0 0 0" + upright + patient);
    addRow("RT dose whose offsets fall",
           numbered({slice(8, 1, {{frameCount, "2"}, {0x3004'000c, R"(0\-3)"}, {pixels, QByteArray(8, 'a')}})}),
           "at 0 0 5" + upright + patient);
    addRow("DICOM with one position for all slices", numbered({slice(3, 1), slice(3, 2)}), "nowhere" + upright);
}

} // namespace

/// Where each format's reader puts the first voxel and the axes.
class PositionTest : public QObject {
    Q_OBJECT

    GermanLocale m_locale;

private slots:
    void reads_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("position");
        addNrrdRows();
        addMetaImageRows();
        addMrcRows();
        addVtiRows();
        addDicomRows();
    }

    void reads() {
        QFETCH(const Files, files);
        QTEST(describePosition(TempFiles(files).load(files.front().name).geometry), "position");
    }

    void asStoredStartsAtTheFirstSlice() {
        const TempFiles temp(
            numbered({slice(0, 1, {{tags::position, R"(1\2\5)"}}), slice(0, 2, {{tags::position, R"(1\0.5\7)"}})}));
        QCOMPARE(temp.load({}, {.asStored = true}).geometry.originMm, (Vec3{1, 2, 5}));
    }
};

QTEST_GUILESS_MAIN(PositionTest)
#include "PositionTest.moc"
