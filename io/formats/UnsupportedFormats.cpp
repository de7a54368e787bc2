#include "io/formats/UnsupportedFormats.h"

#include "core/Error.h"
#include "core/Format.h"

#include <QRegularExpression>

#include <array>

namespace raysum {
namespace {

struct Kind {
    const char* start; ///< A pattern for the first bytes.
    const char* name;  ///< A pattern for the name, where the bytes alone could be voxels or another kind.
    std::string_view what;
    std::string_view advice;
};

constexpr std::string_view unpack = "unpack it first";
constexpr std::string_view asTiff = "save it as TIFF";
constexpr std::string_view asNifti = "convert it to NIfTI or NRRD";

constexpr std::array<Kind, 21> kinds{{
    {R"(PK\x03\x04.{26}[^\0/]{1,200}\.npy)", "", "a NumPy .npz archive", "unzip it, and open a .npy file from it"},
    {R"(PK(\x03\x04|\x05\x06))", "", "a zip archive", unpack},
    {R"(.{257}ustar)", "", "a tar archive", unpack},
    {R"(7z\xbc\xaf\x27\x1c)", "", "a 7-Zip archive", unpack},
    {R"(Rar!\x1a\x07)", "", "a RAR archive", unpack},
    {R"(\xfd7zXZ\0)", "", "compressed with xz", unpack},
    {R"(BZh\d1AY&SY)", "", "compressed with bzip2", unpack},
    {R"(\x28\xb5\x2f\xfd)", "", "compressed with Zstandard", unpack},
    {R"(\0\0\0\x01)", R"(\.mg[hz](\.gz)?$)", "a FreeSurfer MGH volume", asNifti},
    {R"(.{252}(\xef\xff\xe9\xb0|\x2a\xe3\x89\xb8))", "", "a GIPL volume", asNifti},
    {"MATLAB 5", "", "a MATLAB file older than version 7.3", "save it with -v7.3"},
    {R"(CDF[\x01\x02\x05])", "", "a classic NetCDF or MINC 1 file", asNifti},
    {"GIF8[79]a", "", "a GIF picture", asTiff},
    {"RIFF.{4}WEBP", "", "a WebP picture", asTiff},
    {R"(RIFF.{4}AVI |.{4}ftyp|\x1a\x45\xdf\xa3)", "", "a video or a HEIF picture", asTiff},
    {"ZISRAWFILE", "", "a Zeiss CZI file", asTiff},
    {R"(\xda\xce\xbe\x0a)", "", "a Nikon ND2 file", asTiff},
    {"SIMPLE  =", "", "a FITS file", asTiff},
    {"%PDF-", "", "a PDF document", "open the images that it was made from"},
    {R"((?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body))", "", "an HTML page", "its download may have failed"},
    {R"(version https://git-lfs)", "", "a Git LFS pointer", "fetch the file with git lfs pull"},
}};

} // namespace

void refuseUnsupportedFormat(const FilePrefix& start) {
    const QString bytes = QString::fromLatin1(start.bytes.data(), std::ssize(start.bytes));
    const QString name = QString::fromStdString(nameOf(start.path)).toLower();
    for (const Kind& kind : kinds) {
        if (bytes.contains(QRegularExpression(QString("(?s)^(?:%1)").arg(kind.start))) &&
            name.contains(QRegularExpression(kind.name))) {
            throw Error(formatted("it is {}, which Raysum does not read; {}", kind.what, kind.advice));
        }
    }
}

} // namespace raysum
