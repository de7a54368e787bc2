#include "tests/io/support/ItkReader.h"

#include <itkJPEGImageIO.h>
#include <itkMetaImageIO.h>
#include <itkNiftiImageIO.h>
#include <itkNrrdImageIO.h>
#include <itkPNGImageIO.h>
#include <itkTIFFImageIO.h>

namespace raysum::test {
namespace {

itk::ImageIOBase::Pointer imageIoFor(const std::string& path) {
    if (path.ends_with(".nrrd")) {
        return itk::NrrdImageIO::New();
    }
    if (path.ends_with(".mha")) {
        return itk::MetaImageIO::New();
    }
    if (path.ends_with(".tif")) {
        return itk::TIFFImageIO::New();
    }
    if (path.ends_with(".png")) {
        return itk::PNGImageIO::New();
    }
    if (path.ends_with(".jpg")) {
        return itk::JPEGImageIO::New();
    }
    return itk::NiftiImageIO::New();
}

/// Empty unless the file holds one of these types.
template <typename T, typename... Others>
std::vector<double> readValues(itk::ImageIOBase& io) {
    if (io.GetComponentTypeInfo() == typeid(T)) {
        std::vector<T> values(io.GetImageSizeInComponents());
        io.Read(values.data());
        return {values.begin(), values.end()};
    }
    if constexpr (sizeof...(Others) > 0) {
        return readValues<Others...>(io);
    }
    return {};
}

} // namespace

ItkImage readWithItk(const std::string& path) {
    const itk::ImageIOBase::Pointer io = imageIoFor(path);
    if (!io->CanReadFile(path.c_str())) {
        throw std::runtime_error("ITK does not recognise " + path);
    }
    io->SetFileName(path);
    io->ReadImageInformation();
    ItkImage image{.dimension = io->GetNumberOfDimensions(),
                   .geometry = {.size = {1, 1, 1}},
                   .type = itk::ImageIOBase::GetComponentTypeAsString(io->GetComponentType())};
    itk::ImageIORegion whole(image.dimension);
    for (unsigned index = 0; index < image.dimension; ++index) {
        const Axis axis = allAxes.at(index);
        whole.SetSize(index, io->GetDimensions(index));
        image.geometry.size[axis] = static_cast<std::int64_t>(io->GetDimensions(index));
        image.geometry.spacingMm[axis] = io->GetSpacing(index);
        image.geometry.originMm[axis] = io->GetOrigin(index);
        std::vector<double> direction = io->GetDirection(index);
        direction.resize(3);
        image.geometry.direction[axis] = {direction[0], direction[1], direction[2]};
    }
    io->SetIORegion(whole);
    // ITK's signed byte is a plain char.
    image.values = readValues<unsigned char, char, std::uint16_t, std::int16_t, std::uint32_t, std::int32_t, float,
                              double, long, long long>(*io);
    return image;
}

} // namespace raysum::test
