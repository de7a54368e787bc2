#pragma once

#include "core/display/RenderVolume.h"
#include "operations/reconstruction/ViewedScan.h"
#include "ui/model/JobRunner.h"

#include <QTimer>

namespace raysum {

class CoarseScan;

/// The document's measured scan, if it has one: its files, its plan, and the coarse volume for the 3D view.
class ScanDocument : public QObject {
    Q_OBJECT

public:
    enum class Job : std::uint8_t { CoarseVolume, FindAxis, WholeVolume };

    /// It uses a key of `jobs` for each Job, from `firstKey` down.
    ScanDocument(JobRunner& jobs, int firstKey);

    /// Cancels all work on the scan before. Null files close it.
    void open(const OpenedScan& scan, const Volume& grid);
    /// The coarse volume follows once the plan has been at rest for a moment.
    void setPlan(std::shared_ptr<const ScanPlan> plan);
    void submit(Job job, const QString& title, JobRunner::Work work);

    void cancel();
    /// Starts again what cancel() has left the 3D view without.
    void resume();

    [[nodiscard]] const OpenedScan& opened() const { return m_scan; }
    /// It has the geometry of the reconstruction, and no voxels. That changes in place, so only the GUI thread may read
    /// it.
    [[nodiscard]] std::shared_ptr<const Volume> grid() const { return m_grid; }
    [[nodiscard]] bool isPending(Job job) const { return m_jobs.isPending(keyOf(job)); }
    [[nodiscard]] bool isCurrent() const { return !m_rest.isActive() && !isPending(Job::CoarseVolume); }

signals:
    void coarseVolumeMade(const std::shared_ptr<const RenderVolume>& volume);

private:
    [[nodiscard]] int keyOf(Job job) const { return m_firstKey - static_cast<int>(job); }
    void makeCoarseVolume();

    JobRunner& m_jobs;
    int m_firstKey;
    OpenedScan m_scan;
    std::shared_ptr<Volume> m_grid;
    std::shared_ptr<CoarseScan> m_coarse;
    bool m_coarseWasCancelled = false;
    QTimer m_rest;
};

} // namespace raysum
