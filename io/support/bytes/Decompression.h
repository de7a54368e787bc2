#pragma once

#include "io/support/bytes/ByteStream.h"

namespace raysum {

/// Unpacks gzip or zlib data, of any number of members.
std::unique_ptr<ByteStream> deflateStream(std::unique_ptr<ByteStream> packed);

/// Unpacks bzip2 data, of any number of members.
std::unique_ptr<ByteStream> bzip2Stream(std::unique_ptr<ByteStream> packed);

} // namespace raysum
