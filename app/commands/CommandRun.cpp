#include "app/commands/CommandRun.h"

#include "app/Backends.h"
#include "app/Console.h"

#include <QJsonArray>

#include <unistd.h>

#include <iostream>

namespace raysum {

CommandRun::CommandRun(const RuntimeSettings& runtime, std::string batchSource)
    : m_bar(isatty(STDERR_FILENO) != 0 ? &std::cerr : nullptr), m_batchSource(std::move(batchSource)) {
    m_job.backend = chooseBackend(runtime);
    m_job.step = std::bind_front(&ProgressBar::step, &m_bar);
    m_job.warn = [this](const std::string& message) {
        if (std::ranges::count(m_warnings, message) == 0) {
            m_bar.interrupt([&] { printWarning(naming(m_batchSource, m_warnings.emplace_back(message))); });
        }
    };
}

void CommandRun::print(std::string_view line) {
    m_bar.interrupt([&] {
        if (!std::exchange(m_hasPrinted, true) && !m_batchSource.empty()) {
            printLine("==> " + m_batchSource + " <==");
        }
        printLine(line);
    });
}

void CommandRun::printJson(QJsonObject object) {
    QJsonArray warnings;
    for (const std::string& warning : m_warnings) {
        warnings.append(QString::fromStdString(warning));
    }
    object["warnings"] = warnings;
    if (!m_batchSource.empty()) {
        object["source"] = QString::fromStdString(m_batchSource);
    }
    m_bar.interrupt([&] { raysum::printJson(object); });
}

QJsonObject CommandRun::jsonOf(BackendKind backend) const {
    return {{"backend", backendName(backend)},
            {"peak_device_bytes", static_cast<qint64>(m_job.backend.peakDeviceBytes())}};
}

QJsonObject CommandRun::jsonOf(const WrittenImage& image, const std::string& path) const {
    QJsonArray shape;
    for (const std::int64_t count : image.shape) {
        shape.append(static_cast<qint64>(count));
    }
    QJsonObject json = jsonOf(image.backend);
    json["output"] = QString::fromStdString(path);
    json["shape"] = shape;
    json["type"] = QString::fromUtf8(typeName(image.type));
    return json;
}

} // namespace raysum
