#pragma once

#include "ui/panels/Controls.h"

namespace raysum {

/// Along which axis, or about which one, the rays run.
class DirectionSection : public Section {
    Q_OBJECT

public:
    explicit DirectionSection(Session& session);
};

/// How the values along a ray become one.
class ModeSection : public Section {
    Q_OBJECT

public:
    explicit ModeSection(Session& session);
};

/// The part of each ray that counts.
class SlabSection : public Section {
    Q_OBJECT

public:
    explicit SlabSection(Session& session);
};

/// The shape of the rays, and where their source and detector are.
class BeamSection : public Section {
    Q_OBJECT

public:
    explicit BeamSection(Session& session);
};

/// Whether and how the slice is brought back from its sinogram.
class ReconstructionSection : public Section {
    Q_OBJECT

public:
    explicit ReconstructionSection(Session& session);
};

/// What goes wrong in a scanner.
class FaultsSection : public Section {
    Q_OBJECT

public:
    explicit FaultsSection(Session& session);
};

/// What is known about the open volume.
class DetailsSection : public Section {
    Q_OBJECT

public:
    explicit DetailsSection(Session& session);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void measureRange();

    Session& m_session;
    QLabel* m_range = nullptr;
    std::weak_ptr<const Volume> m_measured;
    Jobs m_jobs;
};

/// Joining voxels into blocks, and what became of the values that were sent to a grid.
class GridSection : public Section {
    Q_OBJECT

public:
    explicit GridSection(Session& session);
};

/// The voxel size, and what the 3D view shows.
class VolumeSection : public Section {
    Q_OBJECT

public:
    explicit VolumeSection(Session& session);
};

/// The sinogram's angles and slices.
class SweepSection : public Section {
    Q_OBJECT

public:
    explicit SweepSection(Session& session);
};

} // namespace raysum
