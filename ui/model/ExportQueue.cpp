#include "ui/model/ExportQueue.h"

#include "operations/settings/FilesOf.h"

#include <QFileInfo>

namespace raysum {

void ExportQueue::save(const std::string& path, const ViewerState& state, Write write) {
    const QString name = QString::fromStdString(path);
    const auto work = [=, this, write = std::move(write),
                       stop = m_stop.get_token()](const Progress& report) -> JobRunner::Completion {
        // The runner's own cancellation would drop the outcome.
        const Progress progress = [&](double fractionDone) {
            if (stop.stop_requested()) {
                throw Cancelled();
            }
            report(fractionDone);
        };
        try {
            progress(0);
            requireSafeExport(state, {path});
            write(progress);
        } catch (const Cancelled&) {
            return [=, this] { emit cancelled(name); };
        }
        return [=, this] { emit saved(name); };
    };
    m_jobs.submit(++m_count, Priority::Batch, tr("Saving %1").arg(QFileInfo(name).fileName()), work);
}

} // namespace raysum
