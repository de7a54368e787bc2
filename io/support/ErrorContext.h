#pragma once

#include <string>

namespace raysum {

/// Call it while an exception is handled. Throws that again, as the same type, with the source's name before the cause.
[[noreturn]] void rethrowWithContext(const std::string& source);

} // namespace raysum
