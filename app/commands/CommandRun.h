#pragma once

#include "app/ProgressBar.h"
#include "operations/JobContext.h"
#include "operations/settings/RuntimeSettings.h"

#include <QJsonObject>

namespace raysum {

/// One run of a command: its back end, its warnings, and its progress bar on standard error, if that is a terminal.
class CommandRun {
public:
    /// Where a source is one of several, all that is printed names it as `batchSource`.
    explicit CommandRun(const RuntimeSettings& runtime, std::string batchSource = {});

    [[nodiscard]] const JobContext& job() const { return m_job; }

    /// Both keep clear of the progress bar.
    void print(std::string_view line);
    /// Adds the warnings so far.
    void printJson(QJsonObject object);

    /// The fields of a command that has computed on that back end, and of one that has written an image.
    [[nodiscard]] QJsonObject jsonOf(BackendKind backend) const;
    [[nodiscard]] QJsonObject jsonOf(const WrittenImage& image, const std::string& path) const;

private:
    ProgressBar m_bar;
    std::string m_batchSource;
    bool m_hasPrinted = false;
    std::vector<std::string> m_warnings;
    JobContext m_job;
};

} // namespace raysum
