#include "tests/io/support/TempFiles.h"

#include <QTest>

#include <nifti1_io.h>

#include <cmath>
#include <cstring>

using namespace raysum;
using namespace raysum::test;

namespace {

const std::vector<std::int16_t> values{1, -2, 300, 4};
const QByteArray shorts = bytesOf(values);
const QString plain = "2x1x2 int16, 0.5 0.75 2 mm: 1 -2 300 4";

using Header = nifti_1_header;
using Change = std::function<void(Header&)>;

QByteArray header(const Change& change = {}) {
    Header fields{.sizeof_hdr = 348,
                  .dim = {3, 2, 1, 2},
                  .datatype = DT_INT16,
                  .pixdim = {1, 0.5, 0.75, 2},
                  .vox_offset = 352,
                  .magic = "n+1"};
    if (change) {
        change(fields);
    }
    return {reinterpret_cast<const char*>(&fields), sizeof fields};
}

Files single(const Change& change = {}, const QByteArray& voxels = shorts) {
    return {{"a.nii", header(change) + QByteArray(4, '\0') + voxels}};
}

QByteArray pairHeader(const char* magic) {
    return header([magic](Header& fields) {
        std::memcpy(fields.magic, magic, 4);
        fields.vox_offset = 0;
    });
}

Change withSform(const std::array<float, 12>& rows) {
    return [rows](Header& fields) {
        fields.sform_code = fields.qform_code = NIFTI_XFORM_SCANNER_ANAT;
        std::copy_n(rows.begin(), 4, fields.srow_x);
        std::copy_n(rows.begin() + 4, 4, fields.srow_y);
        std::copy_n(rows.begin() + 8, 4, fields.srow_z);
    };
}

Change withScale(float slope, float intercept) {
    return [=](Header& fields) {
        fields.scl_slope = slope;
        fields.scl_inter = intercept;
    };
}

QByteArray version2(bool bigEndian) {
    QByteArray bytes = bytesOf<qint32>({540}, bigEndian) + QByteArray("n+2\0\r\n\x1a\n", 8) +
                       bytesOf<qint16>({DT_INT16, 16}, bigEndian) + bytesOf<qint64>({3, 2, 1, 2}, bigEndian);
    bytes = bytes.leftJustified(104, '\0') + bytesOf<double>({1, 0.5, 0.75, 2}, bigEndian);
    bytes = bytes.leftJustified(168, '\0') + bytesOf<qint64>({560}, bigEndian);
    return bytes.leftJustified(560, '\0') + bytesOf(values, bigEndian);
}

void addRow(const char* name, const Files& files, const QString& expected = plain, const QString& warning = {}) {
    QTest::newRow(name) << files << expected << warning;
}

template <typename T>
void addTypeRow(const char* name, short datatype, T value, const QString& expected) {
    addRow(name, single([=](Header& fields) { fields.datatype = datatype; }, bytesOf<T>({value, 1, 2, 3})),
           "2x1x2 " + expected.section(' ', 0, 0) + ", 0.5 0.75 2 mm: " + expected.section(' ', 1) + " 1 2 3");
}

} // namespace

class NiftiTest : public QObject {
    Q_OBJECT

private slots:
    void reads_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("warning");
        addRow("version 1", single());
        addRow("version 1 swapped",
               single([](Header& fields) { swap_nifti_header(&fields, 1); }, bytesOf(values, true)));
        addRow("version 2", {{"a.nii", version2(false)}});
        addRow("version 2 swapped", {{"a.nii", version2(true)}});
        addRow("gzip under a plain name", {{"SCAN.NII", gzip(single().front().bytes)}});
        addRow("a pair by its header", {{"a.1.hdr", pairHeader("ni1")}, {"A.1.IMG", shorts}});
        addRow("a gzipped pair by its image", {{"a.img.gz", gzip(shorts)}, {"a.hdr.gz", gzip(pairHeader("ni1"))}});
        addRow("Analyze", {{"a.hdr", pairHeader("\0\0\0")}, {"a.img", shorts}});
        addRow("a scale", single(withScale(-0.5, 10)), "2x1x2 int16, 0.5 0.75 2 mm: 9.5 11 -140 8");
        addRow("slope 0 means no scale", single(withScale(0, 10)));
        addRow("slope NaN means no scale", single(withScale(NAN, NAN)));
        addRow("microns", single([](Header& fields) { fields.xyzt_units = NIFTI_UNITS_MICRON | NIFTI_UNITS_SEC; }),
               "2x1x2 int16, 0.0005 0.00075 0.002 mm: 1 -2 300 4");
        addRow("no spacing", single([](Header& fields) { fields.pixdim[3] = 0; }),
               "2x1x2 int16, 0.5 0.75 ? mm: 1 -2 300 4");
        addRow("a sheared sform", single(withSform({0.5, 0, 0.5, 0, 0, 0.75, 0, 0, 0, 0, 2, 0})),
               "3x1x2 float32, 0.5 0.75 2 mm: 1 -2 -2 -2 300 4", "tilted by 14.0°");
        addRow("an sform of another scale", single(withSform({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 3, 0})),
               "2x1x2 int16, 1 1 3 mm: 1 -2 300 4", "sform");
        addRow(
            "colour",
            single([](Header& fields) { fields.datatype = DT_RGB24; }, QByteArray::fromHex("640000006400000064ffffff")),
            "2x1x2 uint8, 0.5 0.75 2 mm: 30 59 11 255", "luminance");
        addTypeRow<quint8>("uint8", DT_UINT8, 200, "uint8 200");
        addTypeRow<qint8>("int8", DT_INT8, -100, "int8 -100");
        addTypeRow<quint16>("uint16", DT_UINT16, 65535, "uint16 65535");
        addTypeRow<quint32>("uint32", DT_UINT32, 4'000'000'000, "uint32 4000000000");
        addTypeRow<qint32>("int32", DT_INT32, -70'000, "int32 -70000");
        addTypeRow<quint64>("uint64", DT_UINT64, 10'000'000'000'000'000'000U, "float64 1e+19");
        addTypeRow<qint64>("int64", DT_INT64, -5'000'000'000, "float64 -5000000000");
        addTypeRow<float>("NaN stays NaN", DT_FLOAT32, NAN, "float32 nan");
        addTypeRow<double>("float64", DT_FLOAT64, 0.1, "float64 0.1");
    }

    void reads() {
        QFETCH(const Files, files);
        QFETCH(const QString, warning);
        const OpenedFile volume = TempFiles(files).load(files.front().name);
        QTEST(describe(volume), "expected");
        QVERIFY(warnsOf(volume.report, warning));
    }

    void knowsThePatient_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("letters");
        QTest::newRow("no transform") << single() << "";
        QTest::newRow("the sform wins") << single(withSform({0, 0, 2, 0, -0.5, 0, 0, 0, 0, 0.75, 0, 0})) << "PSR";
        QTest::newRow("a mirrored qform, turned about z") << single([](Header& fields) {
            fields.qform_code = NIFTI_XFORM_SCANNER_ANAT;
            fields.quatern_d = 1;
            fields.pixdim[0] = -1;
        }) << "LPI";
    }

    void knowsThePatient() {
        QFETCH(const Files, files);
        QTEST(orientationLetters(TempFiles(files).load("a.nii")), "letters");
    }

    void knowsItsPosition_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("position");
        QTest::addColumn<QString>("warning");
        const auto both = [](short sformCode, short qformCode, char units = NIFTI_UNITS_MM, float shear = 0) {
            return single([=](Header& fields) {
                withSform({0.5, shear, 0, 1, 0, 0.75, 0, 2, 0, 0, 2, 3})(fields);
                fields.sform_code = sformCode;
                fields.qform_code = qformCode;
                fields.quatern_d = 1;
                fields.qoffset_x = 7;
                fields.xyzt_units = units;
            });
        };
        const QString sform = "at -1 -2 3, x -1 0 0, y 0 -1 0, z 0 0 1, in a patient";
        const QString qform = "at -7 0 0, x 1 0 0, y 0 1 0, z 0 0 1, in a patient";
        QTest::newRow("neither") << both(0, 0) << "nowhere, x 1 0 0, y 0 1 0, z 0 0 1" << "";
        QTest::newRow("only a qform") << both(0, 1) << qform << "";
        QTest::newRow("only an aligned sform") << both(2, 0) << sform << "";
        QTest::newRow("the scanner's sform wins") << both(1, 1) << sform << "";
        QTest::newRow("an aligned sform gives way") << both(2, 1) << qform << "qform is used";
        QTest::newRow("a sheared one does not") << both(2, 1, NIFTI_UNITS_MM, 0.01F) << sform << "";
        QTest::newRow("metres") << both(1, 0, NIFTI_UNITS_METER)
                                << QString(sform).replace("-1 -2 3", "-1000 -2000 3000") << "";
    }

    void knowsItsPosition() {
        QFETCH(const Files, files);
        QFETCH(const QString, warning);
        const OpenedFile volume = TempFiles(files).load("a.nii");
        QTEST(describePosition(volume.geometry), "position");
        QVERIFY(warnsOf(volume.report, warning));
    }

    void readsTheFrameAskedFor() {
        const Change twoFrames = [](Header& fields) {
            fields.dim[0] = 4;
            fields.dim[4] = 2;
        };
        const TempFiles temp({{"a.nii.gz", gzip(single(twoFrames, QByteArray(8, '\0') + shorts).front().bytes)}});
        QCOMPARE(describe(temp.load("a.nii.gz", {.frame = 1})), plain);
        QCOMPARE(temp.load("a.nii.gz").report.frameCount, 2);
        QVERIFY(temp.validationError("a.nii.gz", {.frame = 2}).contains("it has 2 frames"));
    }

    void refusesWhatItCannotRead() {
        QVERIFY(TempFiles({{"a.hdr", pairHeader("ni1")}}).validationError("a.hdr").contains("\"a.img\" is missing"));
        QVERIFY(TempFiles(single([](Header& fields) { fields.datatype = DT_COMPLEX64; }))
                    .validationError("a.nii")
                    .contains("COMPLEX64"));
    }

    void refusesEveryTruncation() {
        for (const QByteArray& whole : {single().front().bytes, gzip(version2(false))}) {
            for (qsizetype size = 0; size < whole.size(); ++size) {
                QVERIFY(TempFiles({{"cut.nii", whole.first(size)}}).validationError("cut.nii").contains("cut.nii"));
            }
        }
    }
};

QTEST_GUILESS_MAIN(NiftiTest)
#include "NiftiTest.moc"
