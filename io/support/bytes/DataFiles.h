#pragma once

#include "io/support/bytes/Files.h"

#include <QStringList>

#include <vector>

namespace raysum {

/// A file that holds samples.
struct DataFile {
    /// As an offset: the samples are the file's last bytes.
    static constexpr std::int64_t atEnd = -1;

    Path path;
    std::int64_t offset = 0; ///< Where the encoded samples start; in a gzip file, once it is unpacked.
    bool detached = false;   ///< Its header is another file, so nothing should follow the samples.
};

/// Finds each file as findBeside() does. Throws Error if one is missing.
std::vector<DataFile> dataFilesBeside(const Path& header, const QStringList& names);

/// The same for the one name that `text` is, or for those that a pattern such as "slice%03d.raw 1 40 1" stands for.
/// A pattern without numbers counts from 1 to `defaultCount`.
std::vector<DataFile> dataFilesNamedBy(const Path& header, const QString& text, std::int64_t defaultCount);

} // namespace raysum
