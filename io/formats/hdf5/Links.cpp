#include "io/formats/hdf5/Links.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/MessageText.h"

#include <hdf5.h>

#include <algorithm>
#include <ranges>

namespace raysum::hdf5 {
namespace {

/// Where the file may be, relative to the folder of the one that names it.
std::vector<Path> placesToLook(std::string name) {
    std::ranges::replace(name, '\\', '/');
    std::vector<Path> places{pathFromUtf8(name)};
    // A path of the computer that wrote it: any part at its end may have been kept.
    if (name.starts_with('/') || name.find(":/") == 1) {
        for (std::size_t at = name.find('/'); at != std::string::npos; at = name.find('/', at + 1)) {
            places.push_back(pathFromUtf8(name.substr(at + 1)));
        }
    }
    return places;
}

} // namespace

Handle Place::open() const {
    return Handle(H5Oopen(group.id(), name.c_str(), H5P_DEFAULT));
}

Links::Links(const Path& source)
    : m_folder(weakly_canonical(absolute(source).parent_path())), m_root(rootOf(m_folder / source.filename())),
      m_files{m_root.file} {}

Place Links::rootOf(const Path& file) {
    silenceLibrary();
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    // A lock fails on network drives, and while a notebook has the file open.
    check(H5Pset_file_locking(access.id(), false, true));
    return {Handle(H5Fopen(reinterpret_cast<const char*>(file.u8string().c_str()), H5F_ACC_RDONLY, access.id())), "/",
            file};
}

std::optional<Path> Links::locate(const Path& holder, const std::string& name) {
    constexpr std::size_t longestName = 4096;
    if (name.size() > longestName) {
        return std::nullopt;
    }
    const std::vector<Path> places = placesToLook(name);
    for (const Path& folder : {holder.parent_path(), m_folder}) {
        for (const Path& place : places) {
            std::error_code error;
            // It has no symbolic link and no ".." left in it.
            Path file = canonical(folder / place, error);
            const bool isInside = !error && std::ranges::mismatch(m_folder, file).in1 == m_folder.end();
            // The holder is no stand-in for a file of its name in another folder.
            if (isInside && is_regular_file(file, error) && (place == places.front() || file != holder)) {
                m_files.insert(file);
                return file;
            }
        }
    }
    return std::nullopt;
}

Path Links::require(const Path& holder, const std::string& name) {
    const std::optional<Path> file = locate(holder, name);
    if (!file) {
        throw Error(formatted("it refers to the file {}, which is not in its folder or below it",
                              quoted(QString::fromStdString(name))));
    }
    return *file;
}

std::optional<Place> Links::follow(const Place& start, const std::string& path) {
    int linksLeft = 16; // The library's own limit.
    return walk(start, path, linksLeft);
}

std::optional<Place> Links::walk(Place place, const std::string& path, int& linksLeft) {
    if (path.starts_with('/')) {
        place.name = "/";
    }
    for (const auto part : std::views::split(path, '/')) {
        const std::string name(part.begin(), part.end());
        if (name.empty() || name == ".") {
            continue;
        }
        place = {place.open(), name, place.file};
        if (H5Iget_type(place.group.id()) != H5I_GROUP || H5Lexists(place.group.id(), name.c_str(), H5P_DEFAULT) <= 0) {
            return std::nullopt;
        }
        place = targetOf(place, linksLeft);
    }
    return place;
}

Place Links::targetOf(const Place& link, int& linksLeft) {
    H5L_info2_t info{};
    check(H5Lget_info2(link.group.id(), link.name.c_str(), &info, H5P_DEFAULT));
    if (info.type == H5L_TYPE_HARD) {
        return link;
    }
    if (--linksLeft < 0) {
        throw Error("its links form a loop, or a chain of more than 16");
    }
    std::string value(info.u.val_size, '\0');
    check(H5Lget_val(link.group.id(), link.name.c_str(), value.data(), value.size(), H5P_DEFAULT));
    const char* path = value.c_str();
    Place start{link.group, ".", link.file};
    if (info.type != H5L_TYPE_SOFT) {
        const char* file = nullptr;
        check(H5Lunpack_elink_val(value.data(), value.size(), nullptr, &file, &path));
        start = rootOf(require(link.file, file));
    }
    const std::optional<Place> target = walk(start, path, linksLeft);
    if (!target) {
        throw Error(formatted("it refers to {}, which {} does not hold", quoted(path),
                              quoted(QString::fromStdString(nameOf(start.file)))));
    }
    return *target;
}

} // namespace raysum::hdf5
