#pragma once

#include "core/image/Array.h"
#include "io/formats/hdf5/Links.h"

namespace raysum::hdf5 {

/// The values of a dataset: in its own file, in files of bare values, or in other datasets.
class Storage {
public:
    Storage() = default;
    virtual ~Storage() = default;
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;

    /// As H5Dread() does it.
    virtual void read(std::int64_t type, const Handle& inMemory, const Handle& inFile, std::byte* values) = 0;

    /// Whether a part has no source, and so holds the fill value.
    [[nodiscard]] virtual bool hasGaps() const { return false; }

    /// The shape of what is unpacked as a whole; empty if the values are not packed.
    [[nodiscard]] virtual Shape packedChunk() const = 0;
};

/// Keeps up to `cacheBytes` of unpacked chunks. Throws Error if any of the values cannot be found.
/// `links` must outlive the result.
std::unique_ptr<Storage> openStorage(Links& links, const Place& dataset, std::size_t cacheBytes);

/// Whether the library would open other files to read it.
bool isStoredElsewhere(const Handle& dataset);

Shape shapeOf(Links& links, const Place& dataset);

Shape extentOf(const Handle& space);

std::int64_t nativeType(ScalarType type);

/// A new file, for a list of properties that keeps it in memory.
Handle createInMemory(const Handle& access);

} // namespace raysum::hdf5
