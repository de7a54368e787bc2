#pragma once

#include "core/image/Array.h"
#include "io/support/bytes/Files.h"

#include <QStringList>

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

/// A dataset of real numbers.
struct Dataset {
    std::string path; ///< From the root, which is "/".
    Shape shape;
};

/// A file opened for reading. Nothing in it makes the library open another file.
class Hdf5File {
public:
    explicit Hdf5File(const Path& path);

    struct Contents {
        std::vector<Dataset> datasets;
        QStringList elsewhere; ///< The names of links and datasets whose values lie in other files.
    };

    [[nodiscard]] Contents contents() const;

    /// None if there is no such dataset. Throws Error if it holds no real numbers, or keeps them in another file.
    [[nodiscard]] std::optional<Dataset> find(const std::string& path) const;

    /// The values of a small dataset; empty if it is missing, large or of another kind.
    [[nodiscard]] std::vector<double> values(const std::string& path) const;

    /// Keeps up to `cacheBytes` of unpacked chunks.
    [[nodiscard]] Handle open(const Dataset& dataset, std::size_t cacheBytes = 0) const;

    /// An attribute of a group or a dataset; empty if it is missing or of another kind.
    [[nodiscard]] std::vector<double> numbers(const std::string& object, const std::string& name) const;
    [[nodiscard]] std::string text(const std::string& object, const std::string& name) const;

private:
    [[nodiscard]] std::optional<Handle> attribute(const std::string& object, const std::string& name) const;

    Handle m_file;
};

} // namespace raysum::hdf5
