#pragma once

#include "ui/system/SystemInfo.h"

#include <QStringList>

namespace raysum {

/// A SystemInfo in words, for `raysum doctor` and Help > System.
struct SystemReport {
    QString driver;
    QString gpu;
    QString windowSystem;
    QString openGl;
    QString backend;     ///< "cuda" or "cpu".
    QString path;        ///< "interop", "copy" or "cpu". Empty where no window can open.
    QStringList reasons; ///< Why nothing faster is possible.
    QStringList advice;

    /// A row for each of the above, with its label.
    [[nodiscard]] QString text() const;
};

SystemReport systemReport(const SystemInfo& info);

} // namespace raysum
