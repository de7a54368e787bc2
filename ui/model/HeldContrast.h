#pragma once

#include "operations/display/Composite.h"
#include "ui/model/Session.h"

namespace raysum {

/// Collects the channels' automatic windows and makes them set ones, so that a grey means the same from one time point
/// or slice to the next.
class HeldContrast {
public:
    /// Widens the windows to take in those on show. It leaves out what the user has set.
    void add(const Session& session);

    /// An image of a single value has no contrast to hold. It counts only `withFlat`, and where no other was added.
    void applyTo(ViewerState& state, bool withFlat) const;

private:
    struct Held {
        ResolvedColorMapping mapping;
        bool isFlat = false;
    };

    std::map<std::pair<ViewName, LayerId>, Held> m_windows;
};

} // namespace raysum
