#pragma once

#include <cstddef>

namespace raysum::dicom {

/// While it lives, `new` throws std::bad_alloc on this thread for any one block above the limit.
///
/// Where a file does not fit its stated encoding, GDCM tries others, and clears as much memory as any misread length
/// asks for. It offers no limit of its own, so this replaces the program's operator new.
class AllocationLimit {
public:
    explicit AllocationLimit(std::size_t mostBytes);
    ~AllocationLimit();
    AllocationLimit(const AllocationLimit&) = delete;
    AllocationLimit& operator=(const AllocationLimit&) = delete;

private:
    std::size_t m_outerBytes;
};

} // namespace raysum::dicom
