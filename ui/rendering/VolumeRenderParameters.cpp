#include "ui/rendering/VolumeRenderParameters.h"

#include <vtkCamera.h>
#include <vtkColorTransferFunction.h>
#include <vtkGPUVolumeRayCastMapper.h>
#include <vtkImageData.h>
#include <vtkPiecewiseFunction.h>
#include <vtkPointData.h>
#include <vtkRenderer.h>
#include <vtkUnsignedShortArray.h>
#include <vtkVolume.h>
#include <vtkVolumeCollection.h>
#include <vtkVolumeProperty.h>

#include <QColor>

#include <cmath>

namespace raysum {
namespace {

struct Stop {
    double hounsfield;
    double fraction; ///< Of the range, for data in other units.
    QRgb color;
    double opacity; ///< Over a hundredth of the volume's size.
};

std::vector<Stop> stopsOf(VolumePreset preset) {
    switch (preset) {
    case VolumePreset::Bone:
        return {
            {130, 0.45, 0xb5533c, 0}, {260, 0.55, 0xd99a6c, 0.5}, {500, 0.7, 0xf0dfc0, 0.95}, {1800, 1, 0xffffff, 1}};
    case VolumePreset::SoftTissue:
        return {
            {-600, 0.08, 0xb87a5e, 0}, {-200, 0.2, 0xe0a888, 0.7}, {100, 0.5, 0xe8b89c, 0.95}, {700, 1, 0xfff6e8, 1}};
    case VolumePreset::General:
        break;
    }
    return {
        {-700, 0.1, 0x2c4a78, 0}, {-50, 0.35, 0x5f93c0, 0.04}, {250, 0.65, 0xe9d3a3, 0.3}, {1200, 1, 0xffffff, 0.8}};
}

// The scene is scaled to a diagonal of this length: VTK's ray caster fails on spacings as small as nanometres.
constexpr double sceneDiagonal = 400;

double sceneUnitsPerMm(const RenderVolume& volume) {
    return sceneDiagonal / std::sqrt(dot(volume.extentMm, volume.extentMm));
}

vtkSmartPointer<vtkVolume> makeProp(const RenderVolume& volume) {
    const Shape& shape = volume.levels.shape();
    const PerAxis<int> size{static_cast<int>(shape[2]), static_cast<int>(shape[1]), static_cast<int>(shape[0])};
    const Vec3 extent = sceneUnitsPerMm(volume) * volume.extentMm;

    Array shared = volume.levels;
    const vtkNew<vtkUnsignedShortArray> levels;
    levels->SetArray(shared.as<std::uint16_t>().data(), shared.count(), /*save=*/1);
    const vtkNew<vtkImageData> image;
    image->SetDimensions(size.x, size.y, size.z);
    image->SetSpacing(extent.x / (size.x - 1), extent.y / (size.y - 1), extent.z / (size.z - 1));
    image->SetOrigin(-extent.x / 2, -extent.y / 2, -extent.z / 2);
    image->GetPointData()->SetScalars(levels);

    const vtkNew<vtkGPUVolumeRayCastMapper> mapper;
    mapper->SetInputData(image);
    mapper->AutoAdjustSampleDistancesOff();
    mapper->SetSampleDistance(1);
    mapper->UseJitteringOn();
    auto prop = vtkSmartPointer<vtkVolume>::New();
    prop->SetMapper(mapper);
    return prop;
}

void applyPreset(vtkVolumeProperty& property, const RenderVolume& volume, VolumePreset preset) {
    const vtkNew<vtkColorTransferFunction> colors;
    const vtkNew<vtkPiecewiseFunction> opacities;
    for (const Stop& stop : stopsOf(preset)) {
        const double fraction =
            volume.hounsfield ? (stop.hounsfield - volume.range.low) / volume.range.width() : stop.fraction;
        const QColor color(stop.color);
        colors->AddRGBPoint(fraction * VTK_UNSIGNED_SHORT_MAX, color.redF(), color.greenF(), color.blueF());
        opacities->AddPoint(fraction * VTK_UNSIGNED_SHORT_MAX, stop.opacity);
    }
    property.SetColor(colors);
    property.SetScalarOpacity(opacities);
    property.SetScalarOpacityUnitDistance(sceneDiagonal / 170);
    property.SetInterpolationTypeToLinear();
    property.ShadeOn();
    property.SetAmbient(preset == VolumePreset::General ? 0.5 : 0.25);
    property.SetDiffuse(0.75);
    property.SetSpecular(0.15);
    property.SetSpecularPower(20);
}

} // namespace

void setUpVolumeRendering(vtkRenderer& renderer, const VolumeRenderParameters& parameters,
                          const VolumeRenderParameters& previous, const QRect& tile) {
    if (parameters.volume != previous.volume) {
        renderer.RemoveAllViewProps();
        renderer.AddVolume(makeProp(*parameters.volume));
    }
    if (parameters.volume != previous.volume || parameters.preset != previous.preset) {
        auto* prop = vtkVolume::SafeDownCast(renderer.GetViewProps()->GetLastProp());
        applyPreset(*prop->GetProperty(), *parameters.volume, parameters.preset);
    }
    vtkCamera& camera = *renderer.GetActiveCamera();
    const Vec3 position = -2 * sceneDiagonal * parameters.forward;
    camera.ParallelProjectionOn();
    camera.SetParallelScale(parameters.heightMm * sceneUnitsPerMm(*parameters.volume) / 2 * tile.height() /
                            parameters.size.height());
    // The camera itself stays, since the light is on it and would differ between tiles.
    const QPointF offset = QRectF(tile).center() - QRectF({}, parameters.size).center();
    camera.SetWindowCenter(2 * offset.x() / tile.width(), -2 * offset.y() / tile.height());
    camera.SetFocalPoint(0, 0, 0);
    camera.SetPosition(position.x, position.y, position.z);
    camera.SetViewUp(parameters.up.x, parameters.up.y, parameters.up.z);
    camera.SetClippingRange(sceneDiagonal, 3 * sceneDiagonal);
}

} // namespace raysum
