#pragma once

#include "io/support/bytes/ByteStream.h"
#include "io/support/samples/Samples.h"

namespace raysum {

/// Reads numbers written as text, and delivers them as binary samples in this machine's byte order.
std::unique_ptr<ByteStream> parsedSamples(std::unique_ptr<ByteStream> text, SampleType type);

} // namespace raysum
