#pragma once

#include "io/scans/ImageSubset.h"

namespace raysum::scans {

/// Reads projections as sinograms. Where that unpacks more rows than are asked for, it keeps as many of those as fit,
/// so that consecutive blocks of rows need few passes over the file.
class RowCache {
public:
    /// Without `mostBytes`, it takes up to a quarter of the memory that is free.
    RowCache(ImageSubset projections, std::optional<std::int64_t> mostBytes)
        : m_projections(std::move(projections)), m_mostBytes(mostBytes) {}

    /// [row, view, column]
    [[nodiscard]] Array read(IndexRange rows, IndexRange views, const Progress& progress);

private:
    struct Sinograms {
        IndexRange rows;
        IndexRange views;
        Array values;

        [[nodiscard]] Strided at(std::int64_t row, std::int64_t view);
    };

    [[nodiscard]] Sinograms allocate(IndexRange rows, IndexRange views) const;
    [[nodiscard]] IndexRange rowsToKeep(const Sinograms& asked, bool goesOn, bool goesBack) const;
    void readInto(Sinograms& target, std::int64_t firstRow, const Progress& progress) const;
    static void copyRows(Sinograms& source, Sinograms& target, IndexRange rows);

    ImageSubset m_projections;
    std::optional<std::int64_t> m_mostBytes;
    Sinograms m_kept;
};

} // namespace raysum::scans
