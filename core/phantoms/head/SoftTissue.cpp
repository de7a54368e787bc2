#include "core/phantoms/head/Anatomy.h"

namespace raysum::phantom {
namespace {

constexpr Point eyeCenter{31, -73, 0};

SignedDistance nose() {
    return join({rod({{0, -89, 8}, 6}, {{0, -108, -27}, 8.5}), ball({10, -97, -33}, 8),
                 plate({0, -88, 4}, {12, -88, -30}, {0, -104, -30}, 11)},
                5);
}

SignedDistance lips() {
    return join({tube({{{0, -97, -62}, 6}, {{12, -95, -62}, 5.5}, {{25, -83, -67}, 4}}),
                 tube({{{0, -95, -75}, 6}, {{12, -93, -74}, 5.5}, {{25, -83, -69}, 4}})});
}

SignedDistance ear() {
    const SignedDistance rim = tube({{{69, -2, -6}, 3},
                                     {{73, 1, 12}, 3},
                                     {{78, 18, 15}, 3},
                                     {{79, 27, -4}, 3},
                                     {{75, 18, -27}, 3},
                                     {{69, 6, -38}, 4.5}});
    const SignedDistance shell =
        join({plate({69, 2, 5}, {76, 19, 9}, {67, 8, -30}, 5), plate({76, 19, 9}, {76, 22, -12}, {68, 6, -34}, 5),
              rod({{66, 8, -18}, 9}, {{68, 9, 0}, 6})},
             3);
    return join({rim, shell}, 3);
}

SignedDistance brainArteries() {
    const SignedDistance carotid = tube({{{27, -10, -135}, 3.8},
                                         {{28, -11, -92}, 3.8},
                                         {{29, -6, -60}, 2.7},
                                         {{28, -8, -26}, 2.5},
                                         {{13, -16, -14}, 2.4},
                                         {{13, -24, 0}, 2.2}});
    const SignedDistance middle = tube({{{13, -24, 0}, 2},
                                        {{26, -27, 1}, 1.8},
                                        {{40, -22, 0}, 1.6},
                                        {{45, -6, 18}, 1.3},
                                        {{48, 18, 30}, 1.1},
                                        {{50, 40, 48}, 0.8}});
    const SignedDistance anterior = tube(
        {{{13, -24, 0}, 1.6}, {{2, -30, 8}, 1.4}, {{2.5, -52, 30}, 1.3}, {{2.5, -34, 58}, 1.1}, {{2.5, 24, 66}, 0.8}});
    const SignedDistance vertebral = tube({{{20, 1, -135}, 2},
                                           {{21, 2, -70}, 2},
                                           {{30, 10, -50}, 2},
                                           {{10, 16, -40}, 2},
                                           {{0, -1, -22}, 2},
                                           {{0, -8, 0}, 1.9}});
    const SignedDistance posterior =
        tube({{{0, -8, 0}, 1.6}, {{17, -6, 1}, 1.4}, {{22, 14, 0}, 1.3}, {{9, 50, 12}, 0.9}});
    return join({carotid, middle, anterior, vertebral, posterior, rod({{13, -24, 0}, 1}, {{10, -7, 0}, 1})});
}

SignedDistance veins() {
    const SignedDistance jugular = tube({{{39, -3, -135}, 5.5}, {{39, -1, -80}, 5}, {{33, 8, -36}, 4}});
    const SignedDistance sagittal = tube({{{0, -68, 76}, 1.5},
                                          {{0, -32, 95}, 2.5},
                                          {{0, 16, 100}, 3},
                                          {{0, 62, 84}, 3.5},
                                          {{0, 88, 44}, 3.8},
                                          {{0, 80, 10}, 4}});
    const SignedDistance transverse =
        tube({{{0, 80, 10}, 3.5}, {{34, 74, 9}, 3.5}, {{53, 42, 4}, 3.5}, {{38, 26, -22}, 3.5}});
    return join({jugular, overlap(join({sagittal, transverse}), cranialCavity())});
}

} // namespace

SignedDistance skin() {
    const SignedDistance cheek =
        join({ellipsoid({35, -56, -20}, {26, 29, 28}), rod({{48, -48, -18}, 17}, {{53, -8, -18}, 17})}, 8);
    const SignedDistance jawLine = rod({{0, -74, -98}, 18}, {{36, -20, -76}, 19});
    const SignedDistance lowerFace =
        join({ellipsoid({0, -42, -46}, {58, 49, 62}), rod({{0, -72, -58}, 25}, {{0, -72, -84}, 21})}, 10);
    const SignedDistance face = bothSides(join({join({lowerFace, jawLine}, 14), cheek}, 14));
    const SignedDistance brow = bothSides(rod({{0, -80, 20}, 14}, {{40, -66, 16}, 17}));
    const SignedDistance neck = rod({{0, 10, -40}, 56}, {{0, 6, -170}, 54});
    const SignedDistance bulk = join({join({join({grown(vault(), 5.5), brow}, 10), face}, 14), neck}, 14);
    const SignedDistance hollowed = cut(bulk, bothSides(ellipsoid({29, -100, 1}, {19, 15, 13})), 9);
    return join({hollowed, bothSides(join({nose(), lips(), ear(), ball(eyeCenter, 14.5)}))}, 4);
}

SignedDistance airways() {
    const SignedDistance nostril = tube({{{7, -100, -41}, 3.5}, {{6, -95, -29}, 3.8}, {{6, -80, -30}, 4}});
    const SignedDistance passage =
        join({plate({4.5, -86, -37}, {3.5, -76, -6}, {4.5, -36, -33}, 4), rod({{8, -80, -37}, 3.5}, {{8, -36, -35}, 4}),
              rod({{8, -74, -22}, 2.5}, {{8, -42, -24}, 2.5})},
             2);
    const SignedDistance throat =
        tube({{{5, -36, -33}, 7}, {{5, -20, -42}, 7}, {{4, -20, -76}, 6}, {{3, -24, -106}, 7}, {{0, -26, -140}, 8.5}});
    const SignedDistance mouth = tube({{{0, -72, -55}, 2}, {{0, -52, -52}, 3}, {{0, -34, -60}, 2}, {{0, -22, -76}, 2}});
    const SignedDistance earCanal = tube({{{82, 6, -17}, 7}, {{66, 2, -18}, 3.6}, {{44, 2, -18}, 3}});
    return bothSides(join({nostril, passage, throat, mouth, earCanal}, 2));
}

SignedDistance sinuses() {
    const SignedDistance maxillary = join({ellipsoid({25, -61, -30}, {10, 15, 12}), ball({34, -64, -26}, 6)}, 5);
    const SignedDistance frontal =
        join({ellipsoid({5.5, -82, 21}, {4.8, 3.5, 7}), ellipsoid({14, -81, 24}, {7, 3, 4.5})}, 2);
    const SignedDistance sphenoid = ellipsoid({6.5, -35, -6}, {6, 9, 10});
    return bothSides(join({maxillary, frontal, sphenoid}));
}

SignedDistance mastoids() {
    return bothSides(rod({{50, 14, -16}, 7.5}, {{52, 11, -33}, 3.5}));
}

SignedDistance ethmoids() {
    return cut(bothSides(rod({{6, -73, -2}, 6}, {{6.5, -50, -1}, 7})),
               join({grown(orbits(), 1.5), plate({0, -90, -15}, {0, -90, 25}, {0, -10, 0}, 1.5)}));
}

SignedDistance eyeballs() {
    return bothSides(ball(eyeCenter, 12));
}

SignedDistance lenses() {
    return bothSides(ellipsoid(eyeCenter + Point{0, -8, 0}, {4.6, 2.3, 4.6}));
}

SignedDistance eyeMuscles() {
    constexpr Point apex{16, -36, 0};
    std::vector<SignedDistance> strands{tube({{eyeCenter, 2.2}, {{25, -54, 0}, 2}, {apex, 2}})};
    for (const Point side : {Point{11.5, 0, 0}, {-11.5, 0, 0}, {0, 0, 11.5}, {0, 0, -11.5}}) {
        strands.push_back(tube({{eyeCenter + side, 1}, {Point{26, -58, 0} + 0.95F * side, 2.4}, {apex, 1.2}}));
    }
    return bothSides(join(std::move(strands)));
}

SignedDistance spinalCanal() {
    return tube({{{0, 19, -26}, 14}, {{0, 18, -56}, 9}, {{0, 15, -100}, 7.5}, {{0, 18, -140}, 7.5}});
}

SignedDistance brainstem() {
    const SignedDistance cord =
        tube({{{0, 10, -16}, 9}, {{0, 18, -48}, 5}, {{0, 15, -100}, 4.5}, {{0, 18, -140}, 4.5}});
    return join({cord, bothSides(rod({{4, 8, -12}, 10}, {{8, 5, 14}, 8.5}))}, 4);
}

SignedDistance deepNuclei() {
    return bothSides(join(
        {ellipsoid({11, 6, 24}, {9, 15, 10}), rod({{21, -24, 22}, 6}, {{29, 0, 22}, 4.5}), ball({14, -29, 31}, 7)}));
}

SignedDistance ventricles() {
    const SignedDistance lateral = tube({{{11, -38, 28}, 4},
                                         {{5, -22, 38}, 6},
                                         {{10, 10, 40}, 6.5},
                                         {{27, 34, 26}, 6},
                                         {{33, 14, 4}, 2.5},
                                         {{31, -10, -1}, 2}});
    const SignedDistance hindHorn = rod({{25, 32, 26}, 5}, {{20, 56, 20}, 1.5});
    const SignedDistance third = plate({0, -18, 12}, {0, -12, 30}, {0, 12, 24}, 4);
    const SignedDistance cisterns = join({ellipsoid({0, -14, 1}, {15, 11, 7}), ellipsoid({0, 11, 0}, {19, 16, 10})}, 4);
    const SignedDistance sylvian = join(
        {plate({14, -24, 0}, {50, -28, 2}, {44, -10, 20}, 3), plate({44, -14, 8}, {60, -14, 18}, {52, 22, 34}, 2.5)});
    return bothSides(join({lateral, hindHorn, third, cisterns, sylvian}, 3));
}

SignedDistance vessels() {
    return bothSides(join({brainArteries(), veins()}));
}

} // namespace raysum::phantom
