#include "io/formats/hdf5/Hdf5File.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/MessageText.h"

#include <hdf5.h>

#include <algorithm>

namespace raysum::hdf5 {
namespace {

static_assert(std::is_same_v<hid_t, std::int64_t>);

/// The innermost message on the library's stack of errors.
QString lastReason() {
    QString reason;
    const auto note = [](unsigned depth, const H5E_error2_t* error, void* data) -> herr_t {
        if (depth == 0 && error->desc != nullptr) {
            *static_cast<QString*>(data) = QString::fromUtf8(error->desc);
        }
        return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note, &reason);
    return reason;
}

Handle openFile(const Path& path) {
    silenceLibrary();
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    // A lock fails on network drives, and while a notebook has the file open.
    check(H5Pset_file_locking(access.id(), false, true));
    return Handle(H5Fopen(reinterpret_cast<const char*>(path.u8string().c_str()), H5F_ACC_RDONLY, access.id()));
}

/// Access that follows no link into another file, and notes in `refused` that it met one.
Handle localAccess(bool* refused = nullptr) {
    const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
    const auto refuse = [](const char*, const char*, const char*, const char*, unsigned*, hid_t, void* data) -> herr_t {
        if (data != nullptr) {
            *static_cast<bool*>(data) = true;
        }
        return -1;
    };
    check(H5Pset_elink_cb(access.id(), refuse, refused));
    return access;
}

bool holdsNumbers(const Handle& type) {
    const H5T_class_t kind = H5Tget_class(type.id());
    return kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM;
}

bool isStoredElsewhere(const Handle& dataset) {
    const Handle creation(H5Dget_create_plist(dataset.id()));
    return H5Pget_layout(creation.id()) == H5D_VIRTUAL || H5Pget_external_count(creation.id()) > 0;
}

Shape shapeOf(const Handle& dataset) {
    std::array<hsize_t, H5S_MAX_RANK> sizes{};
    const int rank = H5Sget_simple_extent_dims(Handle(H5Dget_space(dataset.id())).id(), sizes.data(), nullptr);
    check(rank);
    return {sizes.begin(), sizes.begin() + rank};
}

/// How many values an attribute has, if they are few enough to describe something.
std::size_t valueCount(const Handle& attribute) {
    const hssize_t count = H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute.id())).id());
    return count > 0 && count <= 1024 ? count : 0;
}

} // namespace

Handle::Handle(std::int64_t id) {
    check(id);
    m_id = {new std::int64_t(id), [](const std::int64_t* owned) {
                silenceLibrary();
                H5Idec_ref(*owned);
                delete owned;
            }};
}

void silenceLibrary() {
    // After a damaged file, the library's clean-up at exit prints complaints too.
    [[maybe_unused]] static const herr_t once = H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

void check(std::int64_t status) {
    if (status < 0) {
        const QString reason = lastReason();
        if (reason.contains("bad version")) {
            throw Error("it is damaged, or in a format newer than HDF5 1.14's");
        }
        throw Error(reason.contains("truncated")
                        ? "it is truncated: its header announces a longer file"
                        : formatted("it is damaged: the HDF5 library reports {}", quoted(reason)));
    }
}

Hdf5File::Hdf5File(const Path& path) : m_file(openFile(path)) {}

Hdf5File::Contents Hdf5File::contents() const {
    using Links = std::vector<std::pair<std::string, H5L_type_t>>;
    const auto note = [](hid_t, const char* name, const H5L_info2_t* link, void* data) -> herr_t {
        static_cast<Links*>(data)->emplace_back(std::string("/") + name, link->type);
        return 0;
    };
    Links links;
    check(H5Lvisit2(m_file.id(), H5_INDEX_NAME, H5_ITER_INC, note, &links));

    Contents contents;
    std::vector<H5O_token_t> seen;
    for (const auto& [path, kind] : links) {
        H5O_info2_t object{};
        if (kind == H5L_TYPE_HARD) {
            check(H5Oget_info_by_name3(m_file.id(), path.c_str(), &object, H5O_INFO_BASIC, H5P_DEFAULT));
        } else if (kind == H5L_TYPE_EXTERNAL) {
            contents.elsewhere << QString::fromStdString(path);
        }
        // NeXus gives one dataset several names.
        const auto isSame = [&](const H5O_token_t& other) {
            return std::ranges::equal(other.__data, object.token.__data);
        };
        if (kind != H5L_TYPE_HARD || object.type != H5O_TYPE_DATASET || std::ranges::any_of(seen, isSame)) {
            continue;
        }
        if (object.rc > 1) {
            seen.push_back(object.token);
        }
        const Handle dataset = open({.path = path});
        if (isStoredElsewhere(dataset)) {
            contents.elsewhere << QString::fromStdString(path);
        } else if (holdsNumbers(Handle(H5Dget_type(dataset.id())))) {
            contents.datasets.push_back({path, shapeOf(dataset)});
        }
    }
    return contents;
}

std::optional<Dataset> Hdf5File::find(const std::string& path) const {
    bool isLinkedElsewhere = false;
    const hid_t id = H5Dopen2(m_file.id(), path.c_str(), localAccess(&isLinkedElsewhere).id());
    const std::optional<Handle> dataset = id < 0 ? std::nullopt : std::optional(Handle(id));
    if (isLinkedElsewhere || (dataset && isStoredElsewhere(*dataset))) {
        throw Error(formatted("the values of {} lie in another file, which must be opened itself", path));
    }
    if (dataset && !holdsNumbers(Handle(H5Dget_type(id)))) {
        throw Error(formatted("{} holds no real numbers", path));
    }
    return dataset ? std::optional(Dataset{path.starts_with('/') ? path : '/' + path, shapeOf(*dataset)})
                   : std::nullopt;
}

std::vector<double> Hdf5File::values(const std::string& path) const {
    const hid_t id = H5Dopen2(m_file.id(), path.c_str(), localAccess().id());
    if (id < 0) {
        return {};
    }
    const Handle dataset(id);
    const Shape shape = shapeOf(dataset);
    const auto isShort = [](std::int64_t count) { return count >= 1 && count <= H5S_MAX_RANK; };
    if (shape.empty() || shape.size() > 2 || !std::ranges::all_of(shape, isShort) || isStoredElsewhere(dataset) ||
        !holdsNumbers(Handle(H5Dget_type(id)))) {
        return {};
    }
    std::vector<double> found(elementCount(shape));
    check(H5Dread(id, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, found.data()));
    return found;
}

Handle Hdf5File::open(const Dataset& dataset, std::size_t cacheBytes) const {
    constexpr std::size_t primeSlots = 100'003;
    const Handle access = localAccess();
    if (cacheBytes > 0) {
        check(H5Pset_chunk_cache(access.id(), primeSlots, cacheBytes, 1));
    }
    return Handle(H5Dopen2(m_file.id(), dataset.path.c_str(), access.id()));
}

std::optional<Handle> Hdf5File::attribute(const std::string& object, const std::string& name) const {
    const hid_t id = H5Aopen_by_name(m_file.id(), object.c_str(), name.c_str(), H5P_DEFAULT, localAccess().id());
    return id < 0 ? std::nullopt : std::optional(Handle(id));
}

std::vector<double> Hdf5File::numbers(const std::string& object, const std::string& name) const {
    const std::optional<Handle> found = attribute(object, name);
    std::vector<double> values(found && holdsNumbers(Handle(H5Aget_type(found->id()))) ? valueCount(*found) : 0);
    if (!values.empty()) {
        check(H5Aread(found->id(), H5T_NATIVE_DOUBLE, values.data()));
    }
    return values;
}

std::string Hdf5File::text(const std::string& object, const std::string& name) const {
    const std::optional<Handle> found = attribute(object, name);
    if (!found) {
        return {};
    }
    const Handle type(H5Aget_type(found->id()));
    if (H5Tget_class(type.id()) != H5T_STRING || H5Tis_variable_str(type.id()) != 0 || H5Tget_size(type.id()) > 1024) {
        return {};
    }
    std::string letters(valueCount(*found) * H5Tget_size(type.id()), '\0');
    if (!letters.empty()) {
        check(H5Aread(found->id(), type.id(), letters.data()));
    }
    return letters.substr(0, letters.find('\0'));
}

} // namespace raysum::hdf5
