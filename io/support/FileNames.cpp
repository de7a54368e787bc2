#include "io/support/FileNames.h"

#include "core/Error.h"
#include "core/Format.h"

#include <QByteArrayView>

namespace raysum {

void requireUtf8Name(const std::string& path) {
    if (QByteArrayView(path).isValidUtf8()) {
        return;
    }
    std::string shown;
    for (const char letter : path) {
        const auto byte = static_cast<unsigned char>(letter);
        shown += byte < 0x80 ? std::string(1, letter) : formatted("\\x{:02x}", static_cast<int>(byte));
    }
    throw Error(formatted("the name {} is not UTF-8, and cannot be kept as it is; use another name", shown));
}

std::filesystem::path linkTarget(const std::string& path) {
    constexpr int mostLinks = 40; // As in Linux.
    std::error_code error;
    std::filesystem::path target = std::filesystem::absolute(path, error);
    // The last link may point to a file that is yet to be made, which weakly_canonical() does not follow.
    for (int count = 0; count < mostLinks && is_symlink(target, error); ++count) {
        target = target.parent_path() / read_symlink(target, error);
    }
    const std::filesystem::path resolved = weakly_canonical(target, error);
    return error ? target : resolved;
}

} // namespace raysum
