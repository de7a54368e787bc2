#include "operations/reconstruction/ScanSetup.h"

#include "core/Error.h"
#include "core/phantoms/Phantoms.h"

namespace raysum {

void requireOneAxisOption(const SourceSettings& source, const MeasuredSettings& measured, bool givesCenter) {
    if (givesCenter && (measured.axisColumn || measured.asksForSearch) && !isPhantom(source.path)) {
        throw UsageError("--axis-column and --centre both place the axis; give one of them");
    }
}

} // namespace raysum
