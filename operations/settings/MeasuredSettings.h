#pragma once

#include "operations/settings/OptionList.h"

namespace raysum {

enum class Signal : std::uint8_t { Attenuation, Transmission };

enum class Rings : std::uint8_t { None, Auto };

/// What a source has that is a measured scan, and a volume has not.
struct MeasuredSettings {
    bool isProjections = false; ///< Some files say so themselves.
    std::string flatsPath;
    std::string darksPath;
    std::optional<IndexRange> airColumns;
    std::optional<Signal> signal;
    std::optional<double> axisColumn; ///< Without it, it is searched for.
    bool asksForSearch = false;       ///< Also where a file states the axis.
    double axisTiltDeg = 0;
    Rings rings = Rings::None;
    std::int64_t stripeCount = 0; ///< In the scan of a phantom.

    bool operator==(const MeasuredSettings&) const = default;
};

void addOptions(OptionList& list, MeasuredSettings& measured);

} // namespace raysum
