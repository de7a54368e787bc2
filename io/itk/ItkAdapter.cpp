#include "io/itk/ItkAdapter.h"

#include "core/Error.h"

#include <itkGE4ImageIO.h>
#include <itkGE5ImageIO.h>
#include <itkGEAdwImageIO.h>
#include <itkGiplImageIO.h>
#include <itkMGHImageIO.h>
#include <itkMINCImageIO.h>
#include <itkSiemensVisionImageIO.h>

namespace raysum {
namespace {

/// Made without ITK's factories, which would load the plugins that the environment names.
template <typename Io>
class Direct final : public Io {
public:
    static itk::SmartPointer<Direct> New() {
        itk::SmartPointer<Direct> io(new Direct);
        io->UnRegister();
        return io;
    }

    /// ITK's own stacking takes the thickness for the spacing, and passes over missing slices in silence.
    std::unique_ptr<GEImageHeader> sliceHeader(const std::string& path) {
        return std::unique_ptr<GEImageHeader>(this->ReadHeader(path.c_str()));
    }
};

/// ITK's messages name its source files and objects, and seldom the cause.
template <typename Call>
auto guarded(const char* cause, const Call& call) {
    try {
        return call();
    } catch (const itk::ExceptionObject&) {
        throw Error(cause);
    } catch (const std::logic_error&) {
        throw Error(cause); // From std::stoi() on a field of text.
    }
}

constexpr const char* badHeader = "its header is damaged or truncated, or is of a kind that ITK does not read";

SampleType sampleTypeOf(const itk::ImageIOBase& io) {
    using enum itk::IOComponentEnum;
    const itk::IOComponentEnum type = io.GetComponentType();
    if (type == UNKNOWNCOMPONENTTYPE || io.GetPixelType() == itk::IOPixelEnum::COMPLEX) {
        throw Error("its values are complex, or of an unknown type");
    }
    const int bytes = static_cast<int>(io.GetComponentSize());
    if (type == FLOAT || type == DOUBLE) {
        return {SampleType::Kind::Float, bytes};
    }
    return {type == CHAR || type == SHORT || type == INT ? SampleType::Kind::Signed : SampleType::Kind::Unsigned,
            bytes};
}

class Image final : public ItkImage {
public:
    Image(itk::ImageIOBase::Pointer io, const std::string& path) : m_io(std::move(io)) {
        m_io->SetFileName(path);
        guarded(badHeader, [&] { m_io->ReadImageInformation(); });
    }

    [[nodiscard]] ItkHeader header() const override {
        const unsigned rank = m_io->GetNumberOfDimensions();
        ItkHeader header{.volumes = rank > 3 ? static_cast<std::int64_t>(m_io->GetDimensions(3)) : 1,
                         .components = m_io->GetNumberOfComponents(),
                         .sample = sampleTypeOf(*m_io)};
        for (unsigned index = 0; index < std::min(rank, 3U); ++index) {
            const Axis axis = allAxes.at(index);
            header.size[axis] = static_cast<std::int64_t>(m_io->GetDimensions(index));
            header.spacing[axis] = m_io->GetSpacing(index);
            header.origin[axis] = m_io->GetOrigin(index);
            std::vector<double> direction = m_io->GetDirection(index);
            direction.resize(3);
            header.directions[axis] = {direction[0], direction[1], direction[2]};
        }
        return header;
    }

    void readSlices(IndexRange slices, std::byte* values) override {
        itk::ImageIORegion region(3);
        region.SetSize({m_io->GetDimensions(0), m_io->GetDimensions(1), static_cast<std::size_t>(slices.count())});
        region.SetIndex(2, slices.begin);
        m_io->SetIORegion(region);
        guarded("it is damaged: its voxels cannot be read", [&] { m_io->Read(values); });
    }

private:
    itk::ImageIOBase::Pointer m_io;
};

std::unique_ptr<GEImageHeader> storedSliceHeader(ItkFormat format, const std::string& path) {
    switch (format) {
    case ItkFormat::Ge4:
        return Direct<itk::GE4ImageIO>::New()->sliceHeader(path);
    case ItkFormat::Ge5:
        return Direct<itk::GE5ImageIO>::New()->sliceHeader(path);
    case ItkFormat::GeAdvantage:
        return Direct<itk::GEAdwImageIO>::New()->sliceHeader(path);
    default:
        return Direct<itk::SiemensVisionImageIO>::New()->sliceHeader(path);
    }
}

class Adapter final : public ItkAdapter {
public:
    Adapter() { itk::Object::GlobalWarningDisplayOff(); }

    [[nodiscard]] std::unique_ptr<ItkImage> open(ItkFormat format, const std::string& path) const override {
        switch (format) {
        case ItkFormat::Mgh:
            return std::make_unique<Image>(Direct<itk::MGHImageIO>::New(), path);
        case ItkFormat::Gipl:
            return std::make_unique<Image>(Direct<itk::GiplImageIO>::New(), path);
        default:
            return std::make_unique<Image>(Direct<itk::MINCImageIO>::New(), path);
        }
    }

    [[nodiscard]] ItkSliceHeader readSliceHeader(ItkFormat format, const std::string& path) const override {
        const auto stored = guarded(badHeader, [&] { return storedSliceHeader(format, path); });
        ItkSliceHeader header{.study = std::string(stored->patientId) + '/' + stored->date,
                              .series = stored->seriesNumber,
                              .echo = stored->echoNumber,
                              .number = stored->imageNumber,
                              .isCt = std::string_view(stored->modality, 2) == "CT",
                              .columns = stored->imageXsize,
                              .rows = stored->imageYsize,
                              .acquiredColumns = stored->acqXsize,
                              .voxelMm = {stored->imageXres, stored->imageYres, stored->sliceThickness},
                              .locationMm = stored->sliceLocation};
        // The other readers leave these undefined.
        if (format == ItkFormat::Ge5) {
            header.topLeft = {stored->tlhcR, stored->tlhcA, stored->tlhcS};
            header.topRight = {stored->trhcR, stored->trhcA, stored->trhcS};
            header.bottomRight = {stored->brhcR, stored->brhcA, stored->brhcS};
        }
        return header;
    }
};

} // namespace
} // namespace raysum

const raysum::ItkAdapter* raysumItkAdapter() {
    static const raysum::Adapter adapter;
    return &adapter;
}
