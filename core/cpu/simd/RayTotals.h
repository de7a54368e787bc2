#pragma once

#include "core/projection/ProjectionMode.h"

#include <any>
#include <vector>

namespace raysum {

/// The reducers of neighbouring rays, of the type that their mode has.
struct RayTotals {
    ProjectionMode mode = ProjectionMode::Sum;
    void* first = nullptr;

    /// Calls `visitor` with a pointer to the first one.
    template <typename Visitor>
    void visit(const Visitor& visitor) const {
        visitReducer(mode, [&]<Reducer Total>(Total) { visitor(static_cast<Total*>(first)); });
    }
};

/// The reducers that a thread keeps in `storage` from task to task.
template <Reducer Total>
std::vector<Total>& totalsIn(std::any& storage) {
    return storage.has_value() ? std::any_cast<std::vector<Total>&>(storage) : storage.emplace<std::vector<Total>>();
}

} // namespace raysum
