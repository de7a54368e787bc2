#pragma once

#include "core/image/Array.h"
#include "io/formats/hdf5/Links.h"

namespace raysum::hdf5 {

/// A part of a virtual dataset, and the part of another dataset that it stands for.
struct Mapping {
    Path file;
    std::string path;
    Handle inVirtual;
    Handle inSource;
};

struct VirtualLayout {
    Shape shape;
    std::vector<Mapping> mappings;
};

/// Mappings without an end reach as far as their sources do. Throws Error if a source is missing or too small.
VirtualLayout readVirtualLayout(Links& links, const Place& dataset);

/// Throws Error if there is no such dataset.
Place sourceOf(Links& links, const Mapping& mapping);

/// Whether it is a virtual dataset whose size depends on its sources.
bool canGrow(const Handle& dataset);

/// The shape of any dataset as its own file has it. The library would open the sources of one that can grow.
Shape storedShape(const Handle& dataset);

} // namespace raysum::hdf5
