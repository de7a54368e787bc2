#pragma once

#include "tests/io/support/TempFiles.h"

namespace raysum::fuzz {

/// The files of a folder as one input: each follows a line with its name.
QByteArray pack(const test::Files& files);

/// Takes any bytes. A name may have subfolders, but nothing that would lead out of the folder.
test::Files unpack(const QByteArray& input);

} // namespace raysum::fuzz
