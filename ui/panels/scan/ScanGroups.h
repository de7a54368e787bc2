#pragma once

#include "ui/widgets/Controls.h"

namespace raysum {

/// As observe(), but only while the session shows a measured scan.
inline void observeScan(Session& session, QWidget* owner, const std::function<void()>& show) {
    observe(session, owner, [&session, show] {
        if (session.showsScan()) {
            show();
        }
    });
}

/// What the files hold, and how far the projection and the sinogram are corrected.
class ScanDataGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit ScanDataGroup(Session& session);
};

/// The column of the rotation axis, and its tilt.
class ScanAxisGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit ScanAxisGroup(Session& session);
};

/// The shape of the beam, its distances, and the detector's pitch.
class ScanBeamGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit ScanBeamGroup(Session& session);
};

/// How the slice is reconstructed, and the way to the whole volume.
class ScanMethodGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit ScanMethodGroup(Session& session);
};

} // namespace raysum
