#include "core/Error.h"
#include "io/ImageWriter.h"
#include "tests/io/support/ArrayFiles.h"
#include "tests/io/support/GermanLocale.h"
#include "tests/io/support/TempFiles.h"

#include <QFile>
#include <QTest>

#include <algorithm>
#include <cmath>
#include <random>

using namespace raysum;
using namespace raysum::test;

namespace {

using Random = std::mt19937_64;

Random seeded(unsigned seed) {
    return Random(seed);
}

/// Of random bits, so that extremes, NaN and subnormal numbers occur.
Array randomArray(const Shape& shape, ScalarType type, Random& random) {
    Array values(shape, type);
    std::generate_n(values.bytes(), values.byteCount(), [&] { return static_cast<std::byte>(random()); });
    return values;
}

QByteArray saved(const QString& extension, const Array& values, const ShapeSpacingMm& spacingMm) {
    const TempFiles temp({});
    writeImage(temp.path("a" + extension), values, metadataWith(spacingMm));
    QFile file(QString::fromStdString(temp.path("a" + extension)));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

bool areSame(double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b));
}

void verifyText(const QByteArray& text, const Array& values) {
    const QList<QByteArray> numbers = QByteArray(text).replace(',', ' ').simplified().split(' ');
    QCOMPARE(numbers.size(), values.count());
    for (qsizetype index = 0; index < numbers.size(); ++index) {
        QVERIFY2(areSame(numbers[index].toDouble(), values.valueAt(index)), numbers[index].constData());
    }
}

void verifyVolume(const Volume& volume, const Array& values, const ShapeSpacingMm& spacingMm) {
    Shape shape = values.shape();
    shape.insert(shape.begin(), 3 - shape.size(), 1);
    QCOMPARE(volume.voxels.shape(), shape);
    QCOMPARE(volume.rescale, Rescale());
    for (std::int64_t index = 0; index < values.count(); ++index) {
        QVERIFY(areSame(volume.voxels.valueAt(index), values.valueAt(index)));
    }
    for (std::size_t index = 0; index < spacingMm.size(); ++index) {
        const std::optional<double> wanted = spacingMm[spacingMm.size() - 1 - index];
        const std::optional<double> found = volume.geometry.statedSpacingMm(allAxes.at(index));
        QCOMPARE(found.has_value(), wanted.has_value());
        QVERIFY(std::abs(found.value_or(1) / wanted.value_or(1) - 1) < 1e-6);
    }
}

/// Changes a few places, with a liking for the values that sit at the limits of sizes and counts.
QByteArray corrupted(QByteArray bytes, qsizetype headerBytes, Random& random) {
    const QList<QByteArray> pieces{QByteArray(4, '\0'),
                                   QByteArray(8, '\xff'),
                                   "\xff\xff\xff\x7f",
                                   "\x80",
                                   "-",
                                   "0",
                                   "\n",
                                   " ",
                                   "99999",
                                   "9223372036854775807",
                                   "1e308",
                                   "nan",
                                   "-2147483648"};
    for (auto changes = 1 + random() % 3; changes > 0; --changes) {
        const auto at = static_cast<qsizetype>(random() % std::min(headerBytes, bytes.size()));
        const QByteArray piece =
            random() % 3 == 0 ? QByteArray(1, static_cast<char>(random())) : pieces[random() % pieces.size()];
        bytes.replace(at, random() % 4 == 0 ? 1 : piece.size(), piece);
    }
    return bytes;
}

/// None if it is refused with an Error. Any other exception fails the test.
std::optional<OpenedFile> opened(const TempFiles& temp, const QByteArray& bytes) {
    QFile file(QString::fromStdString(temp.path("a")));
    if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered) || file.write(bytes) != bytes.size()) {
        throw std::runtime_error("cannot write the file");
    }
    try {
        return temp.load("a", {.asStored = true});
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace

/// What must hold for any values and any damage, tried with seeded random ones.
class FormatPropertiesTest : public QObject {
    Q_OBJECT

private slots:
    void valuesSurviveSaving_data() {
        QTest::addColumn<QString>("extension");
        for (const std::string& extension : valueFileExtensions()) {
            if (extension != ".mrc") { // It lacks most types, and VolumeOutputsTest has what becomes of them.
                QTest::newRow(extension.c_str()) << QString::fromStdString(extension);
            }
        }
    }

    void valuesSurviveSaving() {
        QFETCH(const QString, extension);
        Random random = seeded(1);
        for (int round = 0; round < 90 && !QTest::currentTestFailed(); ++round) {
            Shape shape;
            ShapeSpacingMm spacingMm;
            for (int dimension = 0; dimension < 2 + round % 2; ++dimension) {
                shape.push_back(static_cast<std::int64_t>(1 + random() % 7));
                spacingMm.push_back(random() % 4 == 0 ? std::nullopt
                                                      : std::optional(static_cast<double>(1 + random() % 999) / 300));
            }
            const Array values = randomArray(shape, static_cast<ScalarType>(round % 9), random);
            const QByteArray bytes = saved(extension, values, spacingMm);
            if (extension == ".csv") {
                verifyText(bytes, values);
            } else {
                verifyVolume(TempFiles({{"a", bytes}}).load("a"), values,
                             extension == ".npy" ? ShapeSpacingMm() : spacingMm);
            }
        }
    }

    void sumsKeepAll64Bits() {
        constexpr std::int64_t sum = (std::int64_t{1} << 62U) + 1;
        Array values({2, 1, 2}, ScalarType::Int64);
        std::ranges::copy(std::array<std::int64_t, 4>{1, -2, 3, sum}, values.as<std::int64_t>().begin());
        QCOMPARE(saved(".csv", values, {}), "1,-2\n\n3,4611686018427387905\n");
        for (const char* extension : {".npy", ".nrrd", ".nii", ".mha", ".tif"}) {
            QVERIFY2(saved(extension, values, {}).endsWith(bytesOf<qint64>({sum})), extension);
        }
    }

    void aLongSideNeedsNifti2() {
        Random random = seeded(2);
        for (const auto& [side, headerBytes] : {std::pair{32767, 348}, std::pair{32768, 540}}) {
            const Array values = randomArray({side, 3}, ScalarType::Float32, random);
            QVERIFY(saved(".nii", values, {}).startsWith(bytesOf<qint32>({headerBytes})));
            verifyVolume(TempFiles({{"a", saved(".nii.gz", values, {0.5, 2})}}).load("a"), values, {0.5, 2});
        }
    }

    void damageIsRefusedOrHarmless_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<int>("headerBytes");
        Random random = seeded(3);
        const Array values = randomArray({2, 1, 2}, ScalarType::Int16, random);
        const QByteArray voxels(reinterpret_cast<const char*>(values.bytes()), 8);
        const QByteArray fields =
            "FIELD f 1\nnote 1 1 string\n\xc2no\nPOINT_DATA 4\nSCALARS a short 1\nLOOKUP_TABLE default\n";
        const QByteArray matrix = "TransformMatrix = 0 1 0 1 0 0 0 0 1\nElementNumberOfChannels = 1\nHeaderSize = 0\n";
        const QByteArray space = "space: LPS\nspace directions: (1,0,0) (0,1,0) (0,1,2)\nbyte skip: 0\ntype:";
        const auto file = [&](const char* extension) { return saved(extension, values, {2, 0.75, 0.5}); };
        QTest::newRow("NumPy") << file(".npy") << 80;
        QTest::newRow("NumPy in Fortran order") << npyFile("'<f2'", "2, 1, 1, 2", voxels, true) << 80;
        QTest::newRow("NRRD") << file(".nrrd").replace("type:", space) << 999;
        QTest::newRow("MetaImage") << matrix + file(".mha") << 999;
        QTest::newRow("NIfTI-1") << file(".nii") << 130;
        QTest::newRow("NIfTI-2") << saved(".nii", randomArray({1, 32768}, ScalarType::UInt8, random), {1, 1}) << 200;
        QTest::newRow("TIFF") << file(".tif") << 999;
        QTest::newRow("MRC") << mrcFile(voxels, {{22, 401}}) << 96;
        QTest::newRow("MRC of four bits") << mrcFile("ab", {{3, 101}}) << 96;
        QTest::newRow("VTK binary") << vtkFile("BINARY", fields + voxels) << 999;
        QTest::newRow("VTK text") << vtkFile("ASCII", fields + "1 2 3 4") << 999;
    }

    void damageIsRefusedOrHarmless() {
        QFETCH(const QByteArray, bytes);
        QFETCH(const int, headerBytes);
        const TempFiles temp({});
        QVERIFY(opened(temp, bytes));
        const qsizetype longest = std::min<qsizetype>(1100, bytes.size());
        for (qsizetype length = 0; length < longest; ++length) {
            QVERIFY2(!opened(temp, bytes.first(length)), qPrintable(QString("cut to %1 bytes").arg(length)));
        }
        Random random = seeded(4);
        for (int round = 0; round < 400; ++round) {
            if (const std::optional<OpenedFile> volume = opened(temp, corrupted(bytes, headerBytes, random))) {
                QVERIFY(volume->voxels.count() > 0 && volume->voxels.count() <= 8 * bytes.size());
                QVERIFY(volume->report.frameCount > 0 &&
                        std::isfinite(volume->rescale.slope + volume->rescale.intercept));
                for (const Axis axis : allAxes) {
                    QVERIFY(std::isfinite(volume->spacingMm()[axis]) && volume->spacingMm()[axis] > 0);
                }
            }
        }
    }

private:
    GermanLocale m_german;
};

QTEST_GUILESS_MAIN(FormatPropertiesTest)
#include "FormatPropertiesTest.moc"
