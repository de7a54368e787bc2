#include "io/formats/tiff/TiffFile.h"

#include "core/Error.h"
#include "io/formats/tiff/RawTiff.h"
#include "io/support/MessageText.h"

namespace raysum::tiff {
namespace {

TiffFile::Source& sourceOf(void* handle) {
    return *static_cast<TiffFile::Source*>(handle);
}

tmsize_t readBytes(thandle_t handle, void* bytes, tmsize_t count) {
    TiffFile::Source& source = sourceOf(handle);
    const std::int64_t patchAt =
        source.patch.bytes.empty() ? -1 : source.patch.offset - static_cast<std::streamoff>(source.stream->tellg());
    source.stream->read(static_cast<char*>(bytes), count);
    if (patchAt >= 0 && patchAt < count) {
        source.patch.bytes.copy(static_cast<char*>(bytes) + patchAt, count - patchAt);
    }
    // libtiff takes some of these for the last directory, or for a tag that it can do without.
    source.endedEarly = source.endedEarly || source.stream->gcount() < count;
    return source.stream->gcount();
}

toff_t seek(thandle_t handle, toff_t offset, int whence) {
    std::istream& stream = *sourceOf(handle).stream;
    const auto relative = whence == SEEK_CUR ? std::ios::cur : std::ios::end;
    stream.clear();
    stream.seekg(static_cast<std::streamoff>(offset), whence == SEEK_SET ? std::ios::beg : relative);
    return static_cast<toff_t>(static_cast<std::streamoff>(stream.tellg()));
}

int noteError(TIFF* /*file*/, void* handle, const char* /*module*/, const char* format, va_list arguments) {
    if (std::string& complaint = sourceOf(handle).complaint; complaint.empty()) {
        complaint = QString::vasprintf(format, arguments).toStdString();
    }
    return 1;
}

/// These decoders only warn of data that they cannot make sense of, and fill in something.
int noteWarning(TIFF* file, void* handle, const char* module, const char* format, va_list arguments) {
    const std::string_view from = module != nullptr ? module : "";
    if (from == "JPEGLib" || from == "PackBitsDecode" || from.starts_with("Fax")) {
        noteError(file, handle, module, format, arguments);
    }
    return 1;
}

/// Old LSM files give an offset for the bits of two channels, although both numbers would fit in its place.
TiffFile::Patch lsmBitsPatch(const Path& path) {
    RawTiff file(path);
    const auto entries = file.directory(file.firstDirectory()).entries;
    const auto bits = entries.find(TIFFTAG_BITSPERSAMPLE);
    if (!entries.contains(lsmInfoTag) || bits == entries.end() || bits->second.count != 2) {
        return {};
    }
    const std::uint64_t field = bits->second.fieldOffset;
    return {static_cast<std::int64_t>(field), file.bytes(file.number<std::uint32_t>(field), 4)};
}

} // namespace

TiffFile::TiffFile(const Path& path, std::optional<std::uint64_t> directory)
    : m_source{.stream = openForReading(path), .size = static_cast<std::uint64_t>(fileSize(path))} {
    bool opened = open(directory);
    if (!opened && !m_source.endedEarly) {
        m_source.patch = lsmBitsPatch(path);
        opened = !m_source.patch.bytes.empty() && open(directory);
    }
    requireDirectory(opened);
}

bool TiffFile::open(std::optional<std::uint64_t> directory) {
    seek(&m_source, 0, SEEK_SET);
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), noteError, &m_source);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), noteWarning, &m_source);
    // m: no mapping; c: strips as stored; h: no directory yet, or else a jump would walk through all the others.
    m_handle.reset(TIFFClientOpenExt(
        "TIFF", directory ? "rmch" : "rmc", &m_source, readBytes,
        [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; }, seek, [](thandle_t) { return 0; },
        [](thandle_t handle) { return sourceOf(handle).size; }, nullptr, nullptr, options.get()));
    return m_handle && (!directory || TIFFSetSubDirectory(handle(), *directory) == 1);
}

bool TiffFile::nextDirectory() {
    if (TIFFLastDirectory(handle()) != 0) {
        return false;
    }
    requireDirectory(TIFFReadDirectory(handle()) == 1);
    return true;
}

void TiffFile::readAt(std::uint64_t offset, std::span<std::byte> bytes) const {
    std::istream& stream = m_source.stream->seekg(static_cast<std::streamoff>(offset));
    require(stream.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)).good());
}

void TiffFile::require(bool succeeded) const {
    if (m_source.endedEarly) {
        throw Error("it is truncated: the file ends before its last page does");
    }
    if (!succeeded || !m_source.complaint.empty()) {
        const QString complaint = QString::fromStdString(m_source.complaint);
        throw Error(complaint.isEmpty() ? "it is damaged" : "it is damaged: " + quoted(complaint));
    }
}

void TiffFile::requireDirectory(bool succeeded) {
    if (succeeded) {
        m_source.complaint.clear(); // It was about a tag that libtiff has passed over.
    }
    require(succeeded);
}

} // namespace raysum::tiff
