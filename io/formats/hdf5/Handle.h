#pragma once

#include <cstdint>
#include <memory>

namespace raysum::hdf5 {

/// An identifier of the HDF5 library, which is closed with its last owner.
class Handle {
public:
    /// Throws Error with the library's reason if `id` stands for a failure.
    explicit Handle(std::int64_t id);

    [[nodiscard]] std::int64_t id() const { return *m_id; }

private:
    std::shared_ptr<const std::int64_t> m_id;
};

/// Stops the library from printing its errors. Each thread needs its own call.
void silenceLibrary();

/// Throws Error with the library's reason if `status` stands for a failure.
void check(std::int64_t status);

} // namespace raysum::hdf5
