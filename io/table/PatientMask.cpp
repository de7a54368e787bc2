#include "io/table/PatientMask.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/table/Morphology.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

using namespace morphology;

/// The ball of the opening: thicker than the shell of a table, a blanket or a cable, and thinner than a limb.
constexpr double ballDiameterMm = 12;
/// Longer than an ear or a finger, and shorter than a table is wide.
constexpr double smallPartMm = 120;
/// What even a hand or a foot has, beside its bones.
constexpr double leastSoftTissueShare = 0.25;
constexpr Size3 oneCell{1, 1, 1};

class PatientFinder {
public:
    PatientFinder(const CoarseCt& ct, const Progress& progress)
        : m_ct(ct), m_progress(progress), m_solid(above(-500)), m_softTissue(above(-250) & ~ct.dense),
          m_denseParts(ct.dense) {
        for (const Axis axis : allAxes) {
            const double radius = std::ceil((ballDiameterMm * ct.scale / ct.cellMm[axis] - 1) / 2);
            const std::int64_t most = (m_solid.size[axis] - 1) / 2;
            m_ball[axis] = static_cast<std::int64_t>(std::min(radius, static_cast<double>(most)));
        }
    }

    PatientMask find() {
        BinaryImage body = thickParts();
        body = withHolesFilled(body | lungsWithWalls(body));
        body = withHolesFilled(body | thinParts(body));
        PatientMask mask{.patient = withHolesFilled(dilate(body, oneCell))};
        mask.interior = erode(erode(mask.patient, m_ball), m_ball);
        mask.hardware = hardware(body, mask.interior);
        return mask;
    }

private:
    [[nodiscard]] BinaryImage above(float hu) const {
        BinaryImage image = m_ct.dense;
        std::ranges::transform(m_ct.meanHu, image.values.begin(), [hu](float mean) { return mean > hu ? 1 : 0; });
        return image;
    }

    // These take most of the time, so they count as the steps of the progress.
    BinaryImage dilate(const BinaryImage& image, const Size3& radius) {
        constexpr double stepCount = 13;
        m_progress(std::min(1.0, m_stepsDone++ / stepCount));
        return dilated(image, radius);
    }

    BinaryImage erode(const BinaryImage& image, const Size3& radius) { return ~dilate(~image, radius); }

    [[nodiscard]] bool isSmallAlong(Axis axis, const Box& box) const {
        return static_cast<double>(box[axis].count()) * m_ct.cellMm[axis] < smallPartMm * m_ct.scale;
    }

    [[nodiscard]] bool isSmallInSlices(const Box& box) const {
        const auto [u, v] = planeAxes(m_ct.axial);
        return isSmallAlong(u, box) && isSmallAlong(v, box);
    }

    /// The trunk, the head and the limbs, which need not be joined: what is left of tissue after an opening.
    BinaryImage thickParts() {
        // The patient goes on beyond the first and the last slice. A table along the side of the image is still thin.
        Box inner = wholeBox(m_solid.size);
        for (const Axis axis : {planeAxes(m_ct.axial).u, planeAxes(m_ct.axial).v}) {
            inner[axis] = {m_ball[axis], inner[axis].end - m_ball[axis]};
        }
        const BinaryImage centers = erode(m_solid, m_ball) & boxImage(m_solid.size, inner);
        const ConnectedComponents parts(dilate(centers, m_ball));
        if (parts.count() == 0) {
            throw Error(formatted("--remove-table finds no patient in it: nothing is {:.3g} mm thick",
                                  ballDiameterMm * m_ct.scale));
        }
        const std::vector<double> soft = parts.sharesIn(m_softTissue);
        const std::vector<double> twiceAsThick = parts.sharesIn(erode(centers, m_ball));
        const std::vector<Box> boxes = parts.boundingBoxes();
        const auto rank = [&](std::size_t part) {
            return std::pair(soft[part] * static_cast<double>(parts.voxelCount(part)), parts.voxelCount(part));
        };
        std::size_t largest = 0;
        for (std::size_t part = 1; part < parts.count(); ++part) {
            largest = rank(part) > rank(largest) ? part : largest;
        }
        return parts.where([&](std::size_t part) {
            const bool isSlab = twiceAsThick[part] == 0 && !isSmallInSlices(boxes[part]);
            return rank(part) == rank(largest) || (soft[part] > leastSoftTissueShare && !isSlab);
        });
    }

    /// A lung is no hole in the body where the field of view cuts it, or the opening has taken a thin chest wall.
    BinaryImage lungsWithWalls(const BinaryImage& body) {
        const Size3 step{std::min<std::int64_t>(m_ball.x, 1), std::min<std::int64_t>(m_ball.y, 1),
                         std::min<std::int64_t>(m_ball.z, 1)};
        // Padding would join a lung to the air outside, and so would the blur around the skin.
        const ConnectedComponents regions(erode(above(-999) & ~m_solid, step));
        const std::vector<double> denserThanAir = regions.sharesIn(above(-960));
        const std::vector<double> inHull = regions.sharesIn(convexHull(body, m_ct.axial));
        const std::vector<double> enclosedAndDenserThanFoam = regions.sharesIn(withHolesFilled(m_solid) & above(-880));
        const std::vector<double> besideTissue =
            regions.sharesIn(dilate(body & m_softTissue, {2 * step.x, 2 * step.y, 2 * step.z}));
        const std::int64_t leastCells = std::ranges::count(body.values, 1) / 200;
        const BinaryImage lungs = regions.where([&](std::size_t region) {
            // Unlike a mattress, and unlike the core of a table.
            const bool reachesIntoBody = inHull[region] > 0.25 && denserThanAir[region] > 0.5;
            const bool hasThinWall = enclosedAndDenserThanFoam[region] > 0.5 && besideTissue[region] > 0;
            return regions.voxelCount(region) > leastCells && (reachesIntoBody || hasThinWall);
        });
        return dilate(dilate(lungs, m_ball), m_ball);
    }

    /// Ears, the nose and fingers: small pieces of tissue on the body.
    BinaryImage thinParts(const BinaryImage& body) {
        // Bone is covered. What is dense and bare, such as a head rest, must not become a part of the ear on it.
        const std::vector<double> exposed = m_denseParts.sharesIn(dilate(~m_solid, oneCell));
        const BinaryImage bare = m_denseParts.where([&](std::size_t part) { return exposed[part] > 0.75; });
        const ConnectedComponents pieces(m_solid & ~body & ~bare);
        const std::vector<double> nearBody = pieces.sharesIn(dilate(body, oneCell));
        const std::vector<double> soft = pieces.sharesIn(m_softTissue);
        const std::vector<Box> boxes = pieces.boundingBoxes();
        return pieces.where([&](std::size_t piece) {
            return nearBody[piece] > 0 && soft[piece] > leastSoftTissueShare && isSmallInSlices(boxes[piece]) &&
                   isSmallAlong(m_ct.axial, boxes[piece]);
        });
    }

    /// What reaches the interior may be joined to the skeleton, and stays.
    [[nodiscard]] BinaryImage hardware(const BinaryImage& body, const BinaryImage& interior) const {
        const std::vector<double> inBody = m_denseParts.sharesIn(body);
        const std::vector<double> inInterior = m_denseParts.sharesIn(interior);
        return m_denseParts.where([&](std::size_t part) { return inBody[part] < 0.5 && inInterior[part] == 0; });
    }

    const CoarseCt& m_ct;
    const Progress& m_progress;
    BinaryImage m_solid;
    BinaryImage m_softTissue;
    ConnectedComponents m_denseParts;
    Size3 m_ball; ///< Its radius in cells.
    int m_stepsDone = 0;
};

} // namespace

PatientMask findPatient(const CoarseCt& ct, const Progress& progress) {
    return PatientFinder(ct, progress).find();
}

} // namespace raysum
