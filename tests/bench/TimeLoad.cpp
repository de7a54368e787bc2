// For load_speed.py: loads a source once, or only reads its bytes, and prints the seconds and the peak memory in kB.

#include "core/Error.h"
#include "io/LoadVolume.h"
#include "io/support/bytes/ByteStream.h"

#include <chrono>
#include <fstream>
#include <iostream>

using namespace raysum;

namespace {

/// Into the same kind of memory that a volume gets.
Array readBytes(const Path& source) {
    std::vector<Path> files{source};
    if (is_directory(source)) {
        files.assign(std::filesystem::directory_iterator(source), {});
    }
    std::int64_t total = 0;
    for (const Path& file : files) {
        total += static_cast<std::int64_t>(file_size(file));
    }
    Array bytes({total}, ScalarType::UInt8);
    std::span<std::byte> rest(bytes.bytes(), bytes.byteCount());
    for (const Path& file : files) {
        rest = rest.subspan(fileStream(file)->readUpTo(rest.first(file_size(file))));
    }
    return bytes;
}

std::int64_t peakKilobytes() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    std::int64_t peak = 0;
    status >> peak;
    return peak;
}

} // namespace

int main(int count, char** words) {
    const std::vector<std::string> arguments(words + 1, words + count);
    if (arguments.size() != 2) {
        std::cerr << "usage: time_load load|bytes PATH\n";
        return 2;
    }
    try {
        const auto start = std::chrono::steady_clock::now();
        const Array values = arguments[0] == "bytes" ? readBytes(pathFromUtf8(arguments[1]))
                                                     : loadVolume({.path = arguments[1]}, ignoreProgress).volume.voxels;
        const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
        std::cout << time.count() << ' ' << peakKilobytes() << '\n';
        return 0;
    } catch (const Error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
