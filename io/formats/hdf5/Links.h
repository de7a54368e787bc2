#pragma once

#include "io/formats/hdf5/Handle.h"
#include "io/support/bytes/Files.h"

#include <set>

namespace raysum::hdf5 {

/// A group or a dataset, as the hard link that leads to it.
struct Place {
    Handle group;
    std::string name;
    Path file;

    [[nodiscard]] Handle open() const;
};

/// Follows links, to files in the source's folder or below it only. The library would look for a file wherever a name
/// or an environment variable points, so it is never asked to follow one. Threads may not share an object.
class Links {
public:
    explicit Links(const Path& source);

    /// The root group of the source.
    [[nodiscard]] const Place& root() const { return m_root; }

    /// None if there is no such name. Throws Error if a link on the way leads nowhere, or to a file that is not read.
    [[nodiscard]] std::optional<Place> follow(const Place& start, const std::string& path);

    /// The file that `holder` means by a name; none if it is missing or lies outside the folder.
    [[nodiscard]] std::optional<Path> locate(const Path& holder, const std::string& name);

    /// The same, but it throws Error instead.
    [[nodiscard]] Path require(const Path& holder, const std::string& name);

    /// The source, and all that have been located.
    [[nodiscard]] std::vector<Path> files() const { return {m_files.begin(), m_files.end()}; }

    /// The root group of a file that has been located.
    [[nodiscard]] static Place rootOf(const Path& file);

private:
    std::optional<Place> walk(Place place, const std::string& path, int& linksLeft);
    Place targetOf(const Place& link, int& linksLeft);

    Path m_folder;
    Place m_root;
    std::set<Path> m_files;
};

} // namespace raysum::hdf5
