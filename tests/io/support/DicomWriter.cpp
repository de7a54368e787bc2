#include "tests/io/support/DicomWriter.h"

#include "tests/io/support/TempFiles.h"

#include <gdcmFileExplicitFilter.h>
#include <gdcmImageChangeTransferSyntax.h>
#include <gdcmImageReader.h>
#include <gdcmWriter.h>

#include <sstream>

namespace raysum::test {
namespace {

QByteArray element(std::uint32_t tag, QByteArray value) {
    value.append(value.size() % 2, '\0');
    return bytesOf<quint16>({static_cast<quint16>(tag >> 16U), static_cast<quint16>(tag)}) +
           bytesOf<quint32>({static_cast<quint32>(value.size())}) + value;
}

void require(bool succeeded) {
    if (!succeeded) {
        throw std::runtime_error("GDCM could not transcode a test file");
    }
}

} // namespace

Elements with(Elements base, const Elements& changes) {
    base.insert(changes);
    base.removeIf([](Elements::iterator entry) { return entry->isNull(); });
    return base;
}

QByteArray dataSet(const Elements& elements) {
    QByteArray bytes;
    for (const auto& [tag, value] : elements.asKeyValueRange()) {
        bytes += element(tag, value);
    }
    return bytes;
}

QByteArray sequence(const QList<Elements>& items) {
    QByteArray bytes;
    for (const Elements& item : items) {
        bytes += element(0xfffe'e000, dataSet(item));
    }
    return bytes;
}

QByteArray dicomFile(const Elements& elements) {
    const QByteArray groupLength = QByteArray::fromHex("02000000554c04001a000000");
    const QByteArray implicitSyntax = QByteArray::fromHex("0200100055491200") + "1.2.840.10008.1.2" + '\0';
    return QByteArray(128, '\0') + "DICM" + groupLength + implicitSyntax + dataSet(elements);
}

QByteArray transcoded(const QByteArray& file, const QByteArray& transferSyntax) {
    const gdcm::TransferSyntax syntax = gdcm::TransferSyntax::GetTSType(transferSyntax.constData());
    std::istringstream input(file.toStdString());
    gdcm::ImageReader reader;
    reader.SetStream(input);
    require(reader.Read());
    gdcm::FileExplicitFilter toExplicit;
    toExplicit.SetFile(reader.GetFile());
    require(toExplicit.Change());
    if (syntax.IsEncapsulated()) {
        gdcm::ImageChangeTransferSyntax change;
        change.SetTransferSyntax(syntax);
        change.SetInput(reader.GetImage());
        require(change.Change());
        gdcm::DataElement pixels = change.GetOutput().GetDataElement();
        pixels.SetTag(gdcm::Tag(0x7fe0, 0x0010));
        pixels.SetVR(gdcm::VR::OB);
        reader.GetFile().GetDataSet().Replace(pixels);
    }
    reader.GetFile().GetHeader().Clear();
    reader.GetFile().GetHeader().SetDataSetTransferSyntax(syntax);

    std::ostringstream output;
    gdcm::Writer writer;
    writer.SetStream(output);
    writer.SetFile(reader.GetFile());
    require(writer.Write());
    return QByteArray::fromStdString(output.str());
}

QByteArray withCompressedImage(const Elements& elements, const QByteArray& transferSyntax, const QByteArray& image) {
    const QByteArray rle = "1.2.840.10008.1.2.5";
    QByteArray file = transcoded(dicomFile(elements), rle);
    // GDCM reads the first group up to its end, whatever length that states.
    const QByteArray uid = transferSyntax + QByteArray(transferSyntax.size() % 2, '\0');
    file.replace(file.indexOf(rle) - 2, rle.size() + 3, bytesOf<quint16>({static_cast<quint16>(uid.size())}) + uid);
    file.truncate(file.indexOf(QByteArray::fromHex("e07f1000")) + 12);
    return file + element(0xfffe'e000, {}) + element(0xfffe'e000, image) + element(0xfffe'e0dd, {});
}

} // namespace raysum::test
