#include "core/projection/Xray.h"

#include <tbb/parallel_for.h>

namespace raysum {
namespace {

template <typename Real>
void transmit(std::span<Real> values, double muPerMm) {
    tbb::parallel_for(std::size_t{0}, values.size(),
                      [=](std::size_t index) { values[index] = transmission(values[index], muPerMm); });
}

} // namespace

void finishXray(const Reduction& reduction, Array& values) {
    if (reduction.mode != ProjectionMode::Xray) {
        return;
    }
    if (values.type() == ScalarType::Float32) {
        transmit(values.as<float>(), reduction.muPerMm);
    } else {
        transmit(values.as<double>(), reduction.muPerMm);
    }
}

} // namespace raysum
