#include "io/formats/Csv.h"

#include "core/NumberText.h"
#include "io/support/AtomicFile.h"

#include <cmath>
#include <utility>

namespace raysum {
namespace {

// Spreadsheets and NumPy read doubles, so a 32-bit float gets the digits that give its exact value there.
std::string textOf(const Array& values, std::int64_t index) {
    if (values.type() == ScalarType::Int64) {
        return std::to_string(values.as<std::int64_t>()[index]);
    }
    const double value = values.valueAt(index);
    return std::isnan(value) ? "nan" : formatNumber(value);
}

void writeLines(QIODevice& file, const Array& values, bool continues) {
    const Shape& shape = values.shape();
    const std::int64_t count = values.count();
    const std::int64_t width = shape.back();
    const std::int64_t perSlice = shape.size() > 2 ? width * shape[shape.size() - 2] : count;
    for (std::int64_t first = 0; first < count; first += width) {
        std::string line = (first > 0 || (continues && shape.size() > 2)) && first % perSlice == 0 ? "\n" : "";
        for (std::int64_t x = 0; x < width; ++x) {
            line += textOf(values, first + x);
            line += x + 1 < width ? ',' : '\n';
        }
        writeBytes(file, std::as_bytes(std::span(line)));
    }
}

} // namespace

void writeCsv(QIODevice& file, const ChunkedImage& values, const ImageMetadata& /*metadata*/) {
    bool continues = false;
    values.produce([&](const Array& piece) { writeLines(file, piece, std::exchange(continues, true)); });
}

} // namespace raysum
