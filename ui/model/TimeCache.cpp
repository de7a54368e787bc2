#include "ui/model/TimeCache.h"

#include "core/Error.h"
#include "core/compute/FreeMemory.h"
#include "io/VolumeLoader.h"
#include "operations/settings/RuntimeSettings.h"

#include <algorithm>

namespace raysum {
namespace {

constexpr double mebibyte = 1 << 20;
constexpr double usualHostBytes = 4096 * mebibyte;
constexpr double usualDeviceBytes = 1024 * mebibyte;
constexpr int mostReadAhead = 4;

/// How many time points fit. One alone would only be that on show, and counts as none.
int capacityOf(double limitBytes, const TimePoint& point) {
    constexpr double mostTimePoints = 1024;
    const auto bytes = static_cast<double>(point.volume().voxels.byteCount() * point.channels.size());
    const auto count = static_cast<int>(std::min(limitBytes / bytes, mostTimePoints));
    return count > 1 ? count : 0;
}

/// Null if it finds no room.
ImagePtr copyOnDevice(Backend& gpu, const Volume& volume) {
    const std::unique_ptr<VolumeUpload> upload = gpu.beginUpload();
    if (!upload) {
        return nullptr;
    }
    upload->addSlices(volume.voxels, volume.size().z);
    return upload->finish(volume.voxels);
}

} // namespace

TimeCacheLimits timeCacheLimits(const RuntimeSettings& runtime) {
    const auto bytesOf = [](std::int64_t mebibytes) { return static_cast<double>(mebibytes) * mebibyte; };
    return {runtime.cacheMib ? std::optional(bytesOf(*runtime.cacheMib)) : std::nullopt,
            runtime.deviceMemoryMib ? bytesOf(*runtime.deviceMemoryMib) / 4 : usualDeviceBytes};
}

bool isSameSeries(SourceSettings first, SourceSettings second) {
    first.time = second.time = std::nullopt;
    return first == second;
}

/// Only the loader changes, on the thread that reads.
struct TimeCache::Series {
    SourceSettings source;
    LoadReport report;
    int channelCount = 1;
    int hostCapacity = 0;
    int deviceCapacity = 0;
    /// It stays open, since headers can be slow to read, and a compressed file is fastest in rising order.
    std::optional<VolumeLoader> loader;

    TimePoint read(int time, const BackendChoice& backend, const Progress& progress) try {
        SourceSettings frame = source;
        frame.time = time;
        report.files.requireUnchanged(); // Another version of the file would pass for a part of the one on show.
        TimePoint point = needsMoreThanLoading(frame) ? readTimePoint(frame, channelCount > 1, backend, progress)
                                                      : readChannels(frame, backend, progress);
        report.files.requireUnchanged();
        return point;
    } catch (...) {
        loader.reset();
        throw;
    }

    TimePoint readChannels(SourceSettings frame, const BackendChoice& backend, const Progress& progress) {
        TimePoint point;
        for (int channel = 0; channel < channelCount; ++channel) {
            const Progress share = partOf(progress, channel, channelCount);
            if (channelCount > 1) {
                frame.channel = channel;
            }
            if (loader) {
                loader->setFrame(frame, partOf(share, {0, 0.1}));
            } else {
                loader.emplace(frame, partOf(share, {0, 0.1}));
            }
            point.channels.push_back(readVolume(*loader, backend, partOf(share, {0.1, 1})));
        }
        return point;
    }
};

void TimeCache::setCurrent(const TimePoint& point, const SourceSettings& source) {
    std::shared_ptr<Series> open = series();
    const auto channelCount = static_cast<int>(point.channels.size());
    if (!open || !isSameSeries(open->source, source) || open->channelCount != channelCount) {
        clear();
        if (point.report().frameAxes.timeCount == 1) {
            return;
        }
        const double hostBytes =
            m_limits.hostBytes.value_or(std::min(usualHostBytes, static_cast<double>(freeMemoryBytes()) / 4));
        open = std::make_shared<Series>(source, point.report(), channelCount, capacityOf(hostBytes, point),
                                        m_backend.gpu ? capacityOf(m_limits.deviceBytes, point) : 0);
    }
    const int time = point.report().position.time;
    {
        const std::scoped_lock lock(m_mutex);
        m_series = open;
        m_current = time;
        if (m_unreadable == time) {
            m_unreadable.reset();
        }
        if (m_entries.contains(time)) {
            return;
        }
    }
    insert(*open, time, point, point.channels.front().onGpu != nullptr);
}

void TimeCache::clear() {
    const std::scoped_lock lock(m_mutex);
    m_series.reset();
    m_entries.clear();
    m_unreadable.reset();
}

void TimeCache::setLooping(bool loops) {
    const std::scoped_lock lock(m_mutex);
    m_loops = loops;
}

std::shared_ptr<TimeCache::Series> TimeCache::series() const {
    const std::scoped_lock lock(m_mutex);
    return m_series;
}

std::optional<TimePoint> TimeCache::find(const SourceSettings& source) const {
    const std::shared_ptr<Series> open = series();
    return open && source.time && isSameSeries(open->source, source) ? find(*open, *source.time) : std::nullopt;
}

std::optional<TimePoint> TimeCache::find(const Series& series, int time) const {
    const std::scoped_lock lock(m_mutex);
    const auto found = m_entries.find(time);
    if (m_series.get() != &series || found == m_entries.end()) {
        return std::nullopt;
    }
    const auto& [channels, onGpu, binningCounts] = found->second;
    TimePoint point;
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
        point.channels.push_back({.volume = channels[channel], .onGpu = onGpu.empty() ? nullptr : onGpu[channel]});
    }
    LoadReport& report = point.channels.front().report = m_series->report;
    report.position.time = time;
    report.binningCounts = binningCounts;
    return point;
}

std::optional<TimePoint> TimeCache::read(const SourceSettings& source, const Progress& progress) {
    const std::shared_ptr<Series> open = series();
    if (!open || !source.time || !isSameSeries(open->source, source)) {
        return std::nullopt;
    }
    if (std::optional<TimePoint> cached = find(*open, *source.time)) {
        return cached;
    }
    makeRoom(*open, *source.time);
    return open->read(*source.time, m_backend, progress);
}

std::optional<int> TimeCache::nextToReadAhead() const {
    const std::scoped_lock lock(m_mutex);
    if (!m_series) {
        return std::nullopt;
    }
    const int timeCount = m_series->report.frameAxes.timeCount;
    const bool uploads = m_series->deviceCapacity > 0;
    const int room = std::min({timeCount, m_series->hostCapacity, uploads ? m_series->deviceCapacity : timeCount});
    for (int ahead = 1; ahead < room && ahead <= (m_loops ? mostReadAhead : 1); ++ahead) {
        const int time = (m_current + ahead) % timeCount;
        if (time == m_unreadable) {
            break;
        }
        if (const auto found = m_entries.find(time);
            found == m_entries.end() || (uploads && found->second.onGpu.empty())) {
            return time;
        }
    }
    return std::nullopt;
}

void TimeCache::readAhead(int time, const Progress& progress) {
    const std::shared_ptr<Series> open = series();
    if (!open) {
        return;
    }
    try {
        const bool uploads = open->deviceCapacity > 0;
        makeRoom(*open, time);
        const std::optional<TimePoint> cached = find(*open, time);
        TimePoint point = cached ? *cached : open->read(time, uploads ? m_backend : BackendChoice(), progress);
        for (OpenedVolume& channel : point.channels) {
            if (uploads && !channel.onGpu) {
                channel.onGpu = copyOnDevice(*m_backend.gpu, channel.volume);
            }
        }
        insert(*open, time, point, uploads);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception&) {
        const std::scoped_lock lock(m_mutex);
        m_unreadable = time;
    }
}

void TimeCache::insert(const Series& series, int time, const TimePoint& point, bool isUploaded) {
    Entry entry{.binningCounts = point.report().binningCounts};
    for (const OpenedVolume& channel : point.channels) {
        entry.channels.push_back(channel.volume);
        if (isUploaded && series.deviceCapacity > 0) {
            entry.onGpu.push_back(channel.onGpu);
        }
    }
    makeRoom(series, time);
    const std::scoped_lock lock(m_mutex);
    if (m_series.get() == &series && series.hostCapacity > 0) {
        m_entries[time] = std::move(entry);
    }
}

void TimeCache::makeRoom(const Series& series, int time) {
    // Freed after the lock, since that can be slow and the window asks for the next time point meanwhile.
    std::vector<Entry> dropped;
    const std::scoped_lock lock(m_mutex);
    if (m_series.get() != &series) {
        return;
    }
    std::vector<int> others;
    for (const auto& [each, entry] : m_entries) {
        if (each != time) {
            others.push_back(each);
        }
    }
    std::ranges::sort(others, {}, [&, count = series.report.frameAxes.timeCount](int each) {
        const int ahead = (each - m_current + count) % count;
        return m_loops ? ahead : std::min(ahead, count - ahead + 1);
    });
    int onHost = 1;
    int onDevice = 1;
    for (const int each : others) {
        Entry& entry = m_entries.at(each);
        if (++onHost > series.hostCapacity) {
            dropped.push_back(std::move(m_entries.extract(each).mapped()));
        } else if (!entry.onGpu.empty() && ++onDevice > series.deviceCapacity) {
            dropped.push_back({.onGpu = std::exchange(entry.onGpu, {})});
        }
    }
}

std::vector<int> TimeCache::times(MemorySpace memory) const {
    const std::scoped_lock lock(m_mutex);
    std::vector<int> held;
    for (const auto& [time, entry] : m_entries) {
        if (memory == MemorySpace::Host || (!entry.onGpu.empty() && entry.onGpu.front())) {
            held.push_back(time);
        }
    }
    return held;
}

} // namespace raysum
