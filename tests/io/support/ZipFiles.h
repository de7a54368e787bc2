#pragma once

#include "tests/io/support/TempFiles.h"

namespace raysum::test {

struct ZipOptions {
    int method = 8; ///< 8 deflates. Any other number only labels the bytes, and 0 says that they are stored.
    bool zip64 = false;
    bool encrypted = false;   ///< Only sets the flag.
    bool latin1Names = false; ///< One byte for each character, in place of UTF-8.

    // False claims.
    std::optional<quint64> entrySize;
    std::optional<quint64> entryCount; ///< Needs zip64.
    int listingsPerEntry = 1;          ///< More than one makes entries overlap.
};

QByteArray zipFile(const Files& files, const ZipOptions& options = {});

} // namespace raysum::test
