#include "operations/reconstruction/Radiograph.h"

#include "core/cpu/CpuBackend.h"
#include "core/reconstruction/RowAccess.h"

namespace raysum {

Array readRadiograph(const MeasuredScan& scan, IndexRange rows, std::int64_t view, bool isRaw,
                     const Progress& progress) {
    const ScanInfo& info = scan.info();
    const IndexRange around{std::max<std::int64_t>(rows.begin - 1, 0), std::min(rows.end + 1, info.rowCount)};
    const Sinograms stored = scan.read(around, {view, view + 1}, progress);
    if (isRaw) {
        return realLines(stored.values->values(), {rows.begin - around.begin, rows.end - around.begin}, info.rescale);
    }
    FlatFieldCorrection correction = scan.correction();
    if (!correction.air.empty()) {
        correction.air = {scan.correction().air.at(view)};
    }
    // On the CPU, since the flat and the dark are each as large as the picture, and would have to be uploaded with it.
    CpuBackend cpu;
    return cpu.reconstructor()
        .correct(stored, rows, correction)
        .values->values()
        .reshaped({rows.count(), info.columnCount});
}

Array realLines(const Array& stored, IndexRange lines, const Rescale& rescale) {
    const std::int64_t columnCount = stored.shape().back();
    Array real({lines.count(), columnCount}, ScalarType::Float32);
    std::vector<double> values(columnCount);
    auto next = real.as<float>().begin();
    for (std::int64_t line = lines.begin; line < lines.end; ++line) {
        readValues(stored, line * columnCount, values, std::nan(""));
        next = std::ranges::transform(values, next, [&](double value) {
                   return static_cast<float>(rescale.slope * value + rescale.intercept);
               }).out;
    }
    return real;
}

} // namespace raysum
