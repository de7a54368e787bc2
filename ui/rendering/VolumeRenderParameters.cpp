#include "ui/rendering/VolumeRenderParameters.h"

#include <vtkCamera.h>
#include <vtkColorTransferFunction.h>
#include <vtkGPUVolumeRayCastMapper.h>
#include <vtkImageData.h>
#include <vtkMatrix4x4.h>
#include <vtkPiecewiseFunction.h>
#include <vtkPointData.h>
#include <vtkRenderer.h>
#include <vtkUnsignedCharArray.h>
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

vtkSmartPointer<vtkDataArray> borrowed(Array levels) {
    if (levels.type() == ScalarType::UInt8) {
        const auto colors = vtkSmartPointer<vtkUnsignedCharArray>::New();
        colors->SetNumberOfComponents(4);
        colors->SetArray(levels.as<std::uint8_t>().data(), levels.count(), /*save=*/1);
        return colors;
    }
    const auto grays = vtkSmartPointer<vtkUnsignedShortArray>::New();
    grays->SetArray(levels.as<std::uint16_t>().data(), levels.count(), /*save=*/1);
    return grays;
}

vtkSmartPointer<vtkVolume> makeProp(const RenderVolume& volume) {
    const Shape& shape = volume.levels.shape();
    const PerAxis<int> size{static_cast<int>(shape[2]), static_cast<int>(shape[1]), static_cast<int>(shape[0])};
    const Vec3 extent = sceneUnitsPerMm(volume) * volume.extentMm;

    const vtkNew<vtkImageData> image;
    image->SetDimensions(size.x, size.y, size.z);
    image->SetSpacing(extent.x / (size.x - 1), extent.y / (size.y - 1), extent.z / (size.z - 1));
    image->SetOrigin(-extent.x / 2, -extent.y / 2, -extent.z / 2);
    image->GetPointData()->SetScalars(borrowed(volume.levels));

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

void applyMaximum(vtkVolume& prop) {
    const vtkNew<vtkColorTransferFunction> colors;
    for (int stop = 0; stop <= 3; ++stop) {
        colors->AddRGBPoint(stop * VTK_UNSIGNED_SHORT_MAX / 3.0, stop > 0 ? 1 : 0, stop > 1 ? 1 : 0, stop > 2 ? 1 : 0);
    }
    const vtkNew<vtkPiecewiseFunction> opacities;
    opacities->AddSegment(0, 1, VTK_UNSIGNED_SHORT_MAX, 1);
    vtkVolumeProperty& property = *prop.GetProperty();
    property.SetColor(colors);
    property.SetScalarOpacity(opacities);
    property.SetInterpolationTypeToLinear();
    vtkVolumeMapper::SafeDownCast(prop.GetMapper())->SetBlendModeToMaximumIntensity();
}

void applyOwnColors(vtkVolumeProperty& property) {
    const vtkNew<vtkPiecewiseFunction> opacities;
    opacities->AddSegment(100, 0, 150, 1);
    property.IndependentComponentsOff();
    property.SetScalarOpacity(opacities);
    property.SetInterpolationTypeToLinear();
    property.ShadeOn();
    property.SetAmbient(0.55);
    property.SetDiffuse(0.5);
    property.SetSpecular(0); // A highlight would pale the colour that tells the label.
}

void place(vtkVolume& prop, const VolumeRenderParameters& parameters) {
    const vtkNew<vtkMatrix4x4> matrix;
    for (const Axis row : allAxes) {
        for (const Axis column : allAxes) {
            matrix->SetElement(static_cast<int>(row), static_cast<int>(column), parameters.axes[column][row]);
        }
        // Its depth makes no difference to parallel rays, and without one it lies between the clipping planes.
        const Vec3 offsetMm = parameters.centerMm - dot(parameters.centerMm, parameters.forward) * parameters.forward;
        matrix->SetElement(static_cast<int>(row), 3, sceneUnitsPerMm(*parameters.volume) * offsetMm[row]);
    }
    prop.SetUserMatrix(matrix);
}

void aimCamera(vtkRenderer& renderer, const VolumeRenderParameters& parameters, const QRect& tile) {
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

} // namespace

void VolumeProps::show(vtkRenderer& renderer, std::span<const VolumeRenderParameters> layers, std::size_t index,
                       const QRect& tile) {
    const auto serves = [](const Prop& prop, const VolumeRenderParameters& layer) {
        return prop.volume == layer.volume && prop.style == layer.style;
    };
    for (auto each = m_props.begin(); each != m_props.end();) {
        each->prop->VisibilityOff();
        if (std::ranges::any_of(layers, [&](const VolumeRenderParameters& layer) { return serves(*each, layer); })) {
            ++each;
        } else {
            renderer.RemoveViewProp(each->prop);
            each = m_props.erase(each);
        }
    }
    const VolumeRenderParameters& parameters = layers[index];
    auto shown = std::ranges::find_if(m_props, [&](const Prop& prop) { return serves(prop, parameters); });
    const bool isNew = shown == m_props.end();
    if (isNew) {
        const vtkSmartPointer<vtkVolume> prop = makeProp(*parameters.volume);
        renderer.AddVolume(prop);
        shown = m_props.insert(shown, {parameters.volume, parameters.style, parameters.preset, prop});
    }
    if (std::exchange(shown->preset, parameters.preset) != parameters.preset || isNew) {
        switch (parameters.style) {
        case VolumeStyle::Preset:
            applyPreset(*shown->prop->GetProperty(), *parameters.volume, parameters.preset);
            break;
        case VolumeStyle::Maximum:
            applyMaximum(*shown->prop);
            break;
        case VolumeStyle::Colors:
            applyOwnColors(*shown->prop->GetProperty());
            break;
        }
    }
    shown->prop->VisibilityOn();
    if (parameters.style == VolumeStyle::Maximum) {
        place(*shown->prop, parameters);
    }
    aimCamera(renderer, parameters, tile);
}

} // namespace raysum
