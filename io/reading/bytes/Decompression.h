#pragma once

#include "io/reading/bytes/ByteStream.h"

namespace raysum {

/// Unpacks gzip or zlib data, of any number of members.
std::unique_ptr<ByteStream> inflated(std::unique_ptr<ByteStream> packed);

/// Unpacks bzip2 data, of any number of members.
std::unique_ptr<ByteStream> bunzipped(std::unique_ptr<ByteStream> packed);

} // namespace raysum
