#pragma once

namespace raysum::test {

/// Makes the permissions of files bind this thread, and the programs that it starts, even for root. It cannot be
/// undone. Returns whether they now do.
bool heedPermissions();

} // namespace raysum::test
