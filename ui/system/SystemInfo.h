#pragma once

#include "gpu/CudaInfo.h"

#include <QString>

namespace raysum {

struct GraphicsInfo {
    QString platform; ///< Qt's name for the window system. Empty without a display.
    QString renderer; ///< Empty without any OpenGL.
    QString version;
    bool isRecentEnough = false;
    bool takesCudaPixels = false; ///< Whether a texture could be registered.
};

/// What decides how images are computed, and how they reach the screen.
struct SystemInfo {
    CudaInfo cuda;
    QString driverVersion; ///< Of NVIDIA's kernel module. Empty if it is not loaded.
    bool hasNvidiaCard = false;
    bool isWsl = false;
    GraphicsInfo graphics;
};

/// All but the graphics. It starts the driver, so keep it off the GUI thread.
SystemInfo computeInfo();

/// For the GUI thread, once QApplication exists.
GraphicsInfo graphicsInfo(bool triesCuda);

} // namespace raysum
