#include "io/formats/UnsupportedFormats.h"

#include "core/Error.h"
#include "core/Format.h"

#include <QMimeDatabase>
#include <QRegularExpression>

#include <algorithm>
#include <array>

namespace raysum {
namespace {

constexpr std::string_view unpack = "unpack it first";
constexpr std::string_view asTiff = "save it as TIFF";
constexpr std::string_view asNifti = "convert it to NIfTI or NRRD";

struct Signature {
    const char* start; ///< A pattern for the first bytes.
    const char* name;  ///< A pattern for the name, where the bytes alone could be voxels or another format.
    std::string_view what;
    std::string_view advice;
};

/// Formats that Qt's built-in MIME database does not recognise, or does not tell apart.
constexpr std::array<Signature, 10> signatures{{
    {R"(PK\x03\x04.{26}[^\0/]{1,200}\.npy)", "", "a NumPy .npz archive", "unzip it, and open a .npy file from it"},
    {R"(BZh\d1AY&SY)", "", "compressed with bzip2", unpack},
    {R"(\0\0\0\x01)", R"(\.mg[hz](\.gz)?$)", "a FreeSurfer MGH volume", asNifti},
    {R"(.{252}(\xef\xff\xe9\xb0|\x2a\xe3\x89\xb8))", "", "a GIPL volume", asNifti},
    {"MATLAB 5", "", "a MATLAB file older than version 7.3", "save it with -v7.3"},
    {R"(CDF[\x01\x02\x05])", "", "a classic NetCDF or MINC 1 file", asNifti},
    {"ZISRAWFILE", "", "a Zeiss CZI file", asTiff},
    {R"(\xda\xce\xbe\x0a)", "", "a Nikon ND2 file", asTiff},
    {"SIMPLE  =", "", "a FITS file", asTiff},
    {R"(version https://git-lfs)", "", "a Git LFS pointer", "fetch the file with git lfs pull"},
}};

struct MimeFamily {
    const char* types; ///< With spaces between them. Their subtypes count too.
    std::string_view what;
    std::string_view advice;
};

/// Only types with long signatures: the database knows many of a byte or two, which raw voxels match by chance.
constexpr std::array<MimeFamily, 11> mimeFamilies{{
    {"application/zip", "a zip archive", unpack},
    {"application/x-tar", "a tar archive", unpack},
    {"application/x-7z-compressed", "a 7-Zip archive", unpack},
    {"application/vnd.rar application/x-rar-compressed", "a RAR archive", unpack},
    {"application/x-xz application/zstd", "compressed with xz or Zstandard", unpack},
    {"image/gif", "a GIF image", asTiff},
    {"image/webp", "a WebP image", asTiff},
    {"image/heif image/heic image/avif", "a HEIF image", asTiff},
    {"video/mp4 video/quicktime video/x-msvideo application/x-matroska video/webm", "a video", asTiff},
    {"application/pdf", "a PDF document", "open the images that it was made from"},
    {"text/html application/xhtml+xml", "an HTML page", "its download may have failed"},
}};

[[noreturn]] void refuseFormat(std::string_view what, std::string_view advice) {
    throw Error(formatted("it is {}, which Raysum does not read; {}", what, advice));
}

} // namespace

void refuseUnsupportedFormat(const FilePrefix& start) {
    const QString bytes = QString::fromLatin1(start.bytes.data(), std::ssize(start.bytes));
    const QString name = QString::fromStdString(nameOf(start.path)).toLower();
    for (const Signature& signature : signatures) {
        if (bytes.contains(QRegularExpression(QString("(?s)^(?:%1)").arg(signature.start))) &&
            name.contains(QRegularExpression(signature.name))) {
            refuseFormat(signature.what, signature.advice);
        }
    }
    const QMimeType type = QMimeDatabase().mimeTypeForData(QByteArray::fromStdString(start.bytes));
    for (const MimeFamily& family : mimeFamilies) {
        if (std::ranges::any_of(QString(family.types).split(' '),
                                [&](const QString& each) { return type.inherits(each); })) {
            refuseFormat(family.what, family.advice);
        }
    }
}

} // namespace raysum
