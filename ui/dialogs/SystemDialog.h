#pragma once

#include "ui/model/Session.h"

namespace raysum {

/// Shows what `raysum doctor` prints, and the display path that the session really uses.
void showSystemDialog(QWidget& parent, const Session& session);

} // namespace raysum
