// The library looks for external and virtual storage wherever a name or an environment variable points, and gives
// fill values for what it does not find. So the files are located here, and it only reads what has been found.

#include "io/formats/hdf5/Storage.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/formats/hdf5/VirtualLayout.h"
#include "io/support/MessageText.h"

#include <hdf5.h>

#include <algorithm>
#include <atomic>

namespace raysum::hdf5 {
namespace {

/// Empty for a dataset without chunks.
Shape chunkOf(const Handle& creation) {
    std::array<hsize_t, H5S_MAX_RANK> sides{};
    const int rank =
        H5Pget_layout(creation.id()) == H5D_CHUNKED ? H5Pget_chunk(creation.id(), sides.size(), sides.data()) : 0;
    check(rank);
    return {sides.begin(), sides.begin() + rank};
}

class LocalStorage final : public Storage {
public:
    explicit LocalStorage(Handle dataset) : m_dataset(std::move(dataset)) {}

    void read(hid_t type, const Handle& inMemory, const Handle& inFile, std::byte* values) override {
        check(H5Dread(m_dataset.id(), type, inMemory.id(), inFile.id(), H5P_DEFAULT, values));
    }

    [[nodiscard]] Shape packedChunk() const override {
        const Handle creation(H5Dget_create_plist(m_dataset.id()));
        return H5Pget_nfilters(creation.id()) > 0 ? chunkOf(creation) : Shape();
    }

private:
    Handle m_dataset; ///< Keeps the file open.
};

void requireFilters(const Handle& creation) {
    for (int index = 0; index < H5Pget_nfilters(creation.id()); ++index) {
        std::array<char, 64> name{};
        const H5Z_filter_t filter =
            H5Pget_filter2(creation.id(), index, nullptr, nullptr, nullptr, name.size() - 1, name.data(), nullptr);
        if (H5Zfilter_avail(filter) <= 0) {
            throw Error(formatted("it is compressed with the filter {} (number {}), which is not installed; set "
                                  "HDF5_PLUGIN_PATH to a folder that has it, or save the data with gzip",
                                  quoted(QString::fromUtf8(name.data()).section(';', 0, 0)), filter));
        }
    }
}

/// Rows of such chunks are one run of bytes, and a cache would read the whole chunk for them.
bool hasPlainWideChunks(const Handle& dataset) {
    const Handle creation(H5Dget_create_plist(dataset.id()));
    const Shape chunk = chunkOf(creation);
    if (chunk.size() < 2 || H5Pget_nfilters(creation.id()) > 0) {
        return false;
    }
    const Shape shape = extentOf(Handle(H5Dget_space(dataset.id())));
    return !shape.empty() && chunk.back() == shape.back();
}

/// The dataset must not be open, or it would keep its small cache.
Handle openWithCache(const Place& place, std::size_t cacheBytes) {
    constexpr std::size_t primeSlots = 100'003;
    const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
    if (hasPlainWideChunks(place.open())) {
        check(H5Pset_chunk_cache(access.id(), 1, 0, 1));
    } else if (cacheBytes > 0) {
        check(H5Pset_chunk_cache(access.id(), primeSlots, cacheBytes, 1));
    }
    return Handle(H5Dopen2(place.group.id(), place.name.c_str(), access.id()));
}

Handle emptyFileInMemory() {
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    check(H5Pset_fapl_core(access.id(), 1U << 16U, false));
    return createInMemory(access);
}

/// A dataset like this one that names its files by their whole paths, which no prefix changes.
Handle withLocatedFiles(Links& links, const Path& holder, const Handle& dataset) {
    const Handle stated(H5Dget_create_plist(dataset.id()));
    const Handle located(H5Pcreate(H5P_DATASET_CREATE));
    check(H5Pset_fill_time(located.id(), H5D_FILL_TIME_NEVER));
    const Handle type(H5Tcopy(dataset.id()));
    const Shape shape = extentOf(Handle(H5Dget_space(dataset.id())));
    const std::vector<hsize_t> sizes(shape.begin(), shape.end());
    const Handle space(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));

    hsize_t left = H5Sget_simple_extent_npoints(space.id()) * H5Tget_size(type.id());
    for (int index = 0; index < H5Pget_external_count(stated.id()) && left > 0; ++index) {
        std::array<char, 4096> name{};
        off_t offset = 0;
        hsize_t bytes = 0;
        check(H5Pget_external(stated.id(), index, name.size() - 1, name.data(), &offset, &bytes));
        bytes = std::min(bytes, left);
        left -= bytes;
        const Path file = links.require(holder, name.data());
        if (offset < 0 || offset > fileSize(file) || bytes > static_cast<hsize_t>(fileSize(file) - offset)) {
            throw Error(formatted("the file {}, which holds its values, is truncated", quoted(name.data())));
        }
        check(H5Pset_external(located.id(), reinterpret_cast<const char*>(file.u8string().c_str()), offset, bytes));
    }
    return Handle(
        H5Dcreate2(emptyFileInMemory().id(), "values", type.id(), space.id(), H5P_DEFAULT, located.id(), H5P_DEFAULT));
}

/// Ends datasets that are made of themselves, and those that use a few others in ever more ways.
struct NestingBudget {
    int levels = 8;
    std::int64_t sources = 1 << 18;
};

std::unique_ptr<Storage> openNested(Links& links, const Place& place, std::size_t cacheBytes, NestingBudget& budget);

/// A scan may have a file for each frame, so only the source that was read last stays open.
class VirtualStorage final : public Storage {
public:
    VirtualStorage(Links& links, const Place& place, NestingBudget& budget)
        : m_links(links), m_dataset(place.open()), m_layout(readVirtualLayout(links, place)) {
        budget.sources -= std::ssize(m_layout.mappings);
        if (--budget.levels < 0 || budget.sources < 0) {
            throw Error("its virtual datasets form a loop, or have more levels or sources than Raysum follows");
        }
        double covered = 0;
        for (const Mapping& mapping : m_layout.mappings) {
            const std::unique_ptr<Storage> source = openNested(links, sourceOf(links, mapping), 0, budget);
            m_hasGaps = m_hasGaps || source->hasGaps();
            m_isPacked = m_isPacked || !source->packedChunk().empty();
            covered += static_cast<double>(H5Sget_select_npoints(mapping.inVirtual.id()));
        }
        ++budget.levels;
        m_hasGaps = m_hasGaps || covered < static_cast<double>(elementCount(m_layout.shape));
    }

    [[nodiscard]] bool hasGaps() const override { return m_hasGaps; }

    /// Sources may differ in their chunks. Most have one for each frame.
    [[nodiscard]] Shape packedChunk() const override {
        Shape frame = m_isPacked ? m_layout.shape : Shape();
        if (!frame.empty()) {
            frame.front() = 1;
        }
        return frame;
    }

    void read(hid_t type, const Handle& inMemory, const Handle& inFile, std::byte* values) override {
        std::array<std::byte, sizeof(double)> fill{};
        H5Pget_fill_value(Handle(H5Dget_create_plist(m_dataset.id())).id(), type, fill.data()); // Else it is 0.
        check(H5Dfill(fill.data(), type, values, type, inMemory.id()));
        std::array<hsize_t, H5S_MAX_RANK> first{};
        std::array<hsize_t, H5S_MAX_RANK> last{};
        check(H5Sget_select_bounds(inFile.id(), first.data(), last.data()));
        for (const Mapping& mapping : m_layout.mappings) {
            if (H5Sselect_intersect_block(mapping.inVirtual.id(), first.data(), last.data()) == 0) {
                continue;
            }
            const Handle to(H5Sselect_project_intersection(inFile.id(), inMemory.id(), mapping.inVirtual.id()));
            const Handle from(
                H5Sselect_project_intersection(mapping.inVirtual.id(), mapping.inSource.id(), inFile.id()));
            if (H5Sget_select_npoints(to.id()) > 0) {
                storageOf(mapping).read(type, to, from, values);
            }
        }
    }

private:
    Storage& storageOf(const Mapping& mapping) {
        constexpr std::size_t cacheBytes = 128U << 20U;
        if (m_openMapping == nullptr || mapping.file != m_openMapping->file || mapping.path != m_openMapping->path) {
            NestingBudget budget;
            m_open = openNested(m_links, sourceOf(m_links, mapping), cacheBytes, budget);
            m_openMapping = &mapping;
        }
        return *m_open;
    }

    Links& m_links;
    Handle m_dataset;
    VirtualLayout m_layout;
    bool m_hasGaps = false;
    bool m_isPacked = false;
    const Mapping* m_openMapping = nullptr;
    std::unique_ptr<Storage> m_open;
};

std::unique_ptr<Storage> openNested(Links& links, const Place& place, std::size_t cacheBytes, NestingBudget& budget) {
    const Handle dataset = openWithCache(place, cacheBytes);
    const Handle creation(H5Dget_create_plist(dataset.id()));
    if (H5Pget_layout(creation.id()) == H5D_VIRTUAL) {
        return std::make_unique<VirtualStorage>(links, place, budget);
    }
    if (H5Pget_external_count(creation.id()) > 0) {
        return std::make_unique<LocalStorage>(withLocatedFiles(links, place.file, dataset));
    }
    requireFilters(creation);
    if (H5Dget_storage_size(dataset.id()) == 0) {
        throw Error(formatted("no values were ever written to {}", quoted(QString::fromStdString(place.name))));
    }
    return std::make_unique<LocalStorage>(dataset);
}

} // namespace

std::unique_ptr<Storage> openStorage(Links& links, const Place& dataset, std::size_t cacheBytes) {
    NestingBudget budget;
    return openNested(links, dataset, cacheBytes, budget);
}

bool isStoredElsewhere(const Handle& dataset) {
    const Handle creation(H5Dget_create_plist(dataset.id()));
    return H5Pget_layout(creation.id()) == H5D_VIRTUAL || H5Pget_external_count(creation.id()) > 0;
}

Shape shapeOf(Links& links, const Place& dataset) {
    Shape shape = storedShape(dataset.open());
    try {
        return canGrow(dataset.open()) ? readVirtualLayout(links, dataset).shape : shape;
    } catch (const Error&) {
        // It must not look empty, or another dataset would be opened in its place. Opening it gives the cause.
        std::ranges::replace(shape, 0, 2);
        return shape;
    }
}

Shape extentOf(const Handle& space) {
    std::array<hsize_t, H5S_MAX_RANK> sizes{};
    const int rank = H5Sget_simple_extent_dims(space.id(), sizes.data(), nullptr);
    check(rank);
    return {sizes.begin(), sizes.begin() + rank};
}

std::int64_t nativeType(ScalarType type) {
    const std::array types{H5T_NATIVE_UINT8, H5T_NATIVE_INT8,  H5T_NATIVE_UINT16, H5T_NATIVE_INT16, H5T_NATIVE_UINT32,
                           H5T_NATIVE_INT32, H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE, H5T_NATIVE_INT64};
    return types.at(static_cast<std::size_t>(type));
}

Handle createInMemory(const Handle& access) {
    static std::atomic<int> count; // Open files must differ in their names.
    return Handle(H5Fcreate(formatted("/dev/null/{}", ++count).c_str(), H5F_ACC_EXCL, H5P_DEFAULT, access.id()));
}

} // namespace raysum::hdf5
