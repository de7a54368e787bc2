#include "io/support/bytes/ZipMount.h"

#include <algorithm>

namespace raysum {
namespace {

/// Readers know files only by their paths, so the living mounts are listed, as the system lists its own. The list
/// owns nothing.
struct MountList {
    std::mutex mutex;
    std::vector<ZipMount*> mounts;
    std::uint64_t nextNumber = 0;
};

MountList& mountList() {
    static MountList list;
    return list;
}

} // namespace

ZipMount::ZipMount(const Path& file) : m_unpacker(file) {
    MountList& list = mountList();
    const std::scoped_lock lock(list.mutex);
    m_root = absolute(file).lexically_normal() / std::to_string(list.nextNumber++) / file.filename();
    list.mounts.push_back(this);
}

ZipMount::~ZipMount() {
    MountList& list = mountList();
    const std::scoped_lock lock(list.mutex);
    std::erase(list.mounts, this);
}

std::optional<PathInZip> PathInZip::find(const Path& path) {
    MountList& list = mountList();
    const std::scoped_lock lock(list.mutex);
    for (ZipMount* mount : list.mounts) {
        const std::string& root = mount->root().native();
        if (path.native().starts_with(root)) {
            std::string name = Path("." + path.native().substr(root.size())).lexically_normal();
            name.erase(name == "." ? 0 : name.find_last_not_of('/') + 1);
            return PathInZip(mount->unpacker(), std::move(name));
        }
    }
    return std::nullopt;
}

const ZipEntry* PathInZip::entry() const {
    const ZipArchive::Entries& entries = m_unpacker->archive().entries();
    const auto found = entries.find(m_name);
    return found == entries.end() ? nullptr : &found->second;
}

bool PathInZip::isFolder() const {
    const ZipArchive::Entries& entries = m_unpacker->archive().entries();
    const auto first = entries.lower_bound(folderPrefix());
    return m_name.empty() || (first != entries.end() && first->first.starts_with(folderPrefix()));
}

std::unique_ptr<std::istream> PathInZip::open() const {
    const ZipArchive::Entries& entries = m_unpacker->archive().entries();
    const auto found = entries.find(m_name);
    return found == entries.end() ? nullptr : m_unpacker->open(*found);
}

std::vector<std::string_view> PathInZip::children() const {
    const ZipArchive::Entries& entries = m_unpacker->archive().entries();
    const std::string prefix = folderPrefix();
    std::vector<std::string_view> names;
    for (auto at = entries.lower_bound(prefix); at != entries.end() && at->first.starts_with(prefix);) {
        const std::size_t slash = at->first.find('/', prefix.size());
        names.push_back(std::string_view(at->first).substr(0, slash).substr(prefix.size()));
        // "0" is the character after the slash, so this passes over a whole subfolder.
        at = slash == std::string::npos ? std::next(at) : entries.lower_bound(at->first.substr(0, slash) + '0');
    }
    // A name that is both a file's and a folder's would double the work at each level.
    std::ranges::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
    return names;
}

std::string PathInZip::folderPrefix() const {
    return m_name.empty() ? m_name : m_name + '/';
}

} // namespace raysum
