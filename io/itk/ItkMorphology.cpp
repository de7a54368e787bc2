#include "io/itk/ItkMorphology.h"

#include <itkBinaryDilateImageFilter.h>
#include <itkConnectedComponentImageFilter.h>

namespace raysum {
namespace {

using ItkBinary = itk::Image<std::uint8_t, 3>;
using ItkLabels = itk::Image<std::uint32_t, 3>;
using StructuringElement = itk::Neighborhood<std::uint8_t, 3>;

itk::Size<3> itkSize(const Size3& size) {
    using Count = itk::SizeValueType;
    return {{static_cast<Count>(size.x), static_cast<Count>(size.y), static_cast<Count>(size.z)}};
}

StructuringElement ellipsoid(const Size3& radius) {
    StructuringElement element;
    element.SetRadius(itkSize(radius));
    for (std::size_t index = 0; index < element.Size(); ++index) {
        double squared = 0;
        for (unsigned axis = 0; axis < 3; ++axis) {
            const auto offset = static_cast<double>(element.GetOffset(index)[axis]);
            squared += std::pow(offset / (static_cast<double>(element.GetRadius(axis)) + 0.5), 2);
        }
        element[index] = squared <= 1 ? 1 : 0;
    }
    return element;
}

template <typename Filter>
auto valuesFrom(Filter& filter, const BinaryImage& image) {
    try {
        const auto input = ItkBinary::New();
        input->SetRegions(itkSize(image.size));
        input->Allocate();
        std::ranges::copy(image.values, input->GetBufferPointer());
        filter.SetInput(input);
        filter.SetNumberOfWorkUnits(1);
        filter.Update();
    } catch (const itk::MemoryAllocationError&) {
        throw std::bad_alloc();
    }
    const auto* values = filter.GetOutput()->GetBufferPointer();
    return std::vector(values, values + image.values.size());
}

class Morphology final : public ItkMorphology {
public:
    // ITK would otherwise start a pool of threads beside TBB's.
    Morphology() {
        itk::MultiThreaderBase::SetGlobalDefaultThreader(itk::MultiThreaderBase::ThreaderEnum::Platform);
        itk::MultiThreaderBase::SetGlobalDefaultNumberOfThreads(1);
    }

    [[nodiscard]] BinaryImage dilate(const BinaryImage& image, const Size3& radius) const override {
        const auto filter = itk::BinaryDilateImageFilter<ItkBinary, ItkBinary, StructuringElement>::New();
        filter->SetKernel(ellipsoid(radius));
        filter->SetForegroundValue(1);
        return {image.size, valuesFrom(*filter, image)};
    }

    [[nodiscard]] LabelImage connectedComponents(const BinaryImage& image) const override {
        const auto filter = itk::ConnectedComponentImageFilter<ItkBinary, ItkLabels>::New();
        return {valuesFrom(*filter, image), filter->GetObjectCount()};
    }
};

} // namespace
} // namespace raysum

const raysum::ItkMorphology* raysumItkMorphology() {
    static const raysum::Morphology morphology;
    return &morphology;
}
