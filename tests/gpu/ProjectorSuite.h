#pragma once

// What the files of the projector suite share. Each of their tests runs once for each back end.

#include "core/cpu/CpuProjector.h"
#include "gpu/CudaProjector.h"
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
    return {.voxels = Array({size.z, size.y, size.x}, ValueType::UInt8, zeros)};
}

inline std::unique_ptr<Projector> makeProjector(const Volume& volume) {
    QFETCH_GLOBAL(const Backend, backend);
    return backend == Backend::Cuda ? CudaDevice().makeProjector(volume, ignoreProgress) : makeCpuProjector(volume);
}

inline Values project(Projector& projector, const Request& request, const Progress& progress = ignoreProgress) {
    return asDoubles(projector.project(request, progress)->values());
}

inline Values project(const Volume& volume, const Request& request) {
    return project(*makeProjector(volume), request);
}

inline void verifyAgainstReference(const Volume& volume, const std::vector<Request>& requests) {
    const auto projector = makeProjector(volume);
    for (const Request& request : requests) {
        const auto result = projector->project(request, ignoreProgress);
        QCOMPARE(result->shape(), resultShape(volume, request));
        QCOMPARE(result->values().shape(), result->shape());
        QCOMPARE(result->type(), resultType(volume, request));
        const double inDouble = result->type() == ValueType::Int64 ? 0 : 1e-12;
        const double tolerance = result->type() == ValueType::Float32 ? rayTolerance : inDouble;
        const double error = errorOfPeak(asDoubles(result->values()), referenceValues(volume, request));
        QVERIFY2(error <= tolerance, qPrintable(QString::asprintf("%s: off by %g", describe(request).c_str(), error)));
    }
}

inline void addBackendRows() {
    QTest::addColumn<Backend>("backend");
    QTest::newRow("cpu") << Backend::Cpu;
    QTest::newRow("cuda") << Backend::Cuda;
}

inline void skipWithoutBackend() {
    QFETCH_GLOBAL(const Backend, backend);
    if (const auto reason = backend == Backend::Cuda ? whyNoCuda() : std::nullopt) {
        QSKIP(reason->c_str());
    }
}

/// Rows for verifyKnownAnswer().
inline auto addKnownAnswerColumns() {
    QTest::addColumn<Volume>("volume");
    QTest::addColumn<Request>("request");
    QTest::addColumn<Values>("expected");
    return [](const char* name, const Volume& volume, const Request& request, const Values& expected) {
        QTest::newRow(name) << volume << request << expected;
    };
}

inline void verifyKnownAnswer() {
    QFETCH(const Volume, volume);
    QFETCH(const Request, request);
    QFETCH(const Values, expected);
    QCOMPARE_LE(errorOfPeak(project(volume, request), expected), 1e-6);
}

} // namespace raysum::test
