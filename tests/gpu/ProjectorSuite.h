#pragma once

// What the files of the projector suite share. Each of their tests runs once for each back end.

#include "core/compute/JobQueue.h"
#include "core/cpu/CpuBackend.h"
#include "core/projection/Project.h"
#include "gpu/Cuda.h"
#include "tests/support/Reference.h"
#include "tests/support/Requests.h"
#include "tests/support/Volumes.h"

#include <QTest>

#include <cmath>
#include <future>

namespace raysum::test {

using Values = std::vector<double>;

/// As a fraction of the peak. On the suite's small volumes of signed noise, the CPU's sums are off by up to 1.7e-6, and
/// its minima and maxima, which are single samples, by up to 3e-6. A GPU holds positions more finely.
inline constexpr double rayTolerance = 5e-6;
inline constexpr Size3 oddSize{37, 19, 11};

/// Pages that are never written all map to one page of zeros, so this needs next to no memory.
inline Volume untouchedZeros(const Size3& size) {
    const auto count = static_cast<std::size_t>(size.x * size.y * size.z);
    const std::shared_ptr<std::byte> zeros(static_cast<std::byte*>(std::calloc(count, 1)), std::free); // NOLINT
    if (!zeros) {
        throw std::bad_alloc();
    }
    return Volume(Array(shapeOf(size), ScalarType::UInt8, zeros));
}

/// The back end of the test's global row.
inline std::shared_ptr<Backend> makeBackend() {
    QFETCH_GLOBAL(const BackendKind, backend);
    return backend == BackendKind::Cuda ? makeCudaBackend() : std::make_shared<CpuBackend>();
}

/// A volume on a back end.
struct Projector {
    std::shared_ptr<Backend> backend;
    UploadedVolume volume;

    [[nodiscard]] ImagePtr project(const ProjectionRequest& request, const Progress& progress = ignoreProgress) const {
        return raysum::project(*backend, volume, request, progress);
    }

    [[nodiscard]] Projector masked(const Selection& selection) const {
        return {backend, maskVolume(*backend, volume, selection, ignoreProgress)};
    }
};

inline Projector makeProjector(const Volume& volume, const std::shared_ptr<Backend>& backend = makeBackend(),
                               const Progress& progress = ignoreProgress) {
    return {backend, uploadVolume(*backend, volume, progress)};
}

inline Values project(const Projector& projector, const ProjectionRequest& request,
                      const Progress& progress = ignoreProgress) {
    return asDoubles(projector.project(request, progress)->values());
}

inline Values project(const Volume& volume, const ProjectionRequest& request) {
    return project(makeProjector(volume), request);
}

/// As docs/commands.md gives it, and not from resultShape(), which the back ends call.
inline Shape expectedShape(const Size3& size, const ProjectionRequest& request) {
    if (const auto* along = std::get_if<AxisProjectionRequest>(&request)) {
        return PerAxis<Shape>{{size.z, size.y}, {size.z, size.x}, {size.y, size.x}}[along->axis];
    }
    const auto& rays = std::get<RayProjectionRequest>(request);
    const std::int64_t rowCount = rays.rows.end - rays.rows.begin;
    const std::int64_t angleCount = std::ssize(rays.circular().anglesDeg);
    const std::int64_t columnCount = rays.circular().detector.columnCount;
    if (rays.layout == RayLayout::SinogramStack) {
        return {rowCount, angleCount, columnCount};
    }
    return {rays.layout == RayLayout::Sinogram ? angleCount : rowCount, columnCount};
}

/// The same for resultType(). No sum in the suite is too large for 64 bits.
inline ScalarType expectedType(const Volume& volume, const ProjectionRequest& request) {
    const auto* along = std::get_if<AxisProjectionRequest>(&request);
    if (along == nullptr) {
        return ScalarType::Float32;
    }
    const std::array terms{volume.rescale.slope, volume.rescale.intercept, along->reduction.background.value_or(0)};
    const bool isWhole =
        isInteger(volume.type) && std::ranges::all_of(terms, [](double term) { return std::fmod(term, 1) == 0; });
    return isWhole && along->reduction.mode == ProjectionMode::Sum ? ScalarType::Int64 : ScalarType::Float64;
}

inline void verifyAgainstReference(const Volume& volume, const std::vector<ProjectionRequest>& requests) {
    const Projector projector = makeProjector(volume);
    for (const ProjectionRequest& request : requests) {
        const ImagePtr result = projector.project(request);
        QCOMPARE(result->shape(), expectedShape(volume.size(), request));
        QCOMPARE(result->values().shape(), result->shape());
        QCOMPARE(result->type(), expectedType(volume, request));
        const double inDouble = result->type() == ScalarType::Int64 ? 0 : 1e-12;
        const double tolerance = result->type() == ScalarType::Float32 ? rayTolerance : inDouble;
        const double error = errorOfPeak(asDoubles(result->values()), referenceValues(volume, request));
        QVERIFY2(error <= tolerance, qPrintable(QString::asprintf("%s: off by %g", describe(request).c_str(), error)));
    }
}

inline std::future<Values> submitTo(JobQueue& queue, int key, std::function<Values()> work) {
    const auto task = std::make_shared<std::packaged_task<Values()>>(std::move(work));
    queue.submit(key, [task](const Progress& /*progress*/) { (*task)(); });
    return task->get_future();
}

/// A batch queue runs a request that reports progress, while an interactive one runs another again and again: for
/// certain at the first report, and otherwise whenever it can. Neither result may change, nor after a cancellation.
inline void verifyTwoQueues(const Projector& projector, const ProjectionRequest& slow, const ProjectionRequest& quick) {
    const auto projectQuick = [&] { return project(projector, quick); };
    const Values slowAlone = project(projector, slow);
    const Values quickAlone = projectQuick();
    QVERIFY_THROWS_EXCEPTION(Cancelled, project(projector, slow, [](double /*done*/) { throw Cancelled(); }));

    Values reports;
    Values quickInBetween;
    bool reportedOnItsThread = true;
    JobQueue interactive(Priority::Interactive);
    const Progress report = [&](double done) {
        if (reports.empty()) {
            quickInBetween = submitTo(interactive, 1, projectQuick).get();
        }
        reportedOnItsThread = reportedOnItsThread && currentPriority() == Priority::Batch;
        reports.push_back(done);
    };
    JobQueue batch(Priority::Batch);
    auto slowResult = submitTo(batch, 0, [&] { return project(projector, slow, report); });
    // Bounded, since interactive work may starve the batch queue.
    for (int count = 0; count < 200 && slowResult.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
         ++count) {
        QVERIFY(submitTo(interactive, 0, projectQuick).get() == quickAlone);
    }
    QVERIFY(slowResult.get() == slowAlone);
    QVERIFY(quickInBetween == quickAlone && reportedOnItsThread);
    QVERIFY(std::ranges::is_sorted(reports) && reports.front() >= 0 && reports.back() <= 1);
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
