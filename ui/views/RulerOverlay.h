#pragma once

#include "ui/views/View.h"

#include <limits>
#include <span>

namespace raysum {

/// The length, such as "12.5 mm", or the angle. Like the scale bar it holds at the isocentre.
QString rulerText(const DisplayImage& image, const Ruler& ruler);

/// Draws the rulers and angles of one view, and lets the mouse add and move them.
class RulerOverlay {
public:
    RulerOverlay(Session& session, ViewName view) : m_session(session), m_view(view) {}

    /// On the screen, the selected one has handles.
    void draw(const AnnotationPainter& annotator, const Viewport& viewport, const DisplayImage& image,
              const RenderTarget& target) const;

    /// Whether a press there would move one.
    [[nodiscard]] bool isAt(const Viewport& viewport, const QPointF& position) const;

    /// Moves the one under the cursor, or adds one if that is the tool. None where the press is not for a ruler.
    [[nodiscard]] std::optional<Drag> dragFor(const Viewport& viewport, const QPointF& from);

    /// The one that was touched last, or else the newest.
    void deleteSelected();

private:
    struct Hit {
        std::size_t ruler = 0;
        std::optional<std::size_t> point; ///< None on the line between the points.
    };

    [[nodiscard]] std::span<const Ruler> rulers() const;
    [[nodiscard]] std::size_t selected() const { return std::min(m_selected, rulers().size() - 1); }
    [[nodiscard]] std::optional<Hit> hitAt(const Viewport& viewport, const QPointF& position) const;
    [[nodiscard]] Drag moveDrag(const Viewport& viewport, const QPointF& from, const Hit& hit);
    [[nodiscard]] Drag addDrag(const Viewport& viewport, const QPointF& from, bool isAngle);
    /// Replaces the selected one, or adds it where the selection is past the end.
    void put(const Ruler& ruler);

    Session& m_session;
    ViewName m_view;
    std::size_t m_selected = std::numeric_limits<std::size_t>::max();
};

} // namespace raysum
