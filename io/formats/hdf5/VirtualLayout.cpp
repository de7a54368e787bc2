#include "io/formats/hdf5/VirtualLayout.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/formats/hdf5/Storage.h"
#include "io/support/MessageText.h"
#include "io/support/samples/ContiguousReader.h"

#include <hdf5.h>

#include <algorithm>
#include <numeric>

namespace raysum::hdf5 {
namespace {

constexpr const char* sourceMisfit =
    "a source of its virtual dataset is smaller than it should be, or of another shape";

std::size_t mappingCount(const Handle& creation) {
    std::size_t count = 0;
    check(H5Pget_layout(creation.id()) == H5D_VIRTUAL ? H5Pget_virtual_count(creation.id(), &count) : 0);
    return count;
}

/// A regular selection that has no end along one dimension.
class EndlessSelection {
public:
    static std::optional<EndlessSelection> of(const Handle& space) {
        if (H5Sget_select_type(space.id()) != H5S_SEL_HYPERSLABS || H5Sis_regular_hyperslab(space.id()) <= 0) {
            return std::nullopt;
        }
        EndlessSelection found(space);
        check(H5Sget_regular_hyperslab(space.id(), found.m_start.data(), found.m_stride.data(), found.m_count.data(),
                                       found.m_block.data()));
        for (; found.m_along < H5S_MAX_RANK; ++found.m_along) {
            if (found.m_count[found.m_along] == H5S_UNLIMITED || found.m_block[found.m_along] == H5S_UNLIMITED) {
                return found;
            }
        }
        return std::nullopt;
    }

    /// How many indices along that dimension it selects in a dataset.
    [[nodiscard]] hsize_t lengthIn(const Shape& shape) const {
        const hsize_t size = m_along < shape.size() ? shape[m_along] : 0;
        const hsize_t rest = size - std::min(size, m_start[m_along]);
        const hsize_t stride = std::max<hsize_t>(m_stride[m_along], 1);
        return isSolid() ? rest : rest / stride * m_block[m_along] + std::min(rest % stride, m_block[m_along]);
    }

    /// The first `length` of those indices.
    [[nodiscard]] Handle first(hsize_t length) const {
        const hsize_t whole = isSolid() ? 0 : length / std::max<hsize_t>(m_block[m_along], 1);
        const Handle space(H5Scopy(m_space.id()));
        select(space, H5S_SELECT_SET, whole, 1, length - whole * m_block[m_along]);
        if (whole > 0) {
            select(space, H5S_SELECT_OR, 0, whole, m_block[m_along]);
        }
        return space;
    }

    [[nodiscard]] Handle block(hsize_t index) const {
        const Handle space(H5Scopy(m_space.id()));
        select(space, H5S_SELECT_SET, index, 1, m_block[m_along]);
        return space;
    }

private:
    using Indices = std::array<hsize_t, H5S_MAX_RANK>;

    explicit EndlessSelection(Handle space) : m_space(std::move(space)) {}

    [[nodiscard]] bool isSolid() const { return m_block[m_along] == H5S_UNLIMITED; }

    void select(const Handle& space, H5S_seloper_t how, hsize_t firstBlock, hsize_t blocks, hsize_t length) const {
        EndlessSelection part = *this;
        part.m_start[m_along] += firstBlock * m_stride[m_along];
        part.m_count[m_along] = blocks;
        part.m_block[m_along] = length;
        check(H5Sselect_hyperslab(space.id(), how, part.m_start.data(), m_stride.data(), part.m_count.data(),
                                  part.m_block.data()));
    }

    Handle m_space;
    Indices m_start{};
    Indices m_stride{};
    Indices m_count{};
    Indices m_block{};
    std::size_t m_along = 0;
};

/// A name of a source, in which %b stands for the number of a block.
std::string sourceName(decltype(&H5Pget_virtual_filename) get, const Handle& creation, std::size_t index,
                       hsize_t block) {
    std::array<char, 4096> stored{};
    check(get(creation.id(), index, stored.data(), stored.size() - 1));
    QByteArray name(stored.data());
    return name.replace("%%", "\1").replace("%b", QByteArray::number(block)).replace('\1', '%').toStdString();
}

/// Gives a selection the extent of its dataset.
void setExtent(const Handle& selection, const Shape& shape) {
    const std::vector<hsize_t> sizes(shape.begin(), shape.end());
    if (H5Sget_select_type(selection.id()) != H5S_SEL_ALL && extentOf(selection).size() != shape.size()) {
        throw Error(sourceMisfit);
    }
    check(H5Sset_extent_simple(selection.id(), static_cast<int>(sizes.size()), sizes.data(), nullptr));
    if (H5Sselect_valid(selection.id()) <= 0) {
        throw Error(sourceMisfit);
    }
}

/// Adds one of the stated mappings: as it is, as far as its source reaches, or for each of a run of numbered sources.
void addMappings(Links& links, const Path& holder, const Handle& creation, std::size_t index, VirtualLayout& layout) {
    const Handle inVirtual(H5Pget_virtual_vspace(creation.id(), index));
    if (H5Sget_select_type(inVirtual.id()) == H5S_SEL_NONE) {
        return;
    }
    const Handle inSource(H5Pget_virtual_srcspace(creation.id(), index));
    const std::optional<EndlessSelection> endless = EndlessSelection::of(inVirtual);
    const std::optional<EndlessSelection> endlessSource = EndlessSelection::of(inSource);
    const bool numbered = endless && !endlessSource;
    for (hsize_t block = 0; block == 0 || numbered; ++block) {
        const std::string name = sourceName(H5Pget_virtual_filename, creation, index, block);
        const std::string path = sourceName(H5Pget_virtual_dsetname, creation, index, block);
        const std::optional<Path> file =
            name == "." ? holder : (block == 0 ? links.require(holder, name) : links.locate(holder, name));
        if (block > 0 && (!file || !links.follow(Links::rootOf(*file), path))) {
            return;
        }
        if (block > 0 && *file == layout.mappings.back().file && path == layout.mappings.back().path) {
            throw Error("it is damaged: a virtual dataset repeats one source without end");
        }
        Mapping mapping{*file, path, numbered ? endless->block(block) : inVirtual, Handle(H5Scopy(inSource.id()))};
        const Shape sourceShape = storedShape(sourceOf(links, mapping).open());
        if (endless && endlessSource) {
            const hsize_t length = endlessSource->lengthIn(sourceShape);
            mapping.inVirtual = endless->first(length);
            mapping.inSource = endlessSource->first(length);
        }
        setExtent(mapping.inSource, sourceShape);
        if (H5Sget_select_npoints(mapping.inSource.id()) != H5Sget_select_npoints(mapping.inVirtual.id())) {
            throw Error(sourceMisfit);
        }
        if (H5Sget_select_npoints(mapping.inSource.id()) <= 0) {
            return;
        }
        layout.mappings.push_back(std::move(mapping));
    }
}

} // namespace

VirtualLayout readVirtualLayout(Links& links, const Place& dataset) {
    const Handle creation(H5Dget_create_plist(dataset.open().id()));
    VirtualLayout layout{.shape = storedShape(dataset.open())};
    for (std::size_t index = 0; index < mappingCount(creation); ++index) {
        addMappings(links, dataset.file, creation, index, layout);
    }
    if (layout.mappings.empty()) {
        throw Error("no values were ever written to its virtual dataset");
    }
    for (const Mapping& mapping : layout.mappings) {
        std::array<hsize_t, H5S_MAX_RANK> first{};
        std::array<hsize_t, H5S_MAX_RANK> last{};
        check(H5Sget_select_bounds(mapping.inVirtual.id(), first.data(), last.data()));
        for (std::size_t index = 0; index < layout.shape.size(); ++index) {
            layout.shape[index] = std::max(layout.shape[index], static_cast<std::int64_t>(last.at(index) + 1));
        }
    }
    static_cast<void>(std::accumulate(layout.shape.begin(), layout.shape.end(), std::int64_t{1}, sizeProduct));
    for (const Mapping& mapping : layout.mappings) {
        setExtent(mapping.inVirtual, layout.shape);
    }
    return layout;
}

Place sourceOf(Links& links, const Mapping& mapping) {
    const std::optional<Place> source = links.follow(Links::rootOf(mapping.file), mapping.path);
    if (!source || H5Iget_type(source->open().id()) != H5I_DATASET) {
        throw Error(formatted("it refers to the dataset {}, which {} does not hold",
                              quoted(QString::fromStdString(mapping.path)),
                              quoted(QString::fromStdString(nameOf(mapping.file)))));
    }
    return *source;
}

bool canGrow(const Handle& dataset) {
    const Handle creation(H5Dget_create_plist(dataset.id()));
    for (std::size_t index = 0; index < mappingCount(creation); ++index) {
        if (EndlessSelection::of(Handle(H5Pget_virtual_vspace(creation.id(), index)))) {
            return true;
        }
    }
    return false;
}

Shape storedShape(const Handle& dataset) {
    const Handle creation(H5Dget_create_plist(dataset.id()));
    return extentOf(
        Handle(mappingCount(creation) > 0 ? H5Pget_virtual_vspace(creation.id(), 0) : H5Dget_space(dataset.id())));
}

} // namespace raysum::hdf5
