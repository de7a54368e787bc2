#include "core/phantoms/SignedDistance.h"

#include <algorithm>
#include <limits>

namespace raysum::phantom {
namespace {

constexpr float farAway = std::numeric_limits<float>::max();

// By value: the references of std::min and std::max keep the compiler from vectorising the loops below.
constexpr float lesser(float a, float b) {
    return a < b ? a : b;
}

constexpr float greater(float a, float b) {
    return a > b ? a : b;
}

constexpr Point cross(Point a, Point b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

Point normalized(Point a) {
    return (1 / length(a)) * a;
}

struct Segment {
    Segment(Point from, Point to) : start(from), span(to - from), perLength((1 / dot(span, span)) * span) {}

    /// Where the segment comes closest to a point, from 0 to 1.
    [[nodiscard]] float nearest(Point point) const { return lesser(greater(dot(point - start, perLength), 0), 1); }

    [[nodiscard]] float squaredDistance(Point point) const {
        const Point offset = point - start - nearest(point) * span;
        return dot(offset, offset);
    }

    Point start;
    Point span;
    Point perLength;
};

template <typename Formula>
class Primitive final : public DistanceField {
public:
    explicit Primitive(const Formula& formula) : m_formula(formula) {}

    [[nodiscard]] float at(Point point) const override { return m_formula(point); }

    [[nodiscard, gnu::flatten]] VoxelBrick::Samples in(const VoxelBrick& brick) const override {
        const Formula formula = m_formula;
        VoxelBrick::Samples distances;
        for (int i = 0; i < VoxelBrick::count; ++i) {
            distances[i] = formula(brick.point(i));
        }
        return distances;
    }

private:
    Formula m_formula;
};

template <typename Formula>
SignedDistance primitive(const Formula& formula) {
    return std::make_shared<Primitive<Formula>>(formula);
}

/// Blends only the two nearest solids, so leaving out the distant ones changes nothing.
class Union final : public DistanceField {
public:
    Union(std::vector<SignedDistance> solids, float filletMm) : m_solids(std::move(solids)), m_filletMm(filletMm) {}

    [[nodiscard]] float at(Point point) const override {
        float nearest = farAway;
        float second = farAway;
        for (const SignedDistance& solid : m_solids) {
            rank(solid->at(point), nearest, second);
        }
        return blend(nearest, second);
    }

    [[nodiscard]] VoxelBrick::Samples in(const VoxelBrick& brick) const override {
        const std::vector<const DistanceField*> fields = fieldsThatShape(brick);
        VoxelBrick::Samples nearest = fields.front()->in(brick);
        if (fields.size() == 1) {
            return nearest;
        }
        VoxelBrick::Samples second;
        second.fill(farAway);
        for (std::size_t field = 1; field < fields.size(); ++field) {
            const VoxelBrick::Samples distances = fields[field]->in(brick);
            for (int i = 0; i < VoxelBrick::count; ++i) {
                rank(distances[i], nearest[i], second[i]);
            }
        }
        for (int i = 0; i < VoxelBrick::count; ++i) {
            nearest[i] = blend(nearest[i], second[i]);
        }
        return nearest;
    }

private:
    static void rank(float distance, float& nearest, float& second) {
        second = lesser(second, greater(nearest, distance));
        nearest = lesser(nearest, distance);
    }

    [[nodiscard]] float blend(float nearest, float second) const {
        const float closeness = greater(m_filletMm - (second - nearest), 0);
        return nearest - closeness * closeness * m_blendScale;
    }

    [[nodiscard]] std::vector<const DistanceField*> fieldsThatShape(const VoxelBrick& brick) const {
        std::vector<float> distances(m_solids.size());
        std::ranges::transform(m_solids, distances.begin(),
                               [&](const SignedDistance& solid) { return solid->at(brick.center); });
        const float limit = std::ranges::min(distances) + 2 * brick.radiusMm + m_filletMm;
        std::vector<const DistanceField*> fields;
        fields.reserve(m_solids.size());
        for (std::size_t i = 0; i < m_solids.size(); ++i) {
            if (distances[i] <= limit) {
                fields.push_back(m_solids[i].get());
            }
        }
        return fields;
    }

    std::vector<SignedDistance> m_solids;
    float m_filletMm;
    float m_blendScale = m_filletMm > 0 ? 0.25F / m_filletMm : 0;
};

class Offset final : public DistanceField {
public:
    Offset(SignedDistance solid, float sign, float marginMm)
        : m_solid(std::move(solid)), m_sign(sign), m_marginMm(marginMm) {}

    [[nodiscard]] float at(Point point) const override { return m_sign * m_solid->at(point) - m_marginMm; }

    [[nodiscard]] VoxelBrick::Samples in(const VoxelBrick& brick) const override {
        VoxelBrick::Samples distances = m_solid->in(brick);
        for (float& distance : distances) {
            distance = m_sign * distance - m_marginMm;
        }
        return distances;
    }

private:
    SignedDistance m_solid;
    float m_sign;
    float m_marginMm;
};

class Mirrored final : public DistanceField {
public:
    explicit Mirrored(SignedDistance solid) : m_solid(std::move(solid)) {}

    [[nodiscard]] float at(Point point) const override { return m_solid->at({std::abs(point.x), point.y, point.z}); }

    [[nodiscard]] VoxelBrick::Samples in(const VoxelBrick& brick) const override {
        if (brick.x.front() >= 0) {
            return m_solid->in(brick);
        }
        VoxelBrick folded = brick;
        folded.center.x = std::abs(brick.center.x);
        for (float& x : folded.x) {
            x = std::abs(x);
        }
        return m_solid->in(folded);
    }

private:
    SignedDistance m_solid;
};

SignedDistance outside(const SignedDistance& solid) {
    return std::make_shared<Offset>(solid, -1, 0);
}

Ball between(const Ball& a, const Ball& b, float fraction) {
    return {a.center + fraction * (b.center - a.center), std::lerp(a.radiusMm, b.radiusMm, fraction)};
}

/// One round of Chaikin's corner cutting.
std::vector<Ball> rounded(const std::vector<Ball>& path) {
    std::vector<Ball> result{path.front()};
    for (std::size_t i = 1; i + 1 < path.size(); ++i) {
        result.push_back(between(path[i], path[i - 1], 0.25));
        result.push_back(between(path[i], path[i + 1], 0.25));
    }
    result.push_back(path.back());
    return result;
}

} // namespace

SignedDistance ball(Point center, float radiusMm) {
    return primitive([=](Point point) { return length(point - center) - radiusMm; });
}

SignedDistance ellipsoid(Point center, Point radiiMm) {
    const float least = std::min({radiiMm.x, radiiMm.y, radiiMm.z});
    const Point squeeze{least / radiiMm.x, least / radiiMm.y, least / radiiMm.z};
    return primitive([=](Point point) {
        const Point offset = point - center;
        return length({offset.x * squeeze.x, offset.y * squeeze.y, offset.z * squeeze.z}) - least;
    });
}

SignedDistance rod(Ball from, Ball to) {
    const Segment axis(from.center, to.center);
    const float widening = to.radiusMm - from.radiusMm;
    const float perSteepness = 1 / std::hypot(1.0F, widening / length(axis.span));
    return primitive([=](Point point) {
        return perSteepness * (std::sqrt(axis.squaredDistance(point)) - from.radiusMm - axis.nearest(point) * widening);
    });
}

SignedDistance tube(const std::vector<Ball>& path) {
    const std::vector<Ball> smooth = rounded(path);
    std::vector<SignedDistance> rods;
    for (std::size_t i = 1; i < smooth.size(); ++i) {
        rods.push_back(rod(smooth[i - 1], smooth[i]));
    }
    return join(std::move(rods));
}

SignedDistance plate(Point a, Point b, Point c, float thicknessMm) {
    const Point normal = normalized(cross(b - a, c - a));
    const std::array edges{Segment(a, b), Segment(b, c), Segment(c, a)};
    const std::array inwards{cross(normal, b - a), cross(normal, c - b), cross(normal, a - c)};
    return primitive([=](Point point) {
        const float within =
            lesser(dot(point - a, inwards[0]), lesser(dot(point - b, inwards[1]), dot(point - c, inwards[2])));
        const float height = dot(point - a, normal);
        const float toEdge = lesser(edges[0].squaredDistance(point),
                                    lesser(edges[1].squaredDistance(point), edges[2].squaredDistance(point)));
        return std::sqrt(lesser(toEdge, within > 0 ? height * height : farAway)) - thicknessMm / 2;
    });
}

SignedDistance halfSpace(Point onPlane, Point outwards) {
    return primitive([onPlane, normal = normalized(outwards)](Point point) { return dot(point - onPlane, normal); });
}

SignedDistance seam(Point onPlane, Point across) {
    return primitive([onPlane, normal = normalized(across)](Point point) {
        const auto zigzag = [](float mm, float periodMm) {
            const float cycles = std::abs(mm) / periodMm;
            return periodMm * (std::abs(cycles - static_cast<float>(static_cast<int>(cycles)) - 0.5F) - 0.25F);
        };
        const float aside = zigzag(point.x + point.y - point.z, 8) + zigzag(point.x - point.y - point.z, 21);
        return 0.65F * std::abs(dot(point - onPlane, normal) + 0.15F * aside) - 0.3F;
    });
}

SignedDistance join(std::vector<SignedDistance> solids, float filletMm) {
    return std::make_shared<Union>(std::move(solids), filletMm);
}

SignedDistance cut(const SignedDistance& solid, const SignedDistance& removed, float filletMm) {
    return outside(join({outside(solid), removed}, filletMm));
}

SignedDistance overlap(const SignedDistance& a, const SignedDistance& b, float filletMm) {
    return cut(a, outside(b), filletMm);
}

SignedDistance grown(const SignedDistance& solid, float marginMm) {
    return std::make_shared<Offset>(solid, 1, marginMm);
}

SignedDistance bothSides(const SignedDistance& solid) {
    return std::make_shared<Mirrored>(solid);
}

} // namespace raysum::phantom
