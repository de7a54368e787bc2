#include "core/image/PatientOrientation.h"

#include <algorithm>
#include <cmath>

namespace raysum {

Vec3 lookingFrom(AnatomicalDirection side) {
    constexpr std::array<Vec3, 6> directions{{{0, 1, 0}, {0, -1, 0}, {-1, 0, 0}, {1, 0, 0}, {0, 0, -1}, {0, 0, 1}}};
    return directions.at(static_cast<std::size_t>(side));
}

Orientation snapped(const Orientation& orientation) {
    // Snapping each axis alone could send two of them to the same patient axis.
    std::array targets = allAxes;
    Orientation best;
    double bestFit = -1;
    do {
        Orientation candidate;
        double fit = 0;
        for (const Axis axis : allAxes) {
            const Axis target = targets.at(static_cast<std::size_t>(axis));
            candidate[axis][target] = std::copysign(1.0, orientation[axis][target]);
            fit += std::abs(orientation[axis][target]);
        }
        if (fit > bestFit) {
            bestFit = fit;
            best = candidate;
        }
    } while (std::ranges::next_permutation(targets).found);
    return best;
}

Vec3 toPatient(const Orientation& orientation, const Vec3& storage) {
    return storage.x * orientation.x + storage.y * orientation.y + storage.z * orientation.z;
}

Vec3 toStorage(const Orientation& orientation, const Vec3& patient) {
    const Orientation axes = snapped(orientation);
    return {dot(axes.x, patient), dot(axes.y, patient), dot(axes.z, patient)};
}

Axis dominantAxis(const Vec3& direction) {
    return std::ranges::max(allAxes, {}, [&](Axis axis) { return std::abs(direction[axis]); });
}

Axis axisFacing(const Orientation& orientation, AnatomicalDirection side) {
    return dominantAxis(toStorage(orientation, lookingFrom(side)));
}

AnatomicalDirection customarySide(const Orientation& orientation, Axis axis) {
    return PerAxis<AnatomicalDirection>{AnatomicalDirection::Left, AnatomicalDirection::Anterior,
                                        AnatomicalDirection::Inferior}[dominantAxis(snapped(orientation)[axis])];
}

std::string_view planeName(const Orientation& orientation, Axis across) {
    return PerAxis<std::string_view>{"sagittal", "coronal", "axial"}[dominantAxis(snapped(orientation)[across])];
}

std::string directionLetters(const Vec3& patient) {
    constexpr double sinOfHalfAnOctant = 0.38;
    constexpr PerAxis<char> positive{'L', 'P', 'S'};
    constexpr PerAxis<char> negative{'R', 'A', 'I'};
    std::array axes = allAxes;
    std::ranges::stable_sort(axes, std::greater<>(), [&](Axis axis) { return std::abs(patient[axis]); });
    std::string letters;
    for (const Axis axis : axes) {
        if (std::abs(patient[axis]) > sinOfHalfAnOctant) {
            letters += patient[axis] > 0 ? positive[axis] : negative[axis];
        }
    }
    return letters;
}

std::string axisCodes(const Orientation& orientation) {
    const Orientation axes = snapped(orientation);
    return directionLetters(axes.x) + directionLetters(axes.y) + directionLetters(axes.z);
}

} // namespace raysum
