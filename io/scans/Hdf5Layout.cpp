#include "io/scans/Hdf5Layout.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/MessageText.h"
#include "io/support/TextHeader.h"

#include <numeric>

namespace raysum::scans {
namespace {

using Group = hdf5::Hdf5File::Group;

bool hasMember(const Group& group, const std::string& name) {
    return std::ranges::count(group.members, name) > 0;
}

std::optional<Hdf5Layout> findExchange(hdf5::Hdf5File& file, const std::string& wanted) {
    const std::string path = wanted.empty() ? "/exchange/data" : (wanted.starts_with('/') ? wanted : '/' + wanted);
    if (!matches(QString::fromStdString(path), R"(.*/exchange(_?\d+)?/data)")) {
        return std::nullopt;
    }
    const std::optional<hdf5::Dataset> data = file.find(path);
    if (!data || data->shape.size() != 3) {
        return std::nullopt;
    }
    // Reconstructed volumes are kept under the same name, with axes such as "z:y:x".
    const std::string group = parentOf(path);
    if (!file.node(path).text("axes").isEmpty() && !exchangeAxes(file.node(path)) &&
        !file.node(group + "/data_white").exists()) {
        return std::nullopt;
    }
    return Hdf5Layout{*data, group, file.node(group + "/image_key").exists() ? group + '/' : ""};
}

/// The paths that the pictures for a group's image_key may have. NXtomo also links them into its entry's NXdata.
std::vector<std::string> pathsBeside(const Group& group) {
    if (hasMember(group, "data")) {
        return {group.path + "/data"};
    }
    std::vector<std::string> paths{parentOf(parentOf(group.path)) + "/data/data"};
    for (const std::string& name : group.members) {
        paths.push_back(formatted("{}/{}", group.path, name));
    }
    return paths;
}

/// Throws Error with the cause if the group's own data are of no use.
std::optional<hdf5::Dataset> imagesBeside(hdf5::Hdf5File& file, const Group& group) {
    const bool isNamed = hasMember(group, "data");
    for (const std::string& path : pathsBeside(group)) {
        std::optional<hdf5::Dataset> data;
        try {
            data = file.find(path);
        } catch (const Error& error) {
            if (isNamed) {
                throw Error(formatted("its pictures, {}, cannot be read: {}", path, error.what()));
            }
        }
        if (data && data->shape.size() == 3) {
            return data;
        }
        if (data && isNamed) {
            throw Error(formatted("{} has {}, and a scan has 3", path, counted(std::ssize(data->shape), "dimension")));
        }
    }
    return std::nullopt;
}

/// The largest first, and of equal ones those whose image_key can be read.
std::vector<Hdf5Layout> keyedScans(hdf5::Hdf5File& file, const std::vector<Group>& groups, const std::string& wanted) {
    std::vector<Hdf5Layout> found;
    std::string firstCause;
    for (const Group& group : groups) {
        try {
            const auto data = hasMember(group, "image_key") ? imagesBeside(file, group) : std::nullopt;
            if (data && (wanted.empty() || file.areSame(data->path, wanted))) {
                found.push_back({.data = *data, .keyGroup = group.path + '/'});
            }
        } catch (const Error& error) {
            firstCause = firstCause.empty() ? error.what() : firstCause;
        }
    }
    if (found.empty() && wanted.empty() && !firstCause.empty()) {
        throw Error(firstCause);
    }
    std::ranges::stable_sort(found, std::greater(), [&](const Hdf5Layout& each) {
        return std::pair(std::accumulate(each.data.shape.begin(), each.data.shape.end(), 1.0, std::multiplies<>()),
                         file.node(each.keyGroup + "image_key").exists());
    });
    return found;
}

std::optional<Hdf5Layout> findNexus(hdf5::Hdf5File& file, const std::string& wanted) {
    constexpr int deepest = 4; // As /entry/subentry/instrument/detector is.
    const std::vector<Group> groups = file.groups(deepest);
    const std::vector<Hdf5Layout> found = keyedScans(file, groups, wanted);
    if (found.empty()) {
        return std::nullopt;
    }
    Hdf5Layout layout = found.front();
    for (const Group& group : groups) {
        if (group.path + '/' == layout.keyGroup ||
            (hasMember(group, "data") && file.areSame(group.path + "/data", layout.data.path))) {
            layout.groups.push_back(group);
        }
    }
    for (const Hdf5Layout& other : found) {
        if (!file.areSame(other.data.path, layout.data.path)) {
            layout.otherScans << QString::fromStdString(other.data.path);
        }
    }
    return layout;
}

} // namespace

std::optional<Hdf5Layout> findHdf5Layout(hdf5::Hdf5File& file, const std::string& dataset) {
    const std::optional<Hdf5Layout> exchange = findExchange(file, dataset);
    return exchange ? exchange : findNexus(file, dataset);
}

std::optional<StoredAxes> exchangeAxes(const hdf5::Node& dataset) {
    const QStringList names = dataset.text("axes").toLower().remove(' ').split(':');
    const qsizetype angle = std::ranges::find_if(names, namesRotation) - names.begin();
    if (names.size() != 3 || angle == 3) {
        return std::nullopt;
    }
    qsizetype down = angle == 0 ? 1 : 0;
    qsizetype across = angle == 2 ? 1 : 2;
    if (names[down] == "x") {
        std::swap(down, across);
    }
    return StoredAxes{allAxes.at(2 - across), allAxes.at(2 - down), allAxes.at(2 - angle)};
}

bool namesRotation(const QString& name) {
    return matches(name, "(.*_)?(theta|rot|rotation|angles?|omega|phi)(_.*)?");
}

std::string parentOf(const std::string& path) {
    const std::size_t slash = path.rfind('/');
    return slash == std::string::npos ? std::string() : path.substr(0, slash);
}

} // namespace raysum::scans
