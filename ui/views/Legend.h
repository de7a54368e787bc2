#pragma once

#include "operations/display/ShownLayer.h"
#include "ui/views/AnnotationPainter.h"

namespace raysum {

/// Keeps the lookup tables that a view has used lately.
class LookupTableCache {
public:
    /// Valid until the next call.
    const LookupTable& of(const ColorMapping& colors);
    const LookupTable& depthHues();

private:
    std::vector<std::pair<ColorMapping, LookupTable>> m_tables;
    std::optional<LookupTable> m_depthHues;
};

/// Says what the colours of a view mean, in a margin at its right: colour bars for a volume, its depths and its
/// overlays, and a list of channels and labels. Where the view is too narrow for a bar, the list takes its place.
class Legend {
public:
    struct Titles {
        std::vector<QString> quantities; ///< What the values of each layer are.
        bool depthCalibrated = true;
    };

    /// What a figure of fitted height leaves for it.
    static constexpr double leastHeight = 100;

    /// `layers` must outlive it.
    Legend(std::span<const ShownLayer> layers, double viewWidth);

    /// It depends on no window, so that the image holds still while one is dragged.
    [[nodiscard]] double width() const;

    /// `area` is the image's.
    void draw(const AnnotationPainter& annotator, const QRectF& area, const Titles& titles,
              LookupTableCache& tables) const;

    /// Only names and colours, from the top right of `area` down. Nothing for a volume on its own.
    static void drawNames(const AnnotationPainter& annotator, const QRectF& area, std::span<const ShownLayer> layers,
                          LookupTableCache& tables);

private:
    struct Bar {
        std::size_t layer = 0;
        bool ofDepths = false;
    };

    void drawBar(const AnnotationPainter& annotator, const QRectF& place, const Bar& bar, const Titles& titles,
                 LookupTableCache& tables) const;
    void drawList(const AnnotationPainter& annotator, QRectF place, const Titles& titles,
                  LookupTableCache& tables) const;

    std::span<const ShownLayer> m_layers;
    std::vector<Bar> m_bars;
    std::vector<std::size_t> m_listed;
    double m_listWidth = 0;
};

} // namespace raysum
