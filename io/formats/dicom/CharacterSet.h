#pragma once

#include <QStringList>

#include <string_view>

namespace raysum::dicom {

/// Text in the script that the terms of Specific Character Set name, with the escape sequences of ISO 2022.
QString decodeCharacters(std::string_view bytes, const QStringList& terms);

} // namespace raysum::dicom
