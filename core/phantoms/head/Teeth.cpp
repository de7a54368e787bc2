#include "core/phantoms/head/Anatomy.h"

namespace raysum::phantom {
namespace {

constexpr float biteZ = -68.5;

/// A tooth's place on the upper left arch, and half its width.
struct Tooth {
    float x = 0;
    float y = 0;
    float radiusMm = 0;

    [[nodiscard]] bool isMolar() const { return radiusMm > 4.5; }
};

constexpr std::array<Tooth, 7> arch{{
    {4.3, -89, 4},
    {11.8, -86.5, 3.5},
    {17.6, -81.5, 3.9},
    {21.2, -74.5, 3.7},
    {23.6, -67.2, 3.7},
    {26, -58.2, 5.2},
    {27.6, -47.8, 5},
}};
constexpr Tooth firstMolar = arch[5];

/// A point on a tooth's axis, at a height above the bite. Negative heights are in the lower jaw, whose arch is
/// narrower.
Point onAxis(const Tooth& tooth, float heightMm) {
    const float inwards = (heightMm < 0 ? 0.035F : 0) + (tooth.isMolar() ? 0 : 0.006F * std::abs(heightMm));
    const Point place{tooth.x, tooth.y, biteZ + heightMm};
    return place + inwards * (Point{0, -45, place.z} - place);
}

SignedDistance crown(const Tooth& tooth, float side) {
    const SignedDistance bulk =
        rod({onAxis(tooth, side * 2), tooth.radiusMm}, {onAxis(tooth, side * 7), 0.8F * tooth.radiusMm});
    return overlap(bulk, halfSpace({0, 0, biteZ + side * 0.5F}, {0, 0, -side}), 1.5);
}

SignedDistance root(const Tooth& tooth, float side) {
    const Point neck = onAxis(tooth, side * 8);
    const Point tip = onAxis(tooth, side * 21);
    if (!tooth.isMolar()) {
        return rod({neck, 0.75F * tooth.radiusMm}, {tip, 1});
    }
    const Point apart{0, 2.8, 0};
    return join({rod({neck + 0.6F * apart, 3}, {tip + apart, 1}), rod({neck - 0.6F * apart, 3}, {tip - apart, 1})});
}

SignedDistance forEveryTooth(SignedDistance (*shape)(const Tooth& tooth, float side)) {
    std::vector<SignedDistance> solids;
    for (const Tooth& tooth : arch) {
        solids.push_back(shape(tooth, 1));
        solids.push_back(shape(tooth, -1));
    }
    return bothSides(join(std::move(solids)));
}

} // namespace

SignedDistance toothRoots() {
    return forEveryTooth(root);
}

SignedDistance toothCrowns() {
    return forEveryTooth(crown);
}

SignedDistance filling() {
    return ellipsoid(onAxis(firstMolar, -3), {3, 3.6, 2.6});
}

} // namespace raysum::phantom
