#pragma once

#include "operations/display/Composite.h"
#include "operations/settings/ViewerSettings.h"
#include "ui/model/Layer.h"

#include <map>

namespace raysum {

class Session;

/// Collects the layers' automatic windows and makes them set ones, so that a grey means the same from one time point
/// or slice to the next.
class HeldContrast {
public:
    /// Widens the windows to take in those on show. It leaves out what the user has set. Overlays do not change with
    /// time, and so count only `withOverlays`.
    void add(const Session& session, bool withOverlays);

    /// An image of a single value has no contrast to hold. It counts only `withFlat`, and where no other was added.
    void applyTo(ViewerState& state, bool withFlat) const;

    /// Remembers another's windows too, in place of its own.
    void merge(const HeldContrast& later);
    /// Makes automatic again those of its windows that the state still has.
    void releaseFrom(ViewerState& state) const;

private:
    struct Held {
        ResolvedColorMapping mapping;
        bool isFlat = false;
    };

    std::map<std::pair<ViewName, LayerId>, Held> m_windows;
};

} // namespace raysum
