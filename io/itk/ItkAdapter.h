#pragma once

#include "core/image/Box.h"
#include "core/image/Vec3.h"
#include "io/support/samples/Samples.h"

#include <memory>
#include <string>

namespace raysum {

enum class ItkFormat : std::uint8_t { Mgh, Gipl, Minc, Ge4, Ge5, GeAdvantage, SiemensVision };

/// As ITK gives it, with its defaults for what the file does not state.
struct ItkHeader {
    Size3 size{1, 1, 1};
    std::int64_t volumes = 1;    ///< Along a fourth axis.
    std::int64_t components = 1; ///< Of each voxel.
    SampleType sample;
    Vec3 spacing;
    Vec3 origin;
    PerAxis<Vec3> directions{unitVector(Axis::X), unitVector(Axis::Y), unitVector(Axis::Z)};
};

/// The header of a GE or Siemens file, which holds one slice.
struct ItkSliceHeader {
    std::string study; ///< The patient and the date, to tell series of one number apart.
    int series = 0;
    int echo = 0;
    int number = 0;
    bool isCt = false;
    std::int64_t columns = 0;
    std::int64_t rows = 0;
    std::int64_t acquiredColumns = 0;
    Vec3 voxelMm; ///< For z, the thickness.
    double locationMm = 0;
    Vec3 topLeft; ///< The corners are in RAS, and only GE 5 gives them.
    Vec3 topRight;
    Vec3 bottomRight;
};

class ItkImage {
public:
    virtual ~ItkImage() = default;

    [[nodiscard]] virtual ItkHeader header() const = 0;

    /// With all components. Only for MINC: the other readers fill the buffer with the whole file.
    virtual void readSlices(IndexRange slices, std::byte* values) = 0;
};

/// ITK's readers. They trust the file, so callers first check what is known to mislead them. Calls throw Error.
class ItkAdapter {
public:
    virtual ~ItkAdapter() = default;

    [[nodiscard]] virtual std::unique_ptr<ItkImage> open(ItkFormat format, const std::string& path) const = 0;
    [[nodiscard]] virtual ItkSliceHeader readSliceHeader(ItkFormat format, const std::string& path) const = 0;
};

} // namespace raysum

/// An entry point of the module.
extern "C" const raysum::ItkAdapter* raysumItkAdapter();
