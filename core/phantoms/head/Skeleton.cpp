#include "core/phantoms/head/Anatomy.h"

namespace raysum::phantom {
namespace {

SignedDistance brainLobes() {
    const SignedDistance cerebrum =
        join({ellipsoid({0, 12, 35}, {65, 76, 64}), ellipsoid({0, -33, 44}, {50, 49, 48})}, 12);
    const SignedDistance temporal = bothSides(ellipsoid({32, -12, 4}, {25, 33, 22}));
    return join({join({cerebrum, ellipsoid({0, 40, -3}, {47, 39, 32})}, 16), temporal}, 16);
}

/// The bones that frame the left eye and carry the cheek.
SignedDistance orbitalRim() {
    const SignedDistance brow =
        tube({{{0, -83, 19}, 6}, {{18, -83, 23}, 6}, {{41, -76, 21}, 4.5}, {{51, -67, 10}, 3.6}});
    const SignedDistance side = tube({{{51, -67, 10}, 3.6}, {{51, -66, -2}, 3.6}, {{50, -65, -19}, 6}});
    const SignedDistance sill =
        tube({{{50, -65, -19}, 6}, {{38, -76, -22}, 5}, {{20, -80, -18}, 4}, {{9, -84, -4}, 3.5}});
    return join({brow, side, sill}, 3);
}

SignedDistance cheekbone() {
    const SignedDistance arch =
        tube({{{52, -61, -22}, 5}, {{62, -44, -21}, 3.2}, {{63, -26, -18}, 2.8}, {{55, -6, -13}, 4}});
    const SignedDistance buttress = tube({{{47, -65, -25}, 7}, {{32, -64, -33}, 7}, {{25, -60, -50}, 5}});
    return join({arch, buttress}, 5);
}

SignedDistance upperJaw() {
    const SignedDistance body = ellipsoid({19, -61, -27}, {20, 21, 23});
    const SignedDistance gum =
        tube({{{0, -85, -51}, 6}, {{15, -83, -51}, 6}, {{25, -64, -51}, 7}, {{27, -41, -50}, 6.5}});
    const SignedDistance palate = plate({0, -84, -45}, {24, -44, -45}, {-10, -42, -45}, 4);
    const SignedDistance nose = tube({{{0, -90, -43}, 2}, {{14, -83, -38}, 3}, {{12, -86, -20}, 3}, {{4, -85, 6}, 4}});
    const SignedDistance nasalBone = plate({0, -87, 10}, {0, -98, -11}, {10, -86, -14}, 3.5);
    const SignedDistance pterygoid = rod({{17, -32, -14}, 6}, {{22, -36, -46}, 3});
    return join({body, gum, palate, nose, nasalBone, pterygoid}, 6);
}

SignedDistance skullBase() {
    const SignedDistance midline = rod({{0, -72, 0}, 13}, {{0, -30, -6}, 15});
    const SignedDistance clivus = rod({{0, -22, -10}, 10}, {{0, -2, -35}, 4.5});
    const SignedDistance petrous = rod({{14, -10, -20}, 6}, {{52, 12, -18}, 12});
    const SignedDistance mastoid = rod({{52, 15, -20}, 11}, {{52, 10, -40}, 5});
    const SignedDistance condyle = ellipsoid({15, 10, -39}, {6, 10, 5});
    const SignedDistance styloid = rod({{41, 2, -28}, 2.2}, {{36, -6, -52}, 1});
    return bothSides(join({midline, clivus, petrous, mastoid, condyle, styloid}, 6));
}

/// The seams between the plates of the vault, as shallow grooves.
SignedDistance sutures() {
    const SignedDistance coronal = overlap(seam({0, -24, 20}, {0, 1, 0.06}), halfSpace({0, 0, 18}, {0, 0, -1}));
    const SignedDistance sagittal =
        cut(seam({}, {1, 0, 0}), join({halfSpace({0, -28, 0}, {0, 1, 0}), halfSpace({0, 0, 52}, {0, 0, 1})}));
    const SignedDistance lambdoid = overlap(seam({0, 32, -8}, {0, 1, -0.95}), halfSpace({0, 0, -8}, {0, 0, -1}));
    return cut(join({coronal, sagittal, lambdoid}), grown(vault(), -0.8));
}

/// The arch behind a vertebra's body, with its joints and side wings.
SignedDistance vertebralArch(Point body, float spineLengthMm) {
    const auto at = [body](float x, float y, float z) { return body + Point{x, y, z}; };
    return join({tube({{at(8, 3, 1), 3}, {at(17, 13, 0), 3.5}, {at(9, 24, -2), 3.5}, {at(0, 27, -3), 3.5}}),
                 rod({at(0, 27, -3), 4}, {at(0, 27 + spineLengthMm, -9), 3}),
                 rod({at(18, 11, 4), 5}, {at(18, 15, -4), 5}), rod({at(9, -1, 2), 2.5}, {at(26, 2, -1), 2.5})},
                3);
}

SignedDistance vertebra(Point center, float spineLengthMm) {
    const SignedDistance column = ellipsoid(center, {12, 9, 16});
    const SignedDistance slab = overlap(halfSpace(center + Point{0, 0, 6.5}, {0, -0.15, 1}),
                                        halfSpace(center - Point{0, 0, 6.5}, {0, 0.15, -1}));
    return join({overlap(column, slab, 2), vertebralArch(center, spineLengthMm)}, 2);
}

SignedDistance atlas() {
    const SignedDistance ring =
        tube({{{0, -7, -49}, 3.5}, {{14, -4, -49}, 4}, {{21, 12, -50}, 4}, {{13, 30, -50}, 3}, {{0, 33, -50}, 3.8}});
    return join({ring, ellipsoid({17, 7, -50}, {7, 9, 6}), rod({{20, 7, -50}, 4}, {{36, 7, -52}, 3})}, 3);
}

} // namespace

SignedDistance vault() {
    // The bone is thinnest at the temples.
    return cut(grown(brainLobes(), 5.8), bothSides(halfSpace({67.5, -10, 30}, {-1, 0.2, 0.15})), 8);
}

SignedDistance cranialCavity() {
    return cut(brainLobes(), join({grown(orbits(), 2.5), skullBase(), ellipsoid({0, -64, -10}, {46, 26, 26})}), 5);
}

SignedDistance orbits() {
    return bothSides(join({ellipsoid({31, -76, 0}, {18.5, 22, 16.5}), rod({{30, -66, 0}, 16}, {{16, -36, 1}, 4})}, 3));
}

SignedDistance skull() {
    const SignedDistance face = bothSides(join({orbitalRim(), cheekbone(), upperJaw()}, 5));
    const SignedDistance orbitWalls = overlap(grown(orbits(), 2.5), halfSpace({30, -72, 0}, {0, -1, 0}));
    const SignedDistance whole =
        join({vault(), face, skullBase(), cut(orbitWalls, bothSides(ball({56, -84, 0}, 16)))}, 6);
    const SignedDistance nasalCavity = bothSides(
        join({rod({{4, -94, -33}, 8}, {{5, -34, -33}, 9}), plate({1, -96, -20}, {3, -40, -14}, {4, -90, -33}, 10)}, 6));
    const SignedDistance septum = plate({0, -84, -44}, {0, -84, 0}, {0, -34, -28}, 1.8);
    const SignedDistance missing =
        join({cranialCavity(), orbits(), nasalCavity, spinalCanal(), grown(sinuses(), 0.5), sutures()});
    return join({cut(whole, missing, 2), septum});
}

SignedDistance jaw() {
    const Point angle{44, -18, -82};
    const SignedDistance gum =
        tube({{{0, -82, -85}, 5}, {{14, -80, -85}, 5}, {{24, -62, -84}, 6}, {{31, -40, -80}, 6}});
    const SignedDistance edge = tube({{{0, -81, -103}, 6.5}, {{15, -78, -103}, 6}, {{32, -50, -95}, 5}, {angle, 4}});
    const SignedDistance body =
        tube({{{0, -79, -94}, 5}, {{14, -77, -94}, 5}, {{28, -56, -89}, 5.5}, {{38, -32, -82}, 5}});
    const SignedDistance front =
        tube({{{31, -54, -84}, 4}, {{38, -38, -66}, 4}, {{43, -41, -46}, 3}, {{45, -44, -31}, 1.5}});
    const SignedDistance back = tube({{angle, 4}, {{46, -15, -62}, 3.5}, {{48, -15, -44}, 3.5}, {{50, -12, -30}, 4}});
    const SignedDistance blade = cut(join({plate(angle, {35, -42, -78}, {44.5, -42, -34}, 4.5),
                                           plate(angle, {44.5, -42, -34}, {49, -14, -34}, 4.5)}),
                                     ball({47, -28, -33}, 12), 2);
    const SignedDistance ramus = join({front, back, blade, ellipsoid({50, -12, -29}, {9, 5, 4.5})}, 5);
    return bothSides(join({join({join({gum, body}, 4), edge}, 5), ramus}, 4));
}

SignedDistance spine() {
    const SignedDistance dens = rod({{0, 2, -64}, 6}, {{0, 2, -47}, 4.5});
    const SignedDistance hyoid = tube({{{0, -44, -108}, 3}, {{12, -41, -107}, 2.5}, {{19, -22, -102}, 1.5}});
    return bothSides(
        join({atlas(), dens, vertebra({0, 2, -68}, 16), vertebra({0, 0, -85}, 10), vertebra({0, -1, -102}, 11),
              vertebra({0, 0, -119}, 15), vertebra({0, 3, -136}, 21), hyoid}));
}

} // namespace raysum::phantom
