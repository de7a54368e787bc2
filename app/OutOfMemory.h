#pragma once

// Under a limit such as `ulimit -v`, the libraries do not report that memory has run out: Qt and Mesa wait for ever for
// a thread that did not start, TBB throws where nothing can catch, and Mesa and LLVM crash. So the program ends itself
// with the usual error. Its outputs have no names yet, and vanish.

#include <string_view>

namespace raysum {

inline constexpr std::string_view outOfMemoryMessage = "this needs more memory than is free";

/// Call it before any thread starts.
void reportFatalOutOfMemory();

/// Whether a limit leaves too little address space to load a graphics driver, or for the driver to work in.
bool isNearMemoryLimit();

} // namespace raysum
