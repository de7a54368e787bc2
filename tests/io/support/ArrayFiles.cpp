#include "tests/io/support/ArrayFiles.h"

#include "tests/io/support/TempFiles.h"

namespace raysum::test {

QByteArray mrcFile(const QByteArray& data, const MrcWords& changes, bool bigEndian) {
    MrcWords words{{0, 2},      {1, 1},     {2, 2},      {3, 1},  {7, 2},  {8, 1}, {9, 2},
                   {10, 10.0F}, {11, 7.5F}, {12, 40.0F}, {16, 1}, {17, 2}, {18, 3}};
    words.insert(changes);
    QByteArray header = QByteArray(1024, '\0').replace(208, 4, "MAP ");
    for (const auto& [place, word] : words.asKeyValueRange()) {
        header.replace(qsizetype{4} * place, 4,
                       std::visit([&](auto value) { return bytesOf(std::vector{value}, bigEndian); }, word));
    }
    return header + data;
}

QByteArray npyFile(const QByteArray& type, const QByteArray& shape, const QByteArray& data, bool fortran,
                   char version) {
    const QByteArray dictionary =
        "{'descr': " + type + ", 'fortran_order': " + (fortran ? "True" : "False") + ", 'shape': (" + shape + "), }\n";
    const QByteArray length = bytesOf<qint32>({static_cast<qint32>(dictionary.size())}).first(version == 1 ? 2 : 4);
    return QByteArray("\x93NUMPY") + version + '\0' + length + dictionary + data;
}

QByteArray vtkFile(const QByteArray& encoding, const QByteArray& sections) {
    return "# vtk DataFile Version 3.0\nA title\n" + encoding +
           "\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 1 2\nSPACING 0.5 0.75 2\nORIGIN 0 0 0\n" + sections;
}

} // namespace raysum::test
