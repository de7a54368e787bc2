#pragma once

#include "tests/io/support/TempFiles.h"

namespace raysum::fuzz {

/// One kind of input. It is a few files, of which the first is opened.
struct Target {
    QString name;
    std::function<void(const test::Files&)> run; ///< May throw Error.

    /// Given the folders that the tests have made.
    std::function<QList<test::Files>(const QStringList& folders)> seeds;
};

std::vector<Target> targets();

} // namespace raysum::fuzz
