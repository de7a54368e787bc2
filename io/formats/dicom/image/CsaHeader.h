#pragma once

#include "io/formats/dicom/Attributes.h"

namespace raysum::dicom {

/// The numbers of a field in Siemens' CSA image header. Empty if it is missing, or the header is damaged before it.
std::vector<double> csaNumbers(const Attributes& file, std::string_view name);

} // namespace raysum::dicom
