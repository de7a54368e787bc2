#pragma once

#include <QStringList>

#include <optional>
#include <vector>

namespace raysum::raster {

/// A name in lower case without its numbers, their signs and their fractions.
QString withoutNumbers(const QString& name);

/// The names that make one volume, by their indices.
struct NameSet {
    std::vector<std::vector<std::size_t>> frames; ///< Each with as many slices, in order.
    std::optional<std::size_t> afterGap;          ///< The first slice whose number does not follow by the usual step.
    std::int64_t channelCount = 1;                ///< From frame to frame, they run fastest.
};

/// Finds out which number counts the slices, which ones count channels and time points, and which tell volumes apart.
/// The names must be the same withoutNumbers().
std::vector<NameSet> arrangeNames(const QStringList& names);

} // namespace raysum::raster
