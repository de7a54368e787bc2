#pragma once

#include "core/image/Array.h"
#include "io/formats/hdf5/Links.h"

#include <QStringList>

namespace raysum::hdf5 {

/// A dataset of real numbers.
struct Dataset {
    std::string path; ///< From the root, which is "/".
    Shape shape;
};

/// A group or a dataset, for its attributes and few values. What is missing or of another kind comes back empty.
class Node {
public:
    Node() = default;
    explicit Node(Handle object) : m_object(std::move(object)) {}

    [[nodiscard]] bool exists() const { return m_object.has_value(); }
    [[nodiscard]] std::vector<double> numbers(const std::string& attribute) const;
    [[nodiscard]] QString text(const std::string& attribute) const;

    /// Whether an attribute and the dataset both hold integers, or both floats.
    [[nodiscard]] bool isOfSameClass(const std::string& attribute) const;

    /// Those of a vector or a matrix of up to a million, which its own file holds.
    [[nodiscard]] std::vector<double> values() const;

    /// The first column of a matrix of bytes, up to its first 0.
    [[nodiscard]] QByteArray firstColumn() const;

    /// What the library gives for values that were never written.
    [[nodiscard]] double fillValue() const;

    /// The first scale that is attached to a dimension. NetCDF calls it a coordinate variable.
    [[nodiscard]] Node dimensionScale(std::size_t dimension) const;

private:
    [[nodiscard]] std::optional<Handle> openAttribute(const std::string& name) const;
    [[nodiscard]] Shape localShape() const;

    std::optional<Handle> m_object;
};

/// A file opened for reading, with those that it links to. Threads may not share one.
class Hdf5File {
public:
    explicit Hdf5File(const Path& path) : m_links(path) {}

    struct Contents {
        std::vector<Dataset> datasets;
        QStringList deadLinks;
        std::string firstCause; ///< Why the first of those leads nowhere.
    };

    [[nodiscard]] Contents contents();

    /// None if there is no such dataset. Throws Error if it holds no real numbers, or a link to it leads nowhere.
    [[nodiscard]] std::optional<Dataset> find(const std::string& path);

    /// Those of a dataset of up to a million, wherever they are stored. Throws Error if they cannot be read.
    [[nodiscard]] std::vector<double> values(const Dataset& dataset);

    struct Group {
        std::string path; ///< Empty for the root.
        std::vector<std::string> members;
    };

    /// Down to `depth` levels below the root, the shallowest first, under each of their names. Looks at no dataset.
    [[nodiscard]] std::vector<Group> groups(int depth);

    /// Whether two paths lead to one object.
    [[nodiscard]] bool areSame(const std::string& path, const std::string& other);

    [[nodiscard]] Node node(const std::string& path);
    [[nodiscard]] Links& links() { return m_links; }

private:
    Links m_links;
};

} // namespace raysum::hdf5
