#pragma once

#include "ui/model/TimePoint.h"

#include <map>
#include <mutex>

namespace raysum {

struct RuntimeSettings;

struct TimeCacheLimits {
    std::optional<double> hostBytes; ///< By default it follows the memory that is free when a series opens.
    double deviceBytes = 0;
};

TimeCacheLimits timeCacheLimits(const RuntimeSettings& runtime);

/// Whether two settings pick time points of one series.
bool isSameSeries(SourceSettings first, SourceSettings second);

/// Some time points of the open series, and copies of fewer on the GPU. When it is full, the one that is needed last
/// goes (Belady's rule). Safe on any thread, but only one may call read() and readAhead().
class TimeCache {
public:
    TimeCache(BackendChoice backend, const TimeCacheLimits& limits) : m_backend(std::move(backend)), m_limits(limits) {}

    /// Takes the time point on show. One of another series empties the cache.
    void setCurrent(const TimePoint& point, const SourceSettings& source);
    void clear();

    /// In a loop more are read ahead, and those just shown are needed last. Otherwise the user may go either way.
    void setLooping(bool loops);

    // Both give nothing for settings that do not pick a time point of the series.
    [[nodiscard]] std::optional<TimePoint> find(const SourceSettings& source) const;
    /// From the cache, or else from the files, which must not have changed. Throws Error.
    [[nodiscard]] std::optional<TimePoint> read(const SourceSettings& source, const Progress& progress);

    /// The nearest of the next time points that has yet to be read or uploaded.
    [[nodiscard]] std::optional<int> nextToReadAhead() const;
    /// A failure is left for read() to report, should the time point be wanted.
    void readAhead(int time, const Progress& progress);

    /// The times that it holds, in rising order.
    [[nodiscard]] std::vector<int> times(MemorySpace memory = MemorySpace::Host) const;

private:
    struct Series;

    struct Entry {
        std::vector<Volume> channels;
        std::vector<ImagePtr> onGpu; ///< Empty until an upload has been tried, and null where that failed.
        std::optional<BinningCounts> binningCounts;
    };
    using Entries = std::map<int, Entry>;

    [[nodiscard]] std::shared_ptr<Series> series() const;
    [[nodiscard]] std::optional<TimePoint> find(const Series& series, int time) const;
    void insert(const Series& series, int time, const TimePoint& point, bool isUploaded);
    void makeRoom(const Series& series, int time);

    BackendChoice m_backend;
    TimeCacheLimits m_limits;

    mutable std::mutex m_mutex; ///< For all that follows.
    std::shared_ptr<Series> m_series;
    Entries m_entries;
    int m_current = 0;
    bool m_loops = false;
    std::optional<int> m_unreadable;
};

} // namespace raysum
