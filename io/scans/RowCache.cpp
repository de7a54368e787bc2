#include "io/scans/RowCache.h"

#include "core/compute/FreeMemory.h"

namespace raysum::scans {

Strided RowCache::Sinograms::at(std::int64_t row, std::int64_t view) {
    const std::int64_t width = values.shape().back();
    return Strided{values.bytes(), {1, views.count() * width, width}, values.type()}.from(
        {0, row - rows.begin, view - views.begin});
}

Array RowCache::read(IndexRange rows, IndexRange views, const Progress& progress) {
    Sinograms asked = allocate(rows, views);
    std::int64_t next = rows.begin;
    if (m_kept.views.begin <= views.begin && views.end <= m_kept.views.end && m_kept.rows.begin <= rows.begin &&
        rows.begin < m_kept.rows.end) {
        next = std::min(rows.end, m_kept.rows.end);
        copyRows(m_kept, asked, {rows.begin, next});
    }
    if (next == rows.end) {
        return asked.values;
    }
    IndexRange wider = rows;
    // A few views, such as a radiograph, are quick to read and must not displace the sinograms.
    if (m_projections.stack->readUnit()[m_projections.axes.y] > 1 && 2 * views.count() > m_projections.size().z) {
        const bool goesBack = rows.begin < m_kept.rows.begin;
        m_kept = {};
        wider = rowsToKeep(asked, next > rows.begin, goesBack);
    }
    if (wider == rows) {
        readInto(asked, next, progress);
        return asked.values;
    }
    Sinograms kept = allocate(wider, views);
    copyRows(asked, kept, {rows.begin, next});
    readInto(kept, next > rows.begin ? next : wider.begin, progress);
    copyRows(kept, asked, {next, rows.end});
    m_kept = std::move(kept);
    return asked.values;
}

RowCache::Sinograms RowCache::allocate(IndexRange rows, IndexRange views) const {
    return {rows, views, Array({rows.count(), views.count(), m_projections.size().x}, m_projections.type())};
}

/// Those that are unpacked with the rows asked for, as far as they fit. Later rows come first, unless it `goesBack`.
IndexRange RowCache::rowsToKeep(const Sinograms& asked, bool goesOn, bool goesBack) const {
    const IndexRange all = m_projections.rows;
    const IndexRange stored{all.begin + asked.rows.begin, all.begin + asked.rows.end};
    const std::int64_t unit = m_projections.stack->readUnit()[m_projections.axes.y];
    const std::int64_t earlier = goesOn ? 0 : std::min(stored.begin % unit, asked.rows.begin);
    const std::int64_t later = std::min(ceilDivide(stored.end, unit) * unit, all.end) - stored.end;

    const std::int64_t rowBytes = static_cast<std::int64_t>(asked.values.byteCount()) / stored.count();
    const std::int64_t mostBytes = m_mostBytes ? *m_mostBytes : freeMemoryBytes() / 4;
    const std::int64_t spare = std::max<std::int64_t>(mostBytes / rowBytes - stored.count(), 0);
    const std::int64_t after = std::min(later, spare - (goesBack ? std::min(earlier, spare / 2) : 0));
    return {asked.rows.begin - std::min(earlier, spare - after), asked.rows.end + after};
}

void RowCache::readInto(Sinograms& target, std::int64_t firstRow, const Progress& progress) const {
    m_projections.read({firstRow, target.rows.end}, target.views, target.at(firstRow, target.views.begin), progress);
}

void RowCache::copyRows(Sinograms& source, Sinograms& target, IndexRange rows) {
    copyValues(source.at(rows.begin, target.views.begin), target.at(rows.begin, target.views.begin),
               {target.values.shape().back(), rows.count(), target.views.count()});
}

} // namespace raysum::scans
