#pragma once

#include "operations/settings/ViewerSettings.h"
#include "ui/model/JobRunner.h"

#include <stop_token>

namespace raysum {

/// Writes files one after another, on a thread of its own. Every save ends in saved(), cancelled() or its runner's
/// failed().
class ExportQueue : public QObject {
    Q_OBJECT

public:
    /// It leaves the file as it was if the progress throws.
    using Write = std::function<void(const Progress&)>;

    /// Fails if `path` is a part of one of the inputs of that state.
    void save(const std::string& path, const ViewerState& state, Write write);

    /// Stops the saves that were given so far. One that is too far along is still reported as saved.
    void cancel() { std::exchange(m_stop, {}).request_stop(); }

    [[nodiscard]] const JobRunner& jobs() const { return m_jobs; }

signals:
    void saved(const QString& path);
    void cancelled(const QString& path);

private:
    std::stop_source m_stop;
    int m_count = 0;
    JobRunner m_jobs;
};

} // namespace raysum
