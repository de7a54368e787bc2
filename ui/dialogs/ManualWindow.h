#pragma once

class QWidget;

namespace raysum {

/// Opens the installed manual in a window of its own, or raises the one that is open.
void showManual(QWidget& parent);

} // namespace raysum
