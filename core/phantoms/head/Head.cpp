#include "core/phantoms/head/Head.h"

#include "core/phantoms/head/Anatomy.h"
#include "core/phantoms/head/Tissues.h"

namespace raysum::phantom {

Array head(std::int64_t size, const Progress& progress) {
    const SignedDistance body = skin();
    const std::vector<Component> parts{
        {body, flesh},
        {overlap(orbits(), grown(body, -2)), uniform(hu::fat)},
        {eyeMuscles(), uniform(hu::muscle)},
        {eyeballs(), coated(hu::muscle, 1.2, hu::fluid)},
        {lenses(), uniform(hu::lens)},
        {spinalCanal(), uniform(hu::fluid)},
        {cranialCavity(), brain},
        {deepNuclei(), uniform(hu::grayMatter)},
        {ventricles(), uniform(hu::fluid)},
        {brainstem(), uniform(hu::whiteMatter)},
        {skull(), bone},
        {jaw(), bone},
        {spine(), bone},
        {join({mastoids(), ethmoids()}), airCells},
        {vessels(), uniform(hu::bloodWithContrast)},
        {sinuses(), uniform(hu::air)},
        {airways(), uniform(hu::air)},
        {toothRoots(), coated(hu::dentine, 2.2, hu::marrow)},
        {toothCrowns(), coated(hu::enamel, 1.4, hu::dentine)},
        {filling(), uniform(hu::metal)},
    };
    return voxelize(parts, hu::air, size, static_cast<float>(headFieldMm / static_cast<double>(size)), progress);
}

} // namespace raysum::phantom
