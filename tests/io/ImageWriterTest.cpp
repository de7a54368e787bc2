#include "io/ImageWriter.h"

#include "io/formats/tiff/Writer.h"
#include "io/media/RasterWriter.h"
#include "tests/io/support/ItkReader.h"
#include "tests/io/support/TempFiles.h"
#include "tests/support/Volumes.h"

#include <QFile>
#include <QTest>

#include <algorithm>
#include <cmath>

using namespace raysum;
using namespace raysum::test;

namespace {

// Asked for a.nii.gz, ITK would take the voxels of an a.nii beside it.
const QStringList placedNames{"a.nrrd", "a.nii", "b.nii.gz", "a.mha"};
const QStringList itkNames = placedNames + QStringList{"a.tif"};

Array counting(const Size3& size, ScalarType type = ScalarType::Int16) {
    return makeVolume(size, type, [&](const Size3& at) { return ((at.z * size.y + at.y) * size.x + at.x) % 101; })
        .voxels;
}

std::vector<double> valuesOf(const Array& array, const Rescale& rescale = {}) {
    std::vector<double> values(array.count());
    for (std::int64_t index = 0; index < array.count(); ++index) {
        values[index] = rescale.slope * array.valueAt(index) + rescale.intercept;
    }
    return values;
}

bool areClose(const std::vector<double>& found, const std::vector<double>& wanted, double tolerance) {
    return std::ranges::equal(found, wanted, [=](double a, double b) { return std::abs(a - b) <= tolerance; });
}

/// The largest distance between the places that the two give a voxel.
double mismatchMm(const ImageGeometry& found, const ImageGeometry& wanted) {
    double worst = 0;
    for (const Vec3& index : {Vec3{0, 0, 0}, Vec3{9, 0, 0}, Vec3{0, 9, 0}, Vec3{0, 0, 9}}) {
        worst = std::max(worst, length(found.indexToWorld(index) - wanted.indexToWorld(index)));
    }
    return worst;
}

ImageGeometry placed(const Orientation& direction, bool patient) {
    return {.spacingMm = {0.7, 0.9, 2.5},
            .originMm = {-12.25, 100.1, 3},
            .direction = direction,
            .spacingKnown = {true, true, true},
            .positionKnown = true,
            .relatesToPatient = patient};
}

SinogramMetadata goldenAngles(std::int64_t count) {
    SinogramMetadata sinogram{.centerOffset = -3.1,
                              .pitchMm = 1.0 / 3,
                              .beam = BeamKind::Fan,
                              .sourceMm = 500.1,
                              .detectorMm = 250.2,
                              .mode = ProjectionMode::Xray,
                              .background = -1000.5,
                              .nu = 7,
                              .nv = 9,
                              .suMm = 0.1,
                              .svMm = 1e-7,
                              .spacingKnown = true};
    for (std::int64_t index = 0; index < count; ++index) {
        sinogram.anglesDeg.push_back(std::fmod(static_cast<double>(index) * 137.50776405003785, 360) - 180);
    }
    return sinogram;
}

} // namespace

/// What is written must read back the same, in Raysum and in ITK.
class ImageWriterTest : public QObject {
    Q_OBJECT

    TempFiles m_temp{Files()};

private slots:
    void keepsThePlaceInTheWorld_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<ImageGeometry>("geometry");
        const Orientation oblique{{0.6, 0.8, 0}, {-0.48, 0.36, 0.8}, {0.64, -0.48, 0.6}};
        for (const QString& name : placedNames) {
            const auto add = [&](const char* kind, const ImageGeometry& geometry) {
                QTest::addRow("%s, %s", qPrintable(name), kind) << name << geometry;
            };
            add("a patient", placed(identityOrientation, true));
            add("an oblique patient", placed(oblique, true));
            add("left-handed", placed({oblique.y, oblique.x, oblique.z}, true));
            add("no patient", placed(identityOrientation, false));
            add("oblique, and no patient", placed(oblique, false));
            add("an unknown spacing",
                {.originMm = {1, 2, 3}, .spacingKnown = {false, true, false}, .positionKnown = true});
        }
    }

    void keepsThePlaceInTheWorld() {
        QFETCH(const QString, name);
        QFETCH(const ImageGeometry, geometry);
        QVERIFY(keepsWorldPosition(m_temp.path(name)));
        for (const std::int64_t depth : {1, 2}) {
            const Array values = counting({4, 3, depth});
            writeImage(m_temp.path(name), values, {geometry});
            const ItkImage image = readWithItk(m_temp.path(name));
            QCOMPARE(image.geometry.size, sizeOf(values));
            QCOMPARE(image.values, valuesOf(values));
            QCOMPARE_LT(mismatchMm(image.geometry, geometry), 1e-4);

            const OpenedFile volume = m_temp.load(name);
            QCOMPARE(valuesOf(volume.voxels), valuesOf(values));
            QCOMPARE_LT(mismatchMm(volume.geometry, geometry), 1e-4);
            QCOMPARE(volume.geometry.spacingKnown, geometry.spacingKnown);
            QCOMPARE(volume.geometry.relatesToPatient, geometry.relatesToPatient);
            QVERIFY(volume.geometry.positionKnown && warnsOf(volume.report, ""));
        }
    }

    void keepsShearedAxes() {
        const ImageGeometry geometry = placed({{1, 0, 0}, {0, 1, 0}, {0, 0.6, 0.8}}, true);
        for (const QString& name : placedNames) {
            writeImage(m_temp.path(name), counting({4, 3, 2}), {geometry});
            QVERIFY(warnsOf(m_temp.load(name).report, "tilted by 36.9°"));
            // ITK refuses a NIfTI file whose only transform is sheared.
            if (!name.contains(".nii")) {
                QCOMPARE_LT(mismatchMm(readWithItk(m_temp.path(name)).geometry, geometry), 1e-9);
            }
        }
    }

    void inventsNoPlace() {
        QVERIFY(!keepsWorldPosition("a.tif") && !keepsWorldPosition("a.png") && keepsWorldPosition("A.NII.GZ"));
        const Array values = counting({4, 3, 1}, ScalarType::Float32);
        for (const QString& name : itkNames) {
            for (const auto& [shape, metadata] :
                 {std::pair{Shape{3, 4}, ImageMetadata{placed(identityOrientation, true)}},
                  std::pair{Shape{1, 3, 4}, metadataWith({2.5, 0.9, 0.7})}}) {
                writeImage(m_temp.path(name), values.reshaped(shape), metadata);
                QCOMPARE(describePosition(m_temp.load(name).geometry), "nowhere, x 1 0 0, y 0 1 0, z 0 0 1");
                const ItkImage image = readWithItk(m_temp.path(name));
                QCOMPARE(image.values, valuesOf(values));
                QCOMPARE(image.geometry.originMm, Vec3());
                // ITK does not read ImageJ's unit.
                QVERIFY(name == "a.tif" ||
                        length(image.geometry.spacingMm - Vec3{0.7, 0.9, shape.size() > 2 ? 2.5 : 1}) < 1e-6);
            }
        }
    }

    void keepsEveryType() {
        for (const QString& name : itkNames) {
            for (const ScalarType type : allVoxelTypes) {
                const Array values = noiseVolume({4, 3, 2}, type).voxels;
                writeImage(m_temp.path(name), values, {.keepsType = true});
                const OpenedFile volume = m_temp.load(name);
                QCOMPARE(volume.type, type);
                QCOMPARE(valuesOf(volume.voxels), valuesOf(values));
                // ITK reads no TIFF of 64 bits.
                if (name != "a.tif" || type != ScalarType::Float64) {
                    QCOMPARE(readWithItk(m_temp.path(name)).values, valuesOf(values));
                }
            }
        }
    }

    void itkReadsBigTiff() {
        const Array values = counting({4, 3, 2});
        QFile file(QString::fromStdString(m_temp.path("big.tif")));
        QVERIFY(file.open(QIODevice::ReadWrite));
        writeBigTiff(file, ChunkedImage::of(values), {});
        file.close();
        QCOMPARE(readWithItk(m_temp.path("big.tif")).values, valuesOf(values));
    }

    void itkReadsScreenshots() {
        QImage image(16, 8, QImage::Format_RGB32);
        std::vector<double> samples;
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x) {
                image.setPixel(x, y, qRgb(100 + 2 * x, 50 + 4 * y, 200));
                samples.insert(samples.end(), {100.0 + 2 * x, 50.0 + 4 * y, 200});
            }
        }
        for (const auto& [name, tolerance] : {std::pair("shot.png", 0), {"shot.tif", 0}, {"shot.jpg", 4}}) {
            saveImage(m_temp.path(name), image, "raysum screenshot");
            QVERIFY2(areClose(readWithItk(m_temp.path(name)).values, samples, tolerance), name);
        }
    }

    void keepsRealValues_data() {
        QTest::addColumn<Rescale>("rescale");
        QTest::addColumn<ScalarType>("applied");
        QTest::addColumn<ScalarType>("inNifti");
        using enum ScalarType;
        QTest::newRow("whole values that fit") << Rescale{2, 100} << UInt16 << UInt16;
        QTest::newRow("a CT needs a sign") << Rescale{1, -1024} << Int16 << UInt16;
        QTest::newRow("whole values past 16 bits") << Rescale{10000, 0} << Int32 << UInt16;
        QTest::newRow("fractions") << Rescale{0.1, -3} << Float32 << UInt16;
        QTest::newRow("steps that a float cannot resolve") << Rescale{1e-3, 1e6 + 0.01} << Float64 << Float64;
    }

    void keepsRealValues() {
        QFETCH(const Rescale, rescale);
        QFETCH(const ScalarType, applied);
        QFETCH(const ScalarType, inNifti);
        const Array stored = counting({4, 3, 2}, ScalarType::UInt16);
        const std::vector<double> real = valuesOf(stored, rescale);
        for (const QString& name : itkNames + QStringList{"a.npy"}) {
            writeImage(m_temp.path(name), stored, {.rescale = rescale, .keepsType = true});
            const OpenedFile volume = m_temp.load(name);
            QCOMPARE(volume.type, name.contains(".nii") ? inNifti : applied);
            QVERIFY2(areClose(valuesOf(volume.voxels, volume.rescale), real, 1e-5 * rescale.slope), qPrintable(name));
            if (name != "a.npy" && (name != "a.tif" || applied != ScalarType::Float64)) {
                QVERIFY2(areClose(readWithItk(m_temp.path(name)).values, real, 1e-5 * rescale.slope), qPrintable(name));
            }
        }
    }

    void keepsHowASinogramWasMade() {
        for (const QString& name : itkNames) {
            for (const Shape& shape : {Shape{1, 5}, Shape{3000, 2}, Shape{2, 16, 3}}) {
                const Array values = counting(sizeOf(shape), ScalarType::Float32).reshaped(shape);
                const SinogramMetadata sinogram = goldenAngles(sizeOf(shape).y);
                writeImage(m_temp.path(name), values, {.sinogram = sinogram});
                const OpenedFile volume = m_temp.load(name);
                QVERIFY2(volume.report.sinogram == sinogram && warnsOf(volume.report, ""), qPrintable(name));
                QCOMPARE(valuesOf(volume.voxels), valuesOf(values));
                QCOMPARE(readWithItk(m_temp.path(name)).values, valuesOf(values));
            }
        }
    }

    void keepsMoreAnglesThanAnyOtherHeaderHolds() {
        const SinogramMetadata sinogram = goldenAngles(220'000);
        writeImage(m_temp.path("a.nrrd"), counting({1, 220'000, 1}), {.sinogram = sinogram});
        QVERIFY(m_temp.load("a.nrrd").report.sinogram == sinogram);
    }

    void aCropKeepsTheAxisAndItsAngles() {
        writeImage(m_temp.path("a.nii"), counting({10, 4, 1}),
                   {.sinogram = {{.anglesDeg = {0, 10, 30, 70}, .centerOffset = 1}}});
        // The axis is at column 5.5, which is 2.5 of the crop, whose middle is 3.
        const SinogramMetadata cropped{.anglesDeg = {10, 30}, .centerOffset = -0.5};
        QVERIFY(m_temp.load("a.nii", {.crop = Box{{3, 10}, {1, 3}, {0, 1}}}).report.sinogram == cropped);
        const LoadReport downsampled = m_temp.load("a.nii", {.downsample = 2}).report;
        QVERIFY(!downsampled.sinogram && warnsOf(downsampled, "not used"));
    }

    void doubtfulSinogramFieldsGiveAWarning_data() {
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QByteArray>("after");
        const auto add = [](const char* name, const QByteArray& before, const QByteArray& after) {
            QTest::newRow(name) << before << after;
        };
        add("a newer version", "version:=1", "version:=2");
        add("no version", "sinogram_version", "sinogram_versiom");
        add("another program has changed the size", "sizes: 2 20", "sizes: 4 10");
        add("a line of angles is lost", "angles_deg_16", "angles_dog_16");
        add("an angle is lost", ":=-180 ", ":=");
        add("an angle is NaN", ":=-180 ", ":=nan ");
        add("an unknown mode", "xray", "gamma");
        add("a negative pitch", "pitch_mm:=", "pitch_mm:=-");
    }

    void doubtfulSinogramFieldsGiveAWarning() {
        QFETCH(const QByteArray, before);
        QFETCH(const QByteArray, after);
        writeImage(m_temp.path("a.nrrd"), counting({2, 20, 1}), {.sinogram = goldenAngles(20)});
        QFile file(QString::fromStdString(m_temp.path("a.nrrd")));
        QVERIFY(file.open(QIODevice::ReadOnly));
        const LoadReport report = TempFiles({{"a", file.readAll().replace(before, after)}}).load("a").report;
        QVERIFY(!report.sinogram && warnsOf(report, "are not used"));
    }
};

QTEST_GUILESS_MAIN(ImageWriterTest)
#include "ImageWriterTest.moc"
