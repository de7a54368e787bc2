#pragma once

#include "core/display/DisplaySettings.h"
#include "core/display/RenderVolume.h"

#include <QRect>
#include <QRgb>

#include <span>

// NOLINTBEGIN(cppcoreguidelines-virtual-class-destructor): VTK counts references
class vtkRenderer;
class vtkVolume;
// NOLINTEND(cppcoreguidelines-virtual-class-destructor)

namespace raysum {

enum class VolumeStyle : std::uint8_t {
    Preset,  ///< Shaded, with the preset's transfer function.
    Maximum, ///< A MIP of the levels, to be coloured afterwards. maximumOf() reads its pixels.
    Colors   ///< Shaded, from levels that are UInt8 [z, y, x, RGBA].
};

/// The steps of a MIP run from black over red and yellow to white, which gives three times as many as a gray has.
inline constexpr int highestMaximum = 3 * 255;

constexpr int maximumOf(QRgb pixel) {
    return qRed(pixel) + qGreen(pixel) + qBlue(pixel);
}

/// The rendering of one layer, in parallel projection and centred on the base volume, whose volume coordinates these
/// are.
struct VolumeRenderParameters {
    std::shared_ptr<const RenderVolume> volume;
    VolumeStyle style = VolumeStyle::Preset;
    VolumePreset preset = VolumePreset::General;
    Vec3 centerMm;
    Orientation axes = identityOrientation;
    Vec3 forward;
    Vec3 up;
    double heightMm = 0;
    QSize size;

    bool operator==(const VolumeRenderParameters&) const = default;
};

/// The volumes of a renderer. Each stays on the graphics card for as long as it is among the layers.
class VolumeProps {
public:
    /// Makes the renderer show one of the layers alone, with a camera that sees `tile` of its pixels.
    void show(vtkRenderer& renderer, std::span<const VolumeRenderParameters> layers, std::size_t index,
              const QRect& tile);

private:
    struct Prop {
        std::shared_ptr<const RenderVolume> volume; ///< Keeps the voxels alive, which VTK only borrows.
        VolumeStyle style;
        VolumePreset preset;
        vtkVolume* prop; ///< The renderer owns it.
    };

    std::vector<Prop> m_props;
};

} // namespace raysum
