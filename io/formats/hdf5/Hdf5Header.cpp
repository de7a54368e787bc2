// The library writes only to files that it opens by name, which could not be replaced atomically. So it lays a file
// out in memory, up to where the values of its one contiguous dataset start.

#include "io/formats/hdf5/Hdf5Header.h"

#include "core/Error.h"
#include "io/formats/hdf5/Storage.h"

#include <hdf5.h>

namespace raysum::hdf5 {
namespace {

/// For a file that lives in `image`, and that takes its room in the order in which it is asked for.
Handle accessWithin(std::string& image) {
    H5FD_file_image_callbacks_t callbacks{.udata = &image};
    callbacks.image_realloc = [](void*, std::size_t size, H5FD_file_image_op_t, void* owner) -> void* {
        auto& bytes = *static_cast<std::string*>(owner);
        return size <= bytes.size() ? bytes.data() : nullptr;
    };
    callbacks.image_free = [](void*, H5FD_file_image_op_t, void*) -> herr_t { return 0; };
    callbacks.udata_copy = [](void* owner) { return owner; };
    callbacks.udata_free = [](void*) -> herr_t { return 0; };
    Handle access(H5Pcreate(H5P_FILE_ACCESS));
    check(H5Pset_fapl_core(access.id(), image.size(), false));
    check(H5Pset_file_image_callbacks(access.id(), &callbacks));
    check(H5Pset_meta_block_size(access.id(), 0));
    check(H5Pset_small_data_block_size(access.id(), 0));
    check(H5Pset_sieve_buf_size(access.id(), 0));
    return access;
}

/// As Fiji and ilastik have it, with z first. An unknown one is 0.
void noteElementSize(const Handle& dataset, std::size_t rank, const ImageMetadata& metadata) {
    std::vector<double> micrometres;
    for (std::size_t dimension = std::min(rank, allAxes.size()); dimension-- > 0;) {
        micrometres.push_back(1e3 * metadata.spacingMm(dimension).value_or(0));
    }
    if (std::ranges::any_of(micrometres, [](double size) { return size > 0; })) {
        const hsize_t count = micrometres.size();
        const Handle attribute(H5Acreate2(dataset.id(), "element_size_um", H5T_NATIVE_DOUBLE,
                                          Handle(H5Screate_simple(1, &count, nullptr)).id(), H5P_DEFAULT, H5P_DEFAULT));
        check(H5Awrite(attribute.id(), H5T_NATIVE_DOUBLE, micrometres.data()));
    }
}

/// Returns where the values start.
haddr_t layOut(std::string& image, const Shape& shape, ScalarType type, const ImageMetadata& metadata) {
    const Handle file = createInMemory(accessWithin(image));
    const std::vector<hsize_t> sizes(shape.begin(), shape.end());
    const Handle space(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));
    const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
    check(H5Pset_fill_time(creation.id(), H5D_FILL_TIME_NEVER));
    check(H5Pset_obj_track_times(creation.id(), false));
    const Handle dataset(
        H5Dcreate2(file.id(), "data", nativeType(type), space.id(), H5P_DEFAULT, creation.id(), H5P_DEFAULT));
    noteElementSize(dataset, metadata.frames.frameShape(shape).size(), metadata);

    // The first value that is written gives all of them their place, after everything else.
    const std::vector<hsize_t> first(sizes.size(), 0);
    const std::int64_t zero = 0;
    check(H5Sselect_elements(space.id(), H5S_SELECT_SET, 1, first.data()));
    check(H5Dwrite(dataset.id(), nativeType(type), H5S_BLOCK, space.id(), H5P_DEFAULT, &zero));
    const haddr_t start = H5Dget_offset(dataset.id());
    hsize_t end = 0;
    check(H5Fget_filesize(file.id(), &end));
    if (start > image.size() || end != std::max<hsize_t>(start + H5Dget_storage_size(dataset.id()), image.size())) {
        throw Error("this version of the HDF5 library does not put a file's values at its end; use another format");
    }
    return start;
}

} // namespace
} // namespace raysum::hdf5

namespace raysum {

std::string hdf5Header(const Shape& shape, ScalarType type, const ImageMetadata& metadata) {
    if (shape.empty() || elementCount(shape) == 0) {
        throw Error("there are no values to write as HDF5");
    }
    hdf5::silenceLibrary();
    std::string image(1U << 16U, '\0');
    const haddr_t start = hdf5::layOut(image, shape, type, metadata);
    image.resize(start);
    return image;
}

} // namespace raysum
