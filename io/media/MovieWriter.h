#pragma once

#include <QSize>
#include <QStringList>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

class QImage;

namespace raysum {

namespace movie {
class MovieEncoder;
}

/// ".mp4" and ".gif". A path without an extension is a folder of PNGs.
std::vector<std::string> movieFileExtensions();

inline constexpr double leastFramesPerSecond = 0.01;

/// The highest rate that a movie at that path plays at. None for a folder of PNGs.
std::optional<double> mostFramesPerSecond(const std::string& path);

/// Throws Error if the codec cannot take that size or rate, if the path cannot be written, or if its disk cannot hold
/// so many frames however well they pack.
void requireRecordable(const std::string& path, QSize size, double framesPerSecond, std::int64_t frameCount);

/// The names of the PNG frames in a folder, which the next movie saved there replaces or deletes.
QStringList movieFramesIn(const QString& folder);

/// Writes one frame for each add(). Throws Error. Destroyed before finish(), it leaves nothing behind, and an earlier
/// file whole. For one thread at a time, which need not be the GUI's.
class MovieWriter {
public:
    /// Fails at once where requireRecordable() does.
    MovieWriter(const std::string& path, QSize size, double framesPerSecond);
    ~MovieWriter();
    MovieWriter(const MovieWriter&) = delete;
    MovieWriter& operator=(const MovieWriter&) = delete;

    /// The frame must have the movie's size.
    void add(const QImage& frame);

    /// A GIF is encoded here, since its palette depends on all frames. The name waits for any OutputTransaction.
    void finish();

private:
    std::string m_path;
    QSize m_size;
    std::unique_ptr<movie::MovieEncoder> m_encoder;
    bool m_empty = true;
};

} // namespace raysum
