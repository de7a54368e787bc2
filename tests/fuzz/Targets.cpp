#include "tests/fuzz/Targets.h"

#include "core/Error.h"
#include "io/FormatRegistry.h"
#include "io/formats/tiff/Pages.h"
#include "io/formats/zarr/Store.h"
#include "operations/settings/ViewerSettings.h"
#include "tests/fuzz/Checks.h"
#include "tests/io/support/TiffFiles.h"

#include <QDir>
#include <QDirIterator>
#include <QJsonDocument>
#include <QRegularExpression>

namespace raysum::fuzz {
namespace {

using test::Files;
using Seeds = decltype(Target::seeds);

auto onFirstFile(void (*check)(const std::string&)) {
    return [check](const Files& files) { check(test::TempFiles(files).path(files.front().name)); };
}

void onFolder(const Files& files) {
    checkVolume(test::TempFiles(files).path({}));
}

void onStore(const Files& files) {
    checkChunkedVolume(test::TempFiles(files).path({}));
}

/// Within a file, a description could not change its length.
void onDescription(const Files& files) {
    const QByteArray tiff = test::tiffFile(test::countingPages(12, {.description = files.front().bytes}));
    checkVolume(test::TempFiles({{"a.tif", tiff}}).path("a.tif"));
}

test::NamedFile fileAt(const QFileInfo& place) {
    QFile file(place.filePath());
    return {place.fileName(), file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray()};
}

/// Each small folder that has such a file, with that file first.
Seeds foldersWith(const std::function<bool(const QFileInfo&)>& wanted) {
    return [wanted](const QStringList& folders) {
        constexpr qsizetype mostFiles = 6;
        QList<Files> seeds;
        for (const QString& folder : folders) {
            QFileInfoList places = QDir(folder).entryInfoList(QDir::Files);
            const auto first = places.size() > mostFiles ? places.end() : std::ranges::find_if(places, wanted);
            if (first != places.end()) {
                std::iter_swap(places.begin(), first);
                std::ranges::transform(places, std::back_inserter(seeds.emplace_back()), fileAt);
            }
        }
        return seeds;
    };
}

Seeds named(const char* pattern) {
    return foldersWith(
        [name = QRegularExpression(pattern)](const QFileInfo& file) { return file.fileName().contains(name); });
}

Target ofFormat(const QString& name, const Format& format) {
    return {name, onFirstFile(checkVolume), foldersWith([format](const QFileInfo& file) {
                try {
                    return format.recognises(readFilePrefix(file.filesystemFilePath(), 1U << 14U));
                } catch (const Error&) {
                    return false;
                }
            })};
}

QList<Files> descriptions(const QStringList& folders) {
    QList<Files> seeds;
    for (const QString& folder : folders) {
        for (const QFileInfo& file : QDir(folder).entryInfoList({"*.tif"}, QDir::Files)) {
            try {
                seeds.append({{"description", tiff::readTags(file.filesystemFilePath()).description.toUtf8()}});
            } catch (const Error&) {
                continue;
            }
        }
    }
    return seeds;
}

/// A Zarr store's files, with its metadata first. Those get a line for each field, since inputs exchange lines.
Files storeFiles(const QDir& store) {
    Files files;
    for (QDirIterator entries(store.path(), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
         entries.hasNext();) {
        const QFileInfo place = entries.nextFileInfo();
        const test::NamedFile file{store.relativeFilePath(place.filePath()), fileAt(place).bytes};
        if (zarr::isMetadataFile(place.filesystemFilePath())) {
            const QJsonDocument metadata = QJsonDocument::fromJson(file.bytes);
            files.prepend({file.name, metadata.isNull() ? file.bytes : metadata.toJson().replace("    ", "")});
        } else {
            files.append(file);
        }
    }
    return files;
}

/// Each of the folders that is a store, or else its subfolders that are.
QList<Files> stores(const QStringList& folders) {
    QList<Files> seeds;
    for (const QString& path : folders) {
        const QDir folder(path);
        if (std::ranges::any_of(folderEntries(folder.filesystemPath()), zarr::isMetadataFile)) {
            seeds.append(storeFiles(folder));
            continue;
        }
        for (const QString& name : folder.entryList(QDir::Dirs | QDir::NoDotAndDotDot | QDir::NoSymLinks)) {
            seeds += stores({folder.filePath(name)});
        }
    }
    return seeds;
}

QList<Files> angleFiles(const QStringList& /*folders*/) {
    return {{{"a.txt", "\xef\xbb\xbf# tilts\r\n-60\r\n\r\n12.5 # last\r\n"}},
            {{"a.txt", "0,5\n1,5\n\"2,5\";;\n"}},
            {{"a.txt", "0\n#DIV/0!\n"}}};
}

QList<Files> lessons(const QStringList& /*folders*/) {
    QList<Files> seeds;
    for (const QFileInfo& lesson : QDir(RAYSUM_SOURCE "/resources/lessons").entryInfoList(QDir::Files)) {
        seeds.append({fileAt(lesson)});
    }
    return seeds;
}

/// Each option with each of its words, or with rising numbers for the capitals of its placeholder.
QList<Files> optionWords(const QStringList& /*folders*/) {
    QList<Files> seeds;
    ViewerSettings settings;
    const OptionList list = optionsOf(Command::Screenshot, settings);
    for (const Option& spec : list.options()) {
        for (QString value : QString::fromStdString(spec.placeholder).split('|')) {
            static const QRegularExpression capitals("[A-Z]+");
            value.replace("TYPE[:OFFSET][:be]", "int16:8:be").remove(",...");
            for (int number = 0; value.contains(capitals); ++number) {
                const QRegularExpressionMatch match = capitals.match(value);
                value.replace(match.capturedStart(), match.capturedLength(), QString::number(1 + number % 2));
            }
            const QByteArray line = QByteArray::fromStdString(spec.name) + '=' + value.toUtf8() + '\n';
            seeds.append({{"options", line}});
            seeds.append({{"options", "angle=30\n" + line}});
        }
    }
    return seeds;
}

} // namespace

std::vector<Target> targets() {
    return {ofFormat("nifti", niftiFormat()),
            ofFormat("nrrd", nrrdFormat()),
            ofFormat("metaimage", metaImageFormat()),
            ofFormat("mrc", mrcFormat()),
            ofFormat("npy", npyFormat()),
            ofFormat("vtk", legacyVtkFormat()),
            ofFormat("vti", vtkImageFormat()),
            ofFormat("dicom", dicomFormat()),
            ofFormat("tiff", tiffFormat()),
            ofFormat("zip", zipFormat()),
            {"zarr", onStore, stores},
            {"description", onDescription, descriptions},
            {"bmp", onFirstFile(checkVolume),
             foldersWith([](const QFileInfo& file) { return fileAt(file).bytes.startsWith("BM"); })},
            {"log", onFolder, named(R"(\.log$)")},
            {"points", onFirstFile(checkPointList), named(R"(\.(csv|tsv|txt)$)")},
            {"angles", onFirstFile(checkAngleFile), angleFiles},
            {"view", onFirstFile(checkSavedView), lessons},
            {"options", onFirstFile(checkOptions), optionWords}};
}

} // namespace raysum::fuzz
