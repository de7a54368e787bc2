#include "core/reconstruction/RowAccess.h"

#include <algorithm>
#include <cmath>

namespace raysum {

void readValues(const Array& values, std::int64_t first, std::span<double> row, double missing) {
    visitScalarType(values.type(), [&]<typename T>(T) {
        std::ranges::transform(values.as<T>().subspan(first, row.size()), row.begin(), [missing](T value) {
            return std::isfinite(value) ? static_cast<double>(value) : missing;
        });
    });
}

} // namespace raysum
