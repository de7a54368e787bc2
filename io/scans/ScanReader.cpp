#include "io/scans/ScanReader.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/scans/Hdf5Scan.h"
#include "io/scans/RowCache.h"
#include "io/scans/ScanFolder.h"
#include "io/scans/ScanSources.h"

#include <cmath>

namespace raysum {
namespace scans {
namespace {

struct References {
    std::vector<ImageSubset> flats;
    std::vector<ImageSubset> darks;
    bool areLines = false; ///< Each of their rows is one for the scan's only row.
};

class StoredScan final : public ScanReader {
public:
    StoredScan(ScanInfo info, RowCache rows, References references)
        : ScanReader(std::move(info)), m_rows(std::move(rows)), m_references(std::move(references)) {}

    Array read(IndexRange rows, IndexRange views, const Progress& progress) override {
        if (!rows.liesWithin(info().rowCount) || !views.liesWithin(info().viewCount)) {
            throw std::out_of_range("rows or views lie outside their scan");
        }
        return m_rows.read(rows, views, progress);
    }

    FlatField readFlatField(const Progress& progress) override {
        const auto mean = [&](const std::vector<ImageSubset>& sets, Interval share) {
            return sets.empty() ? std::nullopt
                                : std::optional(meanOf(sets, m_references.areLines, partOf(progress, share)));
        };
        return {mean(m_references.flats, {0, 0.5}), mean(m_references.darks, {0.5, 1})};
    }

private:
    RowCache m_rows;
    References m_references;
};

void requireScanSettings(const SourceSettings& source) {
    for (const auto& [isGiven, option] : {std::pair(source.downsample != 1, "--downsample"),
                                          {source.bin != 1, "--bin"},
                                          {source.removesTable, "--remove-table"},
                                          {source.gridSize || source.gridOrigin, "the grid of a list of points"}}) {
        if (isGiven) {
            throw UsageError(formatted("{} does not apply to the projections of a scan", option));
        }
    }
}

/// Programs write an ångström, or the dots of a screen or a printer, where they know no pixel size.
std::optional<double> unlessDefault(std::optional<double> spacingMm) {
    constexpr std::array defaultsMm{1e-7, 25.4 / 72, 25.4 / 96, 25.4 / 144, 25.4 / 300};
    const auto isIt = [&](double usual) { return std::abs(spacingMm.value_or(0) / usual - 1) < 1e-5; };
    return std::ranges::any_of(defaultsMm, isIt) ? std::nullopt : spacingMm;
}

/// Brings a source's pictures, flats and darks into the scan's order, and to its crop.
class ScanOpener {
public:
    ScanOpener(const ScanFiles& files, const Progress& progress)
        : m_files(files), m_contents(openContents(files.source, progress)),
          m_header(m_contents.projections.stack->header()), m_isSinogram(m_contents.isSinogram()),
          m_warnings(m_header.warnings) {
        if (m_contents.projections.indices.empty()) {
            throw Error(formatted("cannot open {}: its image_key marks no projections", files.source.path));
        }
        if (m_header.sinogram && files.isTransposed) {
            throw UsageError(
                formatted("--about x does not apply to {}, which Raysum saved as sinograms", files.source.path));
        }
        m_warnings.insert(m_warnings.end(), m_contents.warnings.begin(), m_contents.warnings.end());
        m_crop = checkedCrop();
    }

    std::unique_ptr<ScanReader> open(std::optional<std::int64_t> cacheBytes, const Progress& progress) {
        ImageSubset projections = turned(m_contents.projections.cropped(m_crop));
        if (m_isSinogram) {
            projections = asSinograms(projections);
        }
        References references{openReferences(Reference::Flat, m_files.flatsPath, partOf(progress, {0, 0.5})),
                              openReferences(Reference::Dark, m_files.darksPath, partOf(progress, {0.5, 1})),
                              isSingleSinogram()};
        ScanInfo info{.name = nameOf(pathFromUtf8(m_files.source.path)),
                      .viewCount = projections.size().z,
                      .rowCount = projections.size().y,
                      .columnCount = projections.size().x,
                      .type = m_header.type,
                      .rescale = m_header.rescale,
                      .hasFlats = !references.flats.empty(),
                      .hasDarks = !references.darks.empty(),
                      .warnings = m_warnings};
        addGeometry(projections.axes, info);
        return std::make_unique<StoredScan>(std::move(info), RowCache(std::move(projections), cacheBytes),
                                            std::move(references));
    }

private:
    [[nodiscard]] bool isSingleSinogram() const { return m_isSinogram && m_header.size.z == 1; }

    [[nodiscard]] ImageSubset turned(const ImageSubset& pictures) const {
        return m_files.isTransposed ? pictures.transposed() : pictures;
    }

    /// Each picture is a row of the scan, and each of its rows a view.
    static ImageSubset asSinograms(const ImageSubset& stored) {
        const ImageSubset all = ImageSubset::allOf(stored.stack, {stored.axes.x, stored.axes.z, stored.axes.y});
        return all.cropped({stored.columns, {stored.indices.front(), stored.indices.back() + 1}, stored.rows});
    }

    [[nodiscard]] Box checkedCrop() const {
        const Size3 size = m_contents.projections.size();
        const Box crop = m_files.source.crop.value_or(wholeBox(size));
        for (const Axis axis : allAxes) {
            if (!crop[axis].liesWithin(size[axis])) {
                throw UsageError(formatted("--crop {}:{} along {} is empty or leaves {}, which is {}×{}×{}",
                                           crop[axis].begin, crop[axis].end, axisLetter(axis), m_files.source.path,
                                           size.x, size.y, size.z));
            }
        }
        return crop;
    }

    std::vector<ImageSubset> openReferences(Reference kind, const std::string& path, const Progress& progress) {
        std::vector<ImageSubset> sets = path.empty()
                                            ? m_contents.openReferences(kind, m_warnings)
                                            : openReferenceSource(path, kind, m_files.source, m_warnings, progress);
        for (ImageSubset& set : sets) {
            if (set.stack != m_contents.projections.stack) {
                for (const std::string& warning : set.stack->header().warnings) {
                    m_warnings.push_back(formatted("the {}s in {}: {}", nounOf(kind), set.stack->path(), warning));
                }
            }
            set = fitted(set, kind);
        }
        return sets;
    }

    /// The part of flats or darks that the crop leaves of the detector.
    [[nodiscard]] ImageSubset fitted(const ImageSubset& set, Reference kind) const {
        const Size3 own = set.size();
        Size3 wanted = m_contents.projections.size();
        Box part{m_crop.x, m_crop.y, {0, own.z}};
        if (isSingleSinogram()) {
            const Axis lines = m_files.isTransposed ? Axis::X : Axis::Y;
            wanted[lines] = own[lines];
            part[lines] = {0, own[lines]};
        } else if (m_isSinogram) {
            wanted.y = wanted.z;
            part.y = m_crop.z;
        }
        if (own.x != wanted.x || own.y != wanted.y) {
            const Size3 named = isSingleSinogram() ? m_contents.projections.size() : wanted;
            throw Error(formatted("the {}s in {} are {}×{} pixels, but the {} of {} {} {}×{}", nounOf(kind),
                                  set.stack->path(), own.x, own.y, isSingleSinogram() ? "sinogram" : "projections",
                                  m_files.source.path, isSingleSinogram() ? "is" : "are", named.x, named.y));
        }
        return turned(set.cropped(part));
    }

    void addGeometry(const StoredAxes& axes, ScanInfo& info) const {
        PerAxis<std::optional<double>> statedMm;
        statedMm[m_contents.projections.axes.x] = m_contents.pitchMm;
        statedMm[m_contents.projections.axes.y] = m_contents.rowPitchMm;
        if (const auto& all = m_contents.anglesDeg) {
            info.anglesDeg.emplace(all->begin() + m_crop.z.begin, all->begin() + m_crop.z.end);
        }
        if (const auto& made = m_header.sinogram; made && m_isSinogram) {
            info.sinogram = made->cropped(m_crop, m_header.size.x);
            info.anglesDeg = info.sinogram->anglesDeg;
            statedMm.x = made->spacingKnown || made->pitchMm != 1 ? std::optional(made->pitchMm) : std::nullopt;
        }
        const auto pitchMm = [&](Axis axis) -> std::optional<double> {
            if (m_files.source.spacingMm) {
                return (*m_files.source.spacingMm)[axis];
            }
            return statedMm[axis] ? statedMm[axis] : unlessDefault(m_header.spacingMm[axis]);
        };
        info.pitchMm = pitchMm(axes.x);
        info.rowPitchMm = pitchMm(axes.y);
    }

    const ScanFiles& m_files;
    ScanContents m_contents;
    const ImageInfo& m_header;
    bool m_isSinogram; ///< Its pictures are sinograms.
    std::vector<std::string> m_warnings;
    Box m_crop;
};

} // namespace
} // namespace scans

bool isMeasuredScan(const SourceSettings& source) {
    try {
        return scans::tiltFileOf(source) || scans::isHdf5Scan(source);
    } catch (const Error&) {
        return false;
    } catch (const std::filesystem::filesystem_error&) {
        return false;
    }
}

std::vector<std::string> companionFiles(const SourceSettings& source) {
    try {
        if (const std::optional<Path> tilts = scans::tiltFileOf(source)) {
            return {tilts->string()};
        }
        const Path path = pathFromUtf8(source.path);
        const std::vector<Path> files = isFolder(path) ? scans::referenceFilesIn(path) : std::vector<Path>();
        return {files.begin(), files.end()};
    } catch (const Error&) {
        return {};
    } catch (const std::filesystem::filesystem_error&) {
        return {};
    }
}

std::unique_ptr<ScanReader> openScan(const ScanFiles& files, const Progress& progress) {
    return openScan(files, std::nullopt, progress);
}

std::unique_ptr<ScanReader> openScan(const ScanFiles& files, std::optional<std::int64_t> cacheBytes,
                                     const Progress& progress) {
    scans::requireScanSettings(files.source);
    return scans::ScanOpener(files, partOf(progress, {0, 0.8})).open(cacheBytes, partOf(progress, {0.8, 1}));
}

} // namespace raysum
