#pragma once

#include "core/compute/Progress.h"
#include "core/image/Volume.h"
#include "io/SinogramMetadata.h"
#include "io/SourceSettings.h"

#include <memory>

namespace raysum {

/// The files of a measured scan, and how its projections lie in them.
struct ScanFiles {
    SourceSettings source;
    std::string flatsPath; ///< A file or a folder, in place of the source's own. So is `darksPath`.
    std::string darksPath;
    bool isTransposed = false; ///< The rotation axis runs across the stored pictures, and not down them.

    bool operator==(const ScanFiles&) const = default;
};

/// What the files say of a scan. Rows and columns are those after any crop and transposition: the axis runs down a
/// column.
struct ScanInfo {
    std::string name;
    std::int64_t viewCount = 0;
    std::int64_t rowCount = 0;
    std::int64_t columnCount = 0;
    ScalarType type = ScalarType::Float32;
    Rescale rescale;
    bool hasFlats = false;
    bool hasDarks = false;
    std::optional<std::vector<double>> anglesDeg; ///< One for each view.
    std::optional<double> pitchMm;                ///< From column to column.
    std::optional<double> rowPitchMm;
    std::optional<SinogramMetadata> sinogram; ///< For a sinogram, or a stack of them, that Raysum has saved.
    std::vector<std::string> warnings;
};

/// The means of the flats and of the darks, as Float32 [row, column] of real values.
struct FlatField {
    std::optional<Array> flat;
    std::optional<Array> dark;
};

/// An opened scan. Every Error names the file and the cause. For one thread at a time.
class ScanReader {
public:
    explicit ScanReader(ScanInfo info) : m_info(std::move(info)) {}
    virtual ~ScanReader() = default;
    ScanReader(const ScanReader&) = delete;
    ScanReader& operator=(const ScanReader&) = delete;

    [[nodiscard]] const ScanInfo& info() const { return m_info; }

    /// Stored values, as a stack of sinograms [row, view, column]. It takes little more memory than they do.
    [[nodiscard]] virtual Array read(IndexRange rows, IndexRange views, const Progress& progress) = 0;
    [[nodiscard]] virtual FlatField readFlatField(const Progress& progress) = 0;

private:
    ScanInfo m_info;
};

/// Whether a source says itself that it is a scan: Data Exchange, NeXus with an image_key, or MRC with a file of tilt
/// angles beside it. False for what cannot be read.
bool isMeasuredScan(const SourceSettings& source);

/// The files beside the source that openScan() reads without being told to, such as a .rawtlt.
std::vector<std::string> companionFiles(const SourceSettings& source);

/// Takes any source as projections [view, row, column], and a single picture as one row's sinogram. Reads headers only.
std::unique_ptr<ScanReader> openScan(const ScanFiles& files, const Progress& progress);

/// The same, with a bound on the rows that are kept of a file that cannot give a few alone, such as one that is
/// compressed a picture at a time. Without one, they take up to a quarter of the free memory.
std::unique_ptr<ScanReader> openScan(const ScanFiles& files, std::optional<std::int64_t> cacheBytes,
                                     const Progress& progress);

} // namespace raysum
