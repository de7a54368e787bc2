#include "core/image/Array.h"

#include "core/Error.h"
#include "core/Format.h"

#include <functional>
#include <limits>
#include <new>
#include <numeric>

#ifdef __linux__
#include <sys/mman.h>
#include <sys/sysinfo.h>
#endif

namespace raysum {
namespace {

// Linux grants an allocation that it cannot back, and kills the program when the pages are touched.
double usableMemoryBytes() {
#ifdef __linux__
    struct sysinfo info{};
    if (sysinfo(&info) == 0) {
        return static_cast<double>(info.totalram + info.totalswap) * info.mem_unit;
    }
#endif
    return static_cast<double>(std::numeric_limits<std::ptrdiff_t>::max());
}

std::shared_ptr<std::byte> allocate(const Shape& shape, ScalarType type) {
    // In floating point, since the product of a broken header's sizes can overflow.
    const double wanted =
        std::accumulate(shape.begin(), shape.end(), static_cast<double>(bytesPerValue(type)), std::multiplies<>());
    constexpr std::size_t hugePage = std::size_t{2} << 20U;
    const bool large = wanted >= 8.0 * hugePage;
    const std::align_val_t alignment{large ? hugePage : 64};
    void* memory = wanted <= usableMemoryBytes()
                       ? ::operator new(static_cast<std::size_t>(wanted), alignment, std::nothrow)
                       : nullptr;
    if (memory == nullptr) {
        throw Error(formatted("{:.1f} GiB of values do not fit in this computer's memory", wanted / (1U << 30U)));
    }
#ifdef __linux__
    if (large) {
        // With 4 KiB pages, the page faults cost more than reading the file does.
        madvise(memory, static_cast<std::size_t>(wanted), MADV_HUGEPAGE);
    }
#endif
    return {static_cast<std::byte*>(memory), [alignment](std::byte* bytes) { ::operator delete(bytes, alignment); }};
}

} // namespace

std::int64_t elementCount(const Shape& shape) {
    return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>());
}

Array::Array(Shape shape, ScalarType type)
    : m_shape(std::move(shape)), m_type(type), m_storage(allocate(m_shape, type)) {}

Array::Array(Shape shape, ScalarType type, std::shared_ptr<std::byte> storage)
    : m_shape(std::move(shape)), m_type(type), m_storage(std::move(storage)) {}

double Array::valueAt(std::int64_t index) const {
    return visitScalarType(m_type, [&]<typename T>(T) { return static_cast<double>(as<T>()[index]); });
}

void Array::requireType(ScalarType type) const {
    if (type != m_type) {
        throw std::logic_error(formatted("an array of {} was read as {}", typeName(m_type), typeName(type)));
    }
}

} // namespace raysum
