#pragma once

#include "operations/scan/ResolvedScan.h"
#include "operations/settings/ViewerSettings.h"

namespace raysum {

/// The two angles that the window shows for a direction. In patient terms they say from where the picture is seen:
/// towards LAO, from -180 to 180, and towards cranial. Otherwise they are those of --angle and --elevation.
struct ViewPose {
    double angleDeg = 0;
    double elevationDeg = 0;
    bool inPatientTerms = false;

    bool operator==(const ViewPose&) const = default;
};

/// Whether the slices lie across the patient's long axis, more or less.
bool turnsAboutPatient(const ImageGeometry& volume, Axis rotationAxis);

/// Whether they do so exactly, so that the sinogram's plane is that of cranial 0.
bool hasAxialSlices(const ImageGeometry& volume, Axis rotationAxis);

ViewPose poseOf(const CircularGeometry& projection, const ImageGeometry& volume);
/// Along the rotation axis, the angle is that of the sinogram's marked row.
ViewPose poseOf(const ResolvedScan& scan, const ImageGeometry& volume);

/// Of a picture that is seen along `forward`, in storage axes. In tenths of a degree.
ViewPose poseLookingAlong(const Vec3& forward, const ImageGeometry& volume, Axis rotationAxis);

/// The angle about the rotation axis whose picture is seen from so far towards LAO. Needs turnsAboutPatient().
double angleFromLao(double laoDeg, const ImageGeometry& volume, Axis rotationAxis);

/// The projection's own direction: about the rotation axis, or about the patient for a C-arm.
Orbit orbitOf(const ResolvedScan& scan);

/// The nearest direction in the sinogram's plane that shows the volume from the same side.
Orbit nearestInPlane(const ResolvedScan& scan, const ImageGeometry& volume);

/// How far rays leave the sinogram's plane, in tenths of a degree and without a sign.
double offPlaneDeg(const Vec3& rayDirection, Axis rotationAxis);

/// Whether the projection is a free view that no row of the sinogram stands for.
bool isOffPlane(const ResolvedScan& scan);

/// The side of the patient that is truly shown: a storage axis of an oblique scan shows none.
std::optional<AnatomicalDirection> trueSideOf(const ResolvedScan& scan, const ImageGeometry& volume);

/// The 3D view's unit vectors, in storage axes.
struct CameraFrame {
    Vec3 right;
    Vec3 up;
    Vec3 forward;
};

CameraFrame cameraFrame(const Camera& camera, const ImageGeometry& volume);

} // namespace raysum
