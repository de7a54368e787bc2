#include "operations/display/SpectrumImage.h"

#include "core/compute/HostImage.h"
#include "core/projection/AttenuationModel.h"
#include "core/reconstruction/Spectrum.h"

namespace raysum {

DisplayImage spectrumImage(const Image& slice, const VolumeInfo& volume, const ProjectionRequest& request,
                           const Progress& progress) {
    const auto [decibels, columnPeriod, rowPeriod] =
        spectrumOf(slice.values(), volume.hounsfield ? airHounsfield : 0, progress);
    const auto frequencies = [](const ImageAxis& axis, std::int64_t period) {
        const std::int64_t middle = period / 2;
        return ImageAxis{2 * middle + 1, axis.direction, 1 / (static_cast<double>(period) * axis.stepMm),
                         static_cast<double>(middle)};
    };
    ImagePlane layout = imagePlane(volume.geometry, request);
    layout.columns = frequencies(layout.columns, columnPeriod);
    layout.rows = frequencies(layout.rows, rowPeriod);
    layout.letters = {};

    ValueSample sample = valueSampleOf(Volume(decibels));
    sample.setAutoWindow(spectrumWindowDecibels);
    return {.request = request,
            .layout = layout,
            .result = std::make_shared<HostImage>(decibels),
            .valueSample = std::make_shared<const ValueSample>(std::move(sample))};
}

} // namespace raysum
