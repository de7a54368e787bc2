#include "io/formats/hdf5/Hdf5File.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/formats/hdf5/Storage.h"
#include "io/support/TextHeader.h"

#include <hdf5.h>

#include <algorithm>
#include <deque>
#include <numeric>

namespace raysum::hdf5 {
namespace {

bool holdsNumbers(const Handle& type) {
    const H5T_class_t kind = H5Tget_class(type.id());
    return kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM;
}

/// How many values an attribute has, if they are few enough to describe something.
std::size_t valueCount(const Handle& attribute) {
    const hssize_t count = H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute.id())).id());
    return count > 0 && count <= 1024 ? count : 0;
}

using LinkNames = std::vector<std::pair<std::string, H5L_type_t>>;

LinkNames linksOf(const Handle& group) {
    const auto note = [](hid_t, const char* name, const H5L_info2_t* link, void* data) -> herr_t {
        static_cast<LinkNames*>(data)->emplace_back(name, link->type);
        return 0;
    };
    LinkNames names;
    check(H5Literate2(group.id(), H5_INDEX_NAME, H5_ITER_INC, nullptr, note, &names));
    return names;
}

H5O_info2_t objectInfo(const Place& place) {
    H5O_info2_t info{};
    check(H5Oget_info_by_name3(place.group.id(), place.name.c_str(), &info, H5O_INFO_BASIC, H5P_DEFAULT));
    return info;
}

/// None too for a link that leads nowhere.
std::optional<Place> placeIfAny(Links& links, const Place& start, const std::string& path) {
    try {
        return links.follow(start, path);
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// Visits each group and dataset once, although NeXus gives them several names. Hard links go first.
class DatasetSearch {
public:
    explicit DatasetSearch(Links& links) : m_links(links) {}

    Hdf5File::Contents run() {
        visitAll({m_links.root(), ""});
        for (; !m_indirect.empty(); m_indirect.pop_front()) {
            const auto& [link, path] = m_indirect.front();
            try {
                if (const std::optional<Place> target = m_links.follow({link.group, ".", link.file}, link.name)) {
                    visitAll({*target, path});
                }
            } catch (const Error& error) {
                passOver(path, error);
            }
        }
        return m_contents;
    }

private:
    using Named = std::pair<Place, std::string>;

    void visitAll(const Named& start) {
        for (std::vector<Named> open{start}; !open.empty();) {
            const auto [place, path] = open.back();
            open.pop_back();
            const H5O_info2_t info = objectInfo(place);
            if (!m_seen.emplace(place.file, std::to_array(info.token.__data)).second) {
                continue;
            }
            if (info.type == H5O_TYPE_GROUP) {
                const std::vector<Named> members = membersOf(place, path);
                open.insert(open.end(), members.rbegin(), members.rend());
            } else if (info.type == H5O_TYPE_DATASET && holdsNumbers(Handle(H5Dget_type(place.open().id())))) {
                m_contents.datasets.push_back({path, shapeOf(m_links, place)});
            }
        }
    }

    /// Returns the hard links, and keeps the others for later.
    std::vector<Named> membersOf(const Place& place, const std::string& path) {
        const Handle group = place.open();
        std::vector<Named> hard;
        for (const auto& [name, kind] : linksOf(group)) {
            // The library would take it for a path, and follow the links on it.
            if (name.find('/') != std::string::npos) {
                throw Error("it is damaged: the name of a link has a slash in it");
            }
            Named member{{group, name, place.file}, formatted("{}/{}", path, name)};
            if (kind == H5L_TYPE_HARD) {
                hard.push_back(std::move(member));
            } else {
                m_indirect.push_back(std::move(member));
            }
        }
        return hard;
    }

    void passOver(const std::string& path, const Error& error) {
        if (m_contents.deadLinks.isEmpty()) {
            m_contents.firstCause = error.what();
        }
        m_contents.deadLinks << QString::fromStdString(path);
    }

    Links& m_links;
    Hdf5File::Contents m_contents;
    std::deque<Named> m_indirect;
    std::set<std::pair<Path, std::array<std::uint8_t, H5O_MAX_TOKEN_SIZE>>> m_seen;
};

} // namespace

std::optional<Handle> Node::openAttribute(const std::string& name) const {
    const hid_t id = m_object ? H5Aopen(m_object->id(), name.c_str(), H5P_DEFAULT) : -1;
    return id < 0 ? std::nullopt : std::optional(Handle(id));
}

std::vector<double> Node::numbers(const std::string& attribute) const {
    const std::optional<Handle> found = openAttribute(attribute);
    std::vector<double> values(found && holdsNumbers(Handle(H5Aget_type(found->id()))) ? valueCount(*found) : 0);
    if (!values.empty()) {
        check(H5Aread(found->id(), H5T_NATIVE_DOUBLE, values.data()));
    }
    return values;
}

QString Node::text(const std::string& attribute) const {
    const std::optional<Handle> found = openAttribute(attribute);
    if (!found) {
        return {};
    }
    const Handle type(H5Aget_type(found->id()));
    if (H5Tget_class(type.id()) != H5T_STRING || H5Tget_size(type.id()) > 1024) {
        return {};
    }
    if (H5Tis_variable_str(type.id()) > 0) {
        char* letters = nullptr;
        check(valueCount(*found) == 1 ? H5Aread(found->id(), type.id(), static_cast<void*>(&letters)) : 0);
        const std::unique_ptr<char, herr_t (*)(void*)> owned(letters, H5free_memory);
        return owned ? decodeText(owned.get()) : QString();
    }
    std::string letters(valueCount(*found) * H5Tget_size(type.id()), '\0');
    if (!letters.empty()) {
        check(H5Aread(found->id(), type.id(), letters.data()));
    }
    return decodeText(letters.substr(0, letters.find('\0')));
}

bool Node::isOfSameClass(const std::string& attribute) const {
    const std::optional<Handle> found = openAttribute(attribute);
    return found && H5Tget_class(Handle(H5Aget_type(found->id())).id()) ==
                        H5Tget_class(Handle(H5Dget_type(m_object->id())).id());
}

Shape Node::localShape() const {
    const bool readable = m_object && H5Iget_type(m_object->id()) == H5I_DATASET && !isStoredElsewhere(*m_object) &&
                          holdsNumbers(Handle(H5Dget_type(m_object->id())));
    return readable ? extentOf(Handle(H5Dget_space(m_object->id()))) : Shape();
}

std::vector<double> Node::values() const {
    constexpr std::int64_t most = 1 << 20;
    const Shape shape = localShape();
    if (shape.empty() || shape.size() > 2 || std::ranges::min(shape) < 1 || std::ranges::max(shape) > most ||
        elementCount(shape) > most) {
        return {};
    }
    std::vector<double> found(elementCount(shape));
    check(H5Dread(m_object->id(), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, found.data()));
    return found;
}

QByteArray Node::firstColumn() const {
    const Shape shape = localShape();
    if (shape.size() != 2 || std::ranges::min(shape) < 1) {
        return {};
    }
    const std::array<hsize_t, 2> start{0, 0};
    const std::array<hsize_t, 2> count{std::min<hsize_t>(shape.front(), 1U << 22U), 1};
    const Handle column(H5Dget_space(m_object->id()));
    check(H5Sselect_hyperslab(column.id(), H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
    QByteArray bytes(static_cast<qsizetype>(count.front()), '\0');
    check(H5Dread(m_object->id(), H5T_NATIVE_UINT8, H5S_BLOCK, column.id(), H5P_DEFAULT, bytes.data()));
    return bytes.constData();
}

double Node::fillValue() const {
    double value = 0;
    const bool stated =
        m_object && H5Pget_fill_value(Handle(H5Dget_create_plist(m_object->id())).id(), H5T_NATIVE_DOUBLE, &value) >= 0;
    return stated ? value : 0;
}

Node Node::dimensionScale(std::size_t dimension) const {
    const std::optional<Handle> list = openAttribute("DIMENSION_LIST");
    std::vector<hvl_t> scales(list ? valueCount(*list) : 0);
    const Handle type(H5Tvlen_create(H5T_STD_REF_OBJ));
    if (dimension >= scales.size() || H5Aread(list->id(), type.id(), scales.data()) < 0) {
        return {};
    }
    const hid_t id =
        scales[dimension].len > 0 ? H5Rdereference2(m_object->id(), H5P_DEFAULT, H5R_OBJECT, scales[dimension].p) : -1;
    H5Treclaim(type.id(), Handle(H5Aget_space(list->id())).id(), H5P_DEFAULT, scales.data());
    return id < 0 ? Node() : Node(Handle(id));
}

Hdf5File::Contents Hdf5File::contents() {
    return DatasetSearch(m_links).run();
}

std::optional<Dataset> Hdf5File::find(const std::string& path) {
    const std::optional<Place> place = m_links.follow(m_links.root(), path);
    if (!place || H5Iget_type(place->open().id()) != H5I_DATASET) {
        return std::nullopt;
    }
    if (!holdsNumbers(Handle(H5Dget_type(place->open().id())))) {
        throw Error(formatted("{} holds no real numbers", path));
    }
    return Dataset{path.starts_with('/') ? path : '/' + path, shapeOf(m_links, *place)};
}

std::vector<double> Hdf5File::values(const Dataset& dataset) {
    constexpr double most = 1 << 20;
    const double count = std::accumulate(dataset.shape.begin(), dataset.shape.end(), 1.0, std::multiplies<>());
    const std::optional<Place> place = m_links.follow(m_links.root(), dataset.path);
    if (!place || count < 1 || count > most) {
        throw Error(formatted("{} has {} values", dataset.path, count));
    }
    const std::vector<hsize_t> sizes(dataset.shape.begin(), dataset.shape.end());
    const Handle space(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));
    const std::unique_ptr<Storage> storage = openStorage(m_links, *place, 0);
    if (storage->hasGaps()) {
        throw Error(formatted("parts of {} have no source", dataset.path));
    }
    std::vector<double> found(elementCount(dataset.shape));
    storage->read(H5T_NATIVE_DOUBLE, space, space, reinterpret_cast<std::byte*>(found.data()));
    return found;
}

std::vector<Hdf5File::Group> Hdf5File::groups(int depth) {
    int linksLeft = 1 << 15; // Links can give a few groups a great many names.
    std::vector<Group> found;
    for (std::deque open{std::pair(m_links.root(), std::string())}; !open.empty(); open.pop_front()) {
        const auto& [place, path] = open.front();
        Group& group = found.emplace_back(Group{path});
        for (const auto& [name, kind] : linksOf(place.open())) {
            group.members.push_back(name);
            const bool goesOn = std::ranges::count(path, '/') < depth && --linksLeft >= 0;
            const std::optional<Place> member = goesOn ? placeIfAny(m_links, place, name) : std::nullopt;
            if (member && objectInfo(*member).type == H5O_TYPE_GROUP) {
                open.emplace_back(*member, formatted("{}/{}", path, name));
            }
        }
    }
    return found;
}

bool Hdf5File::areSame(const std::string& path, const std::string& other) {
    const std::optional<Place> first = placeIfAny(m_links, m_links.root(), path);
    const std::optional<Place> second = placeIfAny(m_links, m_links.root(), other);
    return first && second && first->file == second->file &&
           std::to_array(objectInfo(*first).token.__data) == std::to_array(objectInfo(*second).token.__data);
}

Node Hdf5File::node(const std::string& path) {
    try {
        const std::optional<Place> place = m_links.follow(m_links.root(), path);
        return place ? Node(place->open()) : Node();
    } catch (const Error&) {
        return {}; // contents() reports the link.
    }
}

} // namespace raysum::hdf5
