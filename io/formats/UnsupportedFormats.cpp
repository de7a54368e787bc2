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
constexpr std::string_view withBioFormats = "convert it to OME-Zarr with bioformats2raw, or to OME-TIFF with bfconvert";
constexpr std::string_view withGatanConverter = "convert it to OME-TIFF with bfconvert, or to MRC with IMOD's dm2mrc";
constexpr std::string_view withParRecConverter = "convert it to NIfTI with dcm2niix or parrec2nii";
constexpr std::string_view withAfni = "convert it to NIfTI with 3dAFNItoNIFTI";
constexpr std::string_view withScancoIo = "convert it to NIfTI or NRRD with Python's itk-ioscanco";

constexpr std::string_view afniDataset = "a part of an AFNI dataset (HEAD and BRIK)";
constexpr std::string_view parRec = "a part of a Philips PAR/REC pair";
constexpr const char* parStart = R"(\s*# === DATA DESCRIPTION FILE)";
constexpr const char* jpeg2000Start = R"(\0\0\0\x0cjP  \r\n)";

struct Signature {
    const char* start; ///< A pattern for the first bytes.
    const char* name;  ///< A pattern for the name, where the bytes alone could be voxels or another format.
    std::string_view what;
    std::string_view advice;
};

/// Formats that Qt's built-in MIME database does not recognise, or does not tell apart.
constexpr auto signatures = std::to_array<Signature>({
    {R"(PK\x03\x04.{26}[^\0/]{1,200}\.npy)", "", "a NumPy .npz archive", "unzip it, and open a .npy file from it"},
    {"", R"(\.brik(\.gz|\.bz2|\.z)?$)", afniDataset, withAfni},
    {R"(\s*(type\s*=\s*(string|integer|float)-attribute|(<\?xml[^>]*>\s*)?<AFNI_dataset))", "", afniDataset, withAfni},
    {R"(BZh\d1AY&SY)", "", "compressed with bzip2", unpack},
    {"MATLAB 5", "", "a MATLAB file older than version 7.3", "save it with -v7.3"},
    {R"(CDF[\x01\x02])", R"(\.mnc(\.gz)?$)", "a MINC 1 file", "convert it to MINC 2 with mincconvert -2"},
    {R"(.{7}SIGNA)", "", "a GE Signa file in the layout of a tape", "convert it to DICOM with dicom3tools"},
    {R"(CDF[\x01\x02\x05])", "", "a classic NetCDF or MINC 1 file", asNifti},
    {"ZISRAWFILE", "", "a Zeiss CZI file", withBioFormats},
    {R"(\xda\xce\xbe\x0a)", "", "a Nikon ND2 file", withBioFormats},
    {jpeg2000Start, R"(\.nd2$)", "a Nikon ND2 file", withBioFormats},
    {jpeg2000Start, "", "a JPEG 2000 image", asTiff},
    {R"(\x70\0\0\0.{4}\x2a.{4}<\0)", "", "a Leica LIF file", withBioFormats},
    // The version, the length and the byte order, and then the root group of tags with the mark of its first one.
    {R"(\0\0\0\x03.{4}\0\0\0[\0\x01]{3}\0{2}.{2}[\x14\x15])", "", "a Gatan DM3 file", withGatanConverter},
    {R"(\0\0\0\x04.{8}\0\0\0[\0\x01]{3}\0{6}.{2}[\x14\x15])", "", "a Gatan DM4 file", withGatanConverter},
    {R"(\0\0\0\x03)", R"(\.dm3$)", "a Gatan DM3 file", withGatanConverter},
    {R"(\0\0\0\x04)", R"(\.dm4$)", "a Gatan DM4 file", withGatanConverter},
    {parStart, "", parRec, withParRecConverter},
    // Version 2 starts with the lengths of its first two blocks.
    {R"(AIMDATA_V0|\x14\0\0\0\x8c\0\0\0)", "", "a Scanco AIM file", withScancoIo},
    {R"(\x14\0\0\0)", R"(\.aim(;\d+)?$)", "a Scanco AIM file", withScancoIo},
    {"CTDATA-HEADER_V1", "", "a Scanco ISQ file", withScancoIo},
    {"SIMPLE  =", "", "a FITS file", asTiff},
    {R"(version https://git-lfs)", "", "a Git LFS pointer", "fetch the file with git lfs pull"},
});

struct MimeFamily {
    const char* types; ///< With spaces between them. Their subtypes count too.
    std::string_view what;
    std::string_view advice;
};

/// Only types with long signatures: the database knows many of a byte or two, which raw voxels match by chance.
constexpr std::array<MimeFamily, 10> mimeFamilies{{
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

bool startsWithPattern(const FilePrefix& start, const char* pattern) {
    return QString::fromLatin1(start.bytes.data(), std::ssize(start.bytes))
        .contains(QRegularExpression(QString("(?s)^(?:%1)").arg(pattern)));
}

/// A REC file is bare voxels, in an order and with scales that only its PAR file gives.
bool isPhilipsRec(const Path& path) {
    const QString name = QString::fromStdString(nameOf(path));
    const std::optional<Path> header =
        name.endsWith(".rec", Qt::CaseInsensitive) ? findBeside(path, name.chopped(3) + "par") : std::nullopt;
    return header && startsWithPattern(readFilePrefix(*header, 64), parStart);
}

[[noreturn]] void refuseFormat(std::string_view what, std::string_view advice) {
    throw Error(formatted("it is {}, which Raysum does not read; {}", what, advice));
}

} // namespace

void refuseUnsupportedFormat(const FilePrefix& start) {
    if (isPhilipsRec(start.path)) {
        refuseFormat(parRec, withParRecConverter);
    }
    const QString name = QString::fromStdString(nameOf(start.path)).toLower();
    for (const Signature& signature : signatures) {
        if (startsWithPattern(start, signature.start) && name.contains(QRegularExpression(signature.name))) {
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
