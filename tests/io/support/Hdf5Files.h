#pragma once

#include "io/formats/hdf5/Handle.h"

#include <hdf5.h>

#include <numeric>
#include <string>
#include <vector>

namespace raysum::test {

using Sizes = std::vector<hsize_t>;

inline hdf5::Handle spaceOf(const Sizes& sizes) {
    return hdf5::Handle(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));
}

/// A new file, which is closed with the last copy.
class Hdf5Writer {
public:
    explicit Hdf5Writer(const std::string& path, hid_t creation = H5P_DEFAULT)
        : m_file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation, H5P_DEFAULT)) {
        hdf5::check(H5Pset_create_intermediate_group(m_links.id(), 1));
    }

    [[nodiscard]] hid_t id() const { return m_file.id(); }

    /// Its values count from 0.
    void add(const char* name, const Sizes& sizes, hid_t type = H5T_STD_I16LE, hid_t creation = H5P_DEFAULT) const {
        std::vector<double> values(H5Sget_simple_extent_npoints(spaceOf(sizes).id()));
        std::iota(values.begin(), values.end(), 0);
        addValues(name, sizes, values, type, creation);
    }

    void addValues(const char* name, const Sizes& sizes, const std::vector<double>& values, hid_t type = H5T_IEEE_F64LE,
                   hid_t creation = H5P_DEFAULT) const {
        hdf5::check(H5Dwrite(addEmpty(name, sizes, type, creation).id(), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL,
                             H5P_DEFAULT, values.data()));
    }

    [[nodiscard]] hdf5::Handle addEmpty(const char* name, const Sizes& sizes, hid_t type, hid_t creation) const {
        return hdf5::Handle(H5Dcreate2(id(), name, type, spaceOf(sizes).id(), m_links.id(), creation, H5P_DEFAULT));
    }

    template <typename Values>
    void note(const char* object, const char* name, hid_t type, const Values& values) const {
        const hdf5::Handle attribute(H5Acreate_by_name(id(), object, name, type, spaceOf({values.size()}).id(),
                                                       H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
        hdf5::check(H5Awrite(attribute.id(), type, static_cast<const void*>(values.data())));
    }

    void link(const char* name, const std::string& file, const char* path) const {
        hdf5::check(H5Lcreate_external(file.c_str(), path, id(), name, m_links.id(), H5P_DEFAULT));
    }

private:
    hdf5::Handle m_file;
    hdf5::Handle m_links{H5Pcreate(H5P_LINK_CREATE)};
};

} // namespace raysum::test
