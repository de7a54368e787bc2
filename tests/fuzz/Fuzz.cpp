// libFuzzer's entry points. RAYSUM_FUZZ_TARGET names the target.

#include "core/Error.h"
#include "tests/fuzz/Bundle.h"
#include "tests/fuzz/Mutations.h"
#include "tests/fuzz/Targets.h"

#include <cstdlib>
#include <new>

using namespace raysum;
using namespace raysum::fuzz;

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t capacity);

namespace {

Target chosenTarget() {
    for (const Target& target : targets()) {
        if (target.name == qEnvironmentVariable("RAYSUM_FUZZ_TARGET")) {
            return target;
        }
    }
    qFatal("RAYSUM_FUZZ_TARGET names no target");
}

test::Files filesIn(const char* data, std::size_t size) {
    const test::Files files = unpack(QByteArray(data, static_cast<qsizetype>(size)));
    return files.isEmpty() ? test::Files{{"a", {}}} : files;
}

QByteArray& anyOf(test::Files& files, Random& random) {
    return files[below(2, random) * below(files.size(), random)].bytes;
}

std::size_t store(const test::Files& files, char* data, std::size_t capacity) {
    return std::ranges::copy(pack(files).left(static_cast<qsizetype>(capacity)), data).out - data;
}

} // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argumentCount*/, char*** /*arguments*/) {
    // Otherwise a block that the sanitizer refuses as too large would pass for an ordinary lack of memory.
    std::set_new_handler([] { qFatal("an allocation was too large"); });
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const Target target = chosenTarget();
    try {
        target.run(filesIn(data, size));
    } catch (const Error& error) {
        if (*error.what() == '\0') {
            throw;
        }
    }
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t capacity, unsigned seed) {
    Random random(seed);
    test::Files files = filesIn(data, size);
    QByteArray& bytes = anyOf(files, random);
    const qsizetype percent = below(100, random);
    if (percent < 1) {
        repeatPiece(bytes, static_cast<qsizetype>(capacity) - static_cast<qsizetype>(size), random);
    } else if (percent < 35) {
        putExtremeNumber(bytes, random);
    } else if (percent < 65 && bytes.contains('\0')) {
        putExtremeWord(bytes, random);
    } else {
        const qsizetype before = bytes.size();
        bytes.resize(before + 32, '\0');
        bytes.resize(static_cast<qsizetype>(LLVMFuzzerMutate(bytes.data(), before, bytes.size())));
    }
    return store(files, data, capacity);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const char* first, std::size_t firstSize, const char* second,
                                                 std::size_t secondSize, char* data, std::size_t capacity,
                                                 unsigned seed) {
    Random random(seed);
    test::Files files = filesIn(first, firstSize);
    QByteArray& bytes = files.front().bytes;
    const QByteArray other = filesIn(second, secondSize).front().bytes;
    if (bytes.left(64).contains('\0')) {
        const qsizetype at = below(std::min(bytes.size(), other.size()), random);
        const QByteArray piece = other.mid(at, 1 + below(48, random));
        bytes.replace(at, piece.size(), piece);
    } else {
        takeLineFrom(other, bytes, random);
    }
    return store(files, data, capacity);
}
// NOLINTEND(readability-identifier-naming)
