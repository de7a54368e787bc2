#pragma once

#include "io/support/bytes/ByteStream.h"

namespace raysum {

/// No data shrink further in gzip, zip or PNG: a run of 258 bytes takes two bits.
inline constexpr int bestDeflateRatio = 1032;

/// Unpacks gzip or zlib data, of any number of members.
std::unique_ptr<ByteStream> deflateStream(std::unique_ptr<ByteStream> packed);

/// Unpacks bzip2 data, of any number of members.
std::unique_ptr<ByteStream> bzip2Stream(std::unique_ptr<ByteStream> packed);

} // namespace raysum
