#pragma once

#include "io/formats/hdf5/Hdf5File.h"
#include "io/scans/ImageSubset.h"

namespace raysum::scans {

/// Where an HDF5 file keeps a scan.
struct Hdf5Layout {
    hdf5::Dataset data;
    std::string exchangeGroup;                 ///< Empty unless it is Data Exchange.
    std::string keyGroup;                      ///< That with the image_key, with a last slash; empty without one.
    std::vector<hdf5::Hdf5File::Group> groups; ///< Of a NeXus file: all that have the data under some name.
    QStringList otherScans;
};

/// That of the named dataset, or for an empty name of the largest. None if the file does not say that it is a scan.
/// Throws Error if it does, but its pictures or their image_key cannot be found.
std::optional<Hdf5Layout> findHdf5Layout(hdf5::Hdf5File& file, const std::string& dataset);

/// From Data Exchange's attribute, such as "y:theta:x". None unless that names three axes, one of them an angle.
std::optional<StoredAxes> exchangeAxes(const hdf5::Node& dataset);

/// Whether the name of an axis or a dataset has a word for the angle of rotation.
bool namesRotation(const QString& name);

/// The root is the empty path.
std::string parentOf(const std::string& path);

} // namespace raysum::scans
