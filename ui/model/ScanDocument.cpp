#include "ui/model/ScanDocument.h"

#include "operations/reconstruction/CoarseScan.h"

namespace raysum {

ScanDocument::ScanDocument(JobRunner& jobs, int firstKey) : m_jobs(jobs), m_firstKey(firstKey) {
    m_rest.setSingleShot(true);
    m_rest.setInterval(std::chrono::milliseconds(400));
    connect(&m_rest, &QTimer::timeout, this, &ScanDocument::makeCoarseVolume);
}

void ScanDocument::open(const OpenedScan& scan, const Volume& grid) {
    cancel();
    m_coarseWasCancelled = false;
    m_scan = scan;
    m_grid = scan.files ? std::make_shared<Volume>(grid) : nullptr;
    m_coarse = scan.files ? std::make_shared<CoarseScan>(scan.files) : nullptr;
    if (scan.files) {
        m_rest.start(); // The slice comes first.
    }
}

void ScanDocument::setPlan(std::shared_ptr<const ScanPlan> plan) {
    const std::shared_ptr<const ScanPlan> before = std::exchange(m_scan.plan, std::move(plan));
    m_grid->geometry = m_scan.plan->grid;
    const bool axisMoves = before->geometry.detector != m_scan.plan->geometry.detector;
    if (!CoarseScan::looksAlike(*before, *m_scan.plan) || (axisMoves && !isCurrent())) {
        m_jobs.cancel(keyOf(Job::CoarseVolume));
        m_rest.start();
    }
}

void ScanDocument::submit(Job job, const QString& title, JobRunner::Work work) {
    m_jobs.cancel(keyOf(job));
    m_jobs.submit(keyOf(job), job == Job::FindAxis ? Priority::Interactive : Priority::Batch, title, std::move(work));
}

void ScanDocument::makeCoarseVolume() {
    submit(Job::CoarseVolume, tr("Preparing the 3D view"),
           [this, coarse = m_coarse, plan = m_scan.plan](const Progress& progress) {
               return [this, made = std::make_shared<const RenderVolume>(coarse->reconstruct(*plan, progress))] {
                   emit coarseVolumeMade(made);
               };
           });
}

void ScanDocument::cancel() {
    m_coarseWasCancelled = m_coarseWasCancelled || !isCurrent();
    m_rest.stop();
    for (const Job job : {Job::CoarseVolume, Job::FindAxis, Job::WholeVolume}) {
        m_jobs.cancel(keyOf(job));
    }
}

void ScanDocument::resume() {
    if (std::exchange(m_coarseWasCancelled, false)) {
        m_rest.start();
    }
}

} // namespace raysum
