#pragma once

#include "ui/widgets/Controls.h"

namespace raysum {

/// Along which axis, or about which one, the rays run.
class DirectionGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit DirectionGroup(Session& session);
};

/// How the values along a ray become one.
class ModeGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit ModeGroup(Session& session);
};

/// The part of each ray that counts.
class SlabGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit SlabGroup(Session& session);
};

/// The shape of the rays, and where their source and detector are.
class BeamGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit BeamGroup(Session& session);
};

/// Whether and how the slice is reconstructed from its sinogram.
class ReconstructionGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit ReconstructionGroup(Session& session);
};

/// Simulated noise, a dead detector column and a wrong centre of rotation.
class ArtifactsGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit ArtifactsGroup(Session& session);
};

/// What is known about the open volume.
class DetailsGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit DetailsGroup(Session& session);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void measureRange();

    Session& m_session;
    QLabel* m_range = nullptr;
    std::weak_ptr<const Volume> m_measured;
    JobRunner m_jobs;
};

/// Binning, and the counts of the values that were binned or gridded.
class GridGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit GridGroup(Session& session);
};

/// The voxel size, and what the 3D view shows.
class VolumeGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit VolumeGroup(Session& session);
};

/// The sinogram's angles and slices.
class SweepGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit SweepGroup(Session& session);
};

} // namespace raysum
