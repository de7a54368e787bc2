#pragma once

// What the files of the projector suite share. Each of their tests runs once for each back end.

#include "core/cpu/CpuBackend.h"
#include "gpu/Cuda.h"
#include "tests/support/Reference.h"
#include "tests/support/Requests.h"
#include "tests/support/Volumes.h"

#include <QTest>

namespace raysum::test {

using Values = std::vector<double>;

inline constexpr double rayTolerance = 1e-4;
inline constexpr Size3 oddSize{37, 19, 11};

/// Pages that are never written all map to one page of zeros, so this needs next to no memory.
inline Volume untouchedZeros(const Size3& size) {
    const auto count = static_cast<std::size_t>(size.x * size.y * size.z);
    const std::shared_ptr<std::byte> zeros(static_cast<std::byte*>(std::calloc(count, 1)), std::free); // NOLINT
    if (!zeros) {
        throw std::bad_alloc();
    }
    return {.voxels = Array({size.z, size.y, size.x}, ScalarType::UInt8, zeros)};
}

inline std::unique_ptr<Projector> makeProjector(const Volume& volume) {
    QFETCH_GLOBAL(const BackendKind, backend);
    return backend == BackendKind::Cuda ? CudaDevice().makeProjector(volume, ignoreProgress) : makeCpuProjector(volume);
}

inline Values project(Projector& projector, const ProjectionRequest& request,
                      const Progress& progress = ignoreProgress) {
    return asDoubles(projector.project(request, progress)->values());
}

inline Values project(const Volume& volume, const ProjectionRequest& request) {
    return project(*makeProjector(volume), request);
}

inline void verifyAgainstReference(const Volume& volume, const std::vector<ProjectionRequest>& requests) {
    const auto projector = makeProjector(volume);
    for (const ProjectionRequest& request : requests) {
        const auto result = projector->project(request, ignoreProgress);
        QCOMPARE(result->shape(), resultShape(volume, request));
        QCOMPARE(result->values().shape(), result->shape());
        QCOMPARE(result->type(), resultType(volume, request));
        const double inDouble = result->type() == ScalarType::Int64 ? 0 : 1e-12;
        const double tolerance = result->type() == ScalarType::Float32 ? rayTolerance : inDouble;
        const double error = errorOfPeak(asDoubles(result->values()), referenceValues(volume, request));
        QVERIFY2(error <= tolerance, qPrintable(QString::asprintf("%s: off by %g", describe(request).c_str(), error)));
    }
}

inline void addBackendRows() {
    QTest::addColumn<BackendKind>("backend");
    QTest::newRow("cpu") << BackendKind::Cpu;
    QTest::newRow("cuda") << BackendKind::Cuda;
}

inline void skipWithoutBackend() {
    QFETCH_GLOBAL(const BackendKind, backend);
    if (const auto reason = backend == BackendKind::Cuda ? cudaUnavailableReason() : std::nullopt) {
        QSKIP(reason->c_str());
    }
}

/// Rows for verifyKnownAnswer().
inline auto addKnownAnswerColumns() {
    QTest::addColumn<Volume>("volume");
    QTest::addColumn<ProjectionRequest>("request");
    QTest::addColumn<Values>("expected");
    return [](const char* name, const Volume& volume, const ProjectionRequest& request, const Values& expected) {
        QTest::newRow(name) << volume << request << expected;
    };
}

inline void verifyKnownAnswer() {
    QFETCH(const Volume, volume);
    QFETCH(const ProjectionRequest, request);
    QFETCH(const Values, expected);
    QCOMPARE_LE(errorOfPeak(project(volume, request), expected), 1e-6);
}

} // namespace raysum::test
