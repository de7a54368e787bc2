// A zip opens as the folder that it would unpack to, or as the one volume file in it.

#include "core/Error.h"
#include "core/Format.h"
#include "io/FormatRegistry.h"
#include "io/formats/raster/SliceFolder.h"
#include "io/support/MessageText.h"
#include "io/support/bytes/ZipMount.h"

#include <QtEndian>

#include <algorithm>

namespace raysum {
namespace zipped {
namespace {

using Mount = std::shared_ptr<ZipMount>;

/// Damage to the zip is reported in place of what a reader has made of it.
void runVerified(ZipMount& mount, ZipUnpacker::Check check, const std::function<void()>& read) {
    try {
        read();
    } catch (const Error&) {
        mount.unpacker().verify(check);
        throw;
    }
    mount.unpacker().verify(check);
}

/// Keeps the zip open for the reader of its contents, and verifies what that has read.
template <typename Reader>
class Wrapper : public Reader {
public:
    Wrapper(ImageInfo header, Mount mount, std::unique_ptr<ImageReader> contents)
        : Reader(std::move(header)), m_mount(std::move(mount)), m_contents(std::move(contents)) {}

protected:
    void read(const std::function<void(Reader&)>& use) {
        runVerified(*m_mount, ZipUnpacker::Check::OpenedEntries, [&] { use(static_cast<Reader&>(*m_contents)); });
    }

private:
    Mount m_mount;
    std::unique_ptr<ImageReader> m_contents;
};

class SliceWrapper final : public Wrapper<ImageReader> {
public:
    using Wrapper::Wrapper;

    void readSlices(Frame frame, IndexRange slices, std::byte* voxels) override {
        read([&](ImageReader& contents) { contents.readSlices(frame, slices, voxels); });
    }
};

class ChunkWrapper final : public Wrapper<ChunkedReader> {
public:
    using Wrapper::Wrapper;

    void readBox(const Request& request, std::byte* voxels, const Progress& progress) override {
        read([&](ChunkedReader& contents) { contents.readBox(request, voxels, progress); });
    }
};

std::unique_ptr<ImageReader> wrapped(const Path& file, const Mount& mount, std::unique_ptr<ImageReader> contents) {
    ImageInfo header = contents->header();
    std::erase_if(header.files, [](const Path& path) { return PathInZip::find(path).has_value(); });
    header.files.push_back(file);
    if (const std::int64_t count = mount->unpacker().archive().replacedCount(); count > 0) {
        header.warnings.push_back(formatted("left out {} whose name comes again in the zip", counted(count, "file")));
    }
    if (dynamic_cast<ChunkedReader*>(contents.get()) != nullptr) {
        return std::make_unique<ChunkWrapper>(std::move(header), mount, std::move(contents));
    }
    return std::make_unique<SliceWrapper>(std::move(header), mount, std::move(contents));
}

QString entryName(const Path& path) {
    return QString::fromStdString(nameOf(path));
}

/// Most zips wrap their files in one folder.
Path innermostFolder(const Path& folder) {
    const std::vector<Path> entries = folderEntries(folder);
    return entries.size() == 1 && isFolder(entries.front()) ? innermostFolder(entries.front()) : folder;
}

/// Pictures beside a volume file are its previews.
Path onlyVolumeFile(const Path& folder, const Progress& progress) {
    const std::vector<Format> formats = volumeFormats();
    const std::vector<Path> files = visibleFiles(folder, anyDepth, progress);
    std::vector<Path> volumes;
    for (const Path& file : files) {
        progress(0);
        const FilePrefix start = readFilePrefix(file, 1U << 14U);
        if (!rasterFormat().recognises(start) &&
            std::ranges::any_of(formats, [&](const Format& format) { return format.recognises(start); })) {
            volumes.push_back(file);
        }
        if (volumes.size() > 1) {
            throw Error(formatted("it holds several volume files, such as {} and {}; unpack it, and open one of them",
                                  quoted(entryName(volumes[0])), quoted(entryName(volumes[1]))));
        }
    }
    if (volumes.empty()) {
        throw Error(files.empty() ? "the zip holds no files"
                                  : formatted("the zip holds no DICOM images, slices or volume file, but {}{}; unpack "
                                              "it, and open the file with the voxels",
                                              quoted(entryName(files.front())), files.size() > 1 ? " and more" : ""));
    }
    return volumes.front();
}

/// Calls `use` with the settings that open what the zip holds.
void useContents(ZipMount& mount, SourceSettings options, const Progress& progress,
                 const std::function<void(const SourceSettings&)>& use) {
    runVerified(mount, ZipUnpacker::Check::FailedEntries, [&] {
        const Path folder = innermostFolder(mount.root());
        try {
            options.path = folder;
            use(options);
        } catch (const FolderWithoutSlices&) {
            options.path = onlyVolumeFile(folder, progress);
            use(options);
        }
    });
}

std::unique_ptr<ImageReader> open(const Path& file, const SourceSettings& options, const Progress& progress) {
    const Mount mount = std::make_shared<ZipMount>(file);
    std::unique_ptr<ImageReader> contents;
    useContents(*mount, options, progress,
                [&](const SourceSettings& inner) { contents = openReader(inner, progress); });
    return wrapped(file, mount, std::move(contents));
}

std::vector<ListedSeries> listSeries(const Path& file, const SourceSettings& options, const Progress& progress) {
    const Mount mount = std::make_shared<ZipMount>(file);
    std::vector<ListedSeries> listed;
    useContents(*mount, options, progress,
                [&](const SourceSettings& inner) { listed = findAllSeries(inner, progress); });
    for (ListedSeries& series : listed) {
        series.source.path = options.path;
        series.open = [file, mount, openContents = series.open] { return wrapped(file, mount, openContents()); };
    }
    return listed;
}

bool recognises(const FilePrefix& start) {
    constexpr std::size_t nameAt = 30;
    const std::string_view bytes = start.bytes;
    if (start.gzipped || !bytes.starts_with("PK\3\4") || bytes.size() < nameAt) {
        return !start.gzipped && bytes.starts_with("PK\5\6");
    }
    // NumPy's .npz is a zip of named arrays, and is refused as such.
    const std::string_view firstName = bytes.substr(nameAt, qFromLittleEndian<quint16>(&bytes[26]));
    return !firstName.ends_with(".npy") || firstName.find('/') != std::string_view::npos;
}

} // namespace
} // namespace zipped

Format zipFormat() {
    return {"Zip", {"*.zip"}, zipped::recognises, zipped::open, nullptr, zipped::listSeries};
}

} // namespace raysum
