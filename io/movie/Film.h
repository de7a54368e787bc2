#pragma once

#include <QImage>

#include <memory>
#include <stdexcept>
#include <string>

namespace raysum::movie {

/// Holds only the cause. MovieWriter adds the path.
class Failure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Format {
    std::string path;
    QSize size;
    double framesPerSecond = 0;
};

/// The frames of one movie. No file has a name before save(), so even a killed program leaves none behind.
class Film {
public:
    Film() = default;
    virtual ~Film() = default;
    Film(const Film&) = delete;
    Film& operator=(const Film&) = delete;

    /// In QImage::Format_RGB32.
    virtual void add(const QImage& frame) = 0;
    virtual void save() = 0;
};

std::unique_ptr<Film> makeMp4(const Format& format);
std::unique_ptr<Film> makeGif(const Format& format);
std::unique_ptr<Film> makeFrameFolder(const Format& format);

} // namespace raysum::movie
