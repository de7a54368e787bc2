#include "io/formats/itk/Minc.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/FreeMemory.h"
#include "io/formats/hdf5/Hdf5File.h"
#include "io/formats/hdf5/Storage.h"
#include "io/formats/itk/ItkModule.h"
#include "io/support/DirectionCosines.h"
#include "io/support/MessageText.h"
#include "io/support/samples/ContiguousReader.h"

#include <algorithm>

namespace raysum {
namespace {

/// libminc would follow a link to anywhere.
void requireSelfContained(hdf5::Hdf5File& file) {
    const hdf5::Hdf5File::Contents contents = file.contents();
    const auto isElsewhere = [&](const hdf5::Dataset& dataset) {
        const std::optional<hdf5::Place> place = file.links().follow(file.links().root(), dataset.path);
        return !place || hdf5::isStoredElsewhere(place->open());
    };
    if (!contents.deadLinks.isEmpty() || file.links().files().size() > 1 ||
        std::ranges::any_of(contents.datasets, isElsewhere)) {
        throw Error("it refers to other files, which a MINC file may not");
    }
}

/// The names of the image's dimensions, slowest first, once all that libminc takes on trust agrees with its shape.
QStringList checkedMincDimensions(hdf5::Hdf5File& file) {
    const Shape shape = file.find(mincImagePath).value_or(hdf5::Dataset()).shape;
    const QStringList names = file.node(mincImagePath).text("dimorder").split(',');
    const QStringList known{"xspace", "yspace", "zspace", "time", "vector_dimension"};
    const auto isKnownOnce = [&](const QString& name) { return known.contains(name) && names.count(name) == 1; };
    if (names.size() != std::ssize(shape) || !std::ranges::all_of(names, isKnownOnce) || !names.contains("xspace") ||
        !names.contains("yspace") || (names.contains("time") && names.contains("vector_dimension"))) {
        throw Error(formatted("its MINC dimensions, {}, are not read; convert it to NIfTI with mnc2nii",
                              quoted(names.join(','))));
    }
    for (qsizetype index = 0; index < names.size(); ++index) {
        if (file.node("/minc-2.0/dimensions/" + names[index].toStdString()).numbers("length") !=
            std::vector{static_cast<double>(shape[index])}) {
            throw Error(formatted("it is damaged: {} and its image differ in length", names[index].toStdString()));
        }
    }
    for (const char* bound : {"-min", "-max"}) {
        const Shape ranges = file.find(mincImagePath + std::string(bound)).value_or(hdf5::Dataset()).shape;
        if (std::ranges::mismatch(ranges, shape).in1 != ranges.end() || ranges.size() >= shape.size()) {
            throw Error("it is damaged: its slice ranges do not fit its image");
        }
    }
    return names;
}

/// ITK passes over the unit of a dimension, and whether it is sampled evenly.
struct MincUnits {
    PerAxis<std::optional<double>> unitMm; ///< None where the step means nothing.
    std::vector<std::string> warnings;
};

MincUnits inspectMinc(const Path& path) {
    hdf5::Hdf5File file(path);
    requireSelfContained(file);
    const QStringList names = checkedMincDimensions(file);
    MincUnits units;
    for (const Axis axis : allAxes) {
        const std::string name = formatted("{}space", axisLetter(axis));
        const hdf5::Node dimension = file.node("/minc-2.0/dimensions/" + name);
        if (!names.contains(name.c_str())) {
            continue;
        }
        if (dimension.text("spacing").startsWith("irregular")) {
            units.warnings.push_back(formatted("its {} has uneven steps, so that spacing is unknown", name));
        } else if (!dimension.numbers("step").empty()) {
            units.unitMm[axis] = millimetresPer(dimension.text("units"));
        }
    }
    return units;
}

/// ITK gives time points, like vectors, as the components of each voxel.
class MincReader final : public ImageReader {
public:
    MincReader(ImageInfo header, std::unique_ptr<ItkImage> image)
        : ImageReader(std::move(header)), m_image(std::move(image)) {}

    ~MincReader() override { hdf5::silenceLibrary(); }

    void readSlices(Frame frame, IndexRange slices, std::byte* voxels) override {
        hdf5::silenceLibrary();
        const std::int64_t frames = header().frameCount;
        if (frames == 1) {
            m_image->readSlices(slices, voxels);
            return;
        }
        const std::int64_t sliceBytes = header().bytesPerSlice();
        if (sliceBytes * frames > freeMemoryBytes() / 3) {
            throw Error("a slice with all its frames does not fit in the free memory");
        }
        const std::int64_t step = std::max<std::int64_t>(1, (64 << 20) / (sliceBytes * frames));
        for (std::int64_t z = slices.begin; z < slices.end; z += step) {
            const IndexRange slab{z, std::min(z + step, slices.end)};
            Array values({slab.count(), header().size.y, header().size.x, frames}, header().type);
            m_image->readSlices(slab, values.bytes());
            copyComponent(values.bytes(), header().type, {.pixelStep = frames}, frame.index,
                          std::span(voxels + (z - slices.begin) * sliceBytes, slab.count() * sliceBytes));
        }
    }

private:
    std::unique_ptr<ItkImage> m_image;
};

} // namespace

std::unique_ptr<ImageReader> openMinc(const Path& path) {
    const auto [unitMm, warnings] = inspectMinc(path);
    std::unique_ptr<ItkImage> image = openWithItk(ItkFormat::Minc, path);
    const ItkHeader stated = image->header();
    const std::int64_t voxels = sizeProduct(sizeProduct(stated.size.x, stated.size.y), stated.size.z);
    static_cast<void>(sizeProduct(sizeProduct(voxels, stated.components), stated.sample.bytes));
    ImageInfo header{.size = stated.size,
                     .type = stated.sample.voxelType(),
                     .frameCount = static_cast<int>(stated.components),
                     .warnings = warnings};
    PerAxis<Vec3> directions;
    for (const Axis axis : allAxes) {
        header.spacingMm[axis] = knownSpacing(unitMm[axis].value_or(0) * stated.spacing[axis]);
        // ITK 5 keeps MINC's RAS, although it means LPS everywhere else.
        directions[axis] = lpsFromRas(stated.directions[axis]);
    }
    const bool placed = unitMm.x && unitMm.x == unitMm.y && unitMm.x == unitMm.z;
    setAxisDirections(header, directions, placed ? std::optional(*unitMm.x * lpsFromRas(stated.origin)) : std::nullopt,
                      true);
    return std::make_unique<MincReader>(std::move(header), std::move(image));
}

} // namespace raysum
