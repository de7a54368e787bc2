#include "ui/figures/Sheet.h"

#include "core/Error.h"
#include "core/Format.h"
#include "ui/display/FigureColors.h"
#include "ui/display/Formatting.h"
#include "ui/figures/FigureSize.h"
#include "ui/figures/SheetLayout.h"
#include "ui/figures/Steps.h"
#include "ui/model/HeldContrast.h"
#include "ui/model/TimePlayer.h"
#include "ui/views/Insets.h"

#include <QPainterStateGuard>

#include <algorithm>
#include <array>
#include <cmath>

namespace raysum {
namespace {

/// The step that each panel shows.
std::vector<std::int64_t> stepsOfPanels(const CaptureSettings& capture, std::int64_t stepCount) {
    const SheetSettings& sheet = capture.figure.sheet;
    const char* noun = std::array{"angles", "time points", "slices"}.at(static_cast<std::size_t>(capture.over));
    const IndexRange range = sheet.range.value_or(IndexRange{0, stepCount});
    if (range.end > stepCount) {
        throw UsageError(
            formatted("--sheet-range {}:{} reaches past the {} {}", range.begin, range.end, stepCount, noun));
    }
    const std::int64_t count = *sheet.count;
    if (count > range.count()) {
        throw UsageError(formatted("--sheet {0} needs {0} {1}, and has only {2}", count, noun, range.count()));
    }
    std::vector<std::int64_t> steps(count);
    for (std::int64_t panel = 0; panel < count; ++panel) {
        if (sheet.range || capture.over == MovieAxis::Time) {
            steps[panel] = range.begin + (2 * panel * (range.count() - 1) + count - 1) / (2 * (count - 1));
        } else if (capture.over == MovieAxis::Angle) {
            steps[panel] = panel * stepCount / count;
        } else { // The first and the last slice are often empty.
            steps[panel] = (2 * panel + 1) * stepCount / (2 * count);
        }
    }
    return steps;
}

/// What tells the panel on show from the others.
QString captionOf(const Session& session, const ImageView& view, MovieAxis over) {
    const ResolvedScan& scan = session.scan();
    const bool isProjection = view.name() == ViewName::Projection;
    if (over == MovieAxis::Time) {
        return timeText(session.document().report().frameAxes, timeOf(session));
    }
    if (session.showsScan()) {
        return over == MovieAxis::Angle ? angleText(scan.angleDeg) : QObject::tr("row %1").arg(scan.slice);
    }
    if (over == MovieAxis::Angle) {
        return isProjection ? directionText(session.volume(), view.displayImage()->request).section(',', 0, 0)
                            : angleText(scan.angleDeg);
    }
    if (!isProjection || !hasSlab(session.state().scan.direction)) {
        return slicesText(scan.rotationAxis, {scan.slice, scan.slice + 1});
    }
    if (scan.axis || !scan.depthMm) {
        return slicesText(scan.axis.value_or(scan.rotationAxis), scan.slab);
    }
    const bool calibrated = view.displayImage()->layout.columns.calibrated;
    return QObject::tr("depth %1").arg(lengthText(scan.depthMm->middle(), calibrated, view.imageExtent().width()));
}

class SheetPainter {
public:
    SheetPainter(Session& session, ImageView& view, const CaptureSettings& capture)
        : m_session(session), m_view(view), m_capture(capture), m_steps(stepsOf(session, capture)),
          m_panels(stepsOfPanels(capture, m_steps.count)) {}

    /// Sets windows that take in the automatic ones of all panels. Returns an extent that holds each panel's image.
    QSizeF holdContrastAndMeasure(const Progress& progress) {
        HeldContrast contrast;
        QSizeF extent(0, 0);
        for (int panel = 0; panel < std::ssize(m_panels); ++panel) {
            goTo(panel, progress);
            contrast.add(m_session, true);
            extent = extent.expandedTo(m_view.imageExtent());
        }
        m_session.change([&](ViewerState& state) { contrast.applyTo(state, true); });
        return extent;
    }

    void paint(QPainter& painter, const SheetLayout& layout, double scale, const Progress& progress) {
        for (int panel = 0; panel < std::ssize(m_panels); ++panel) {
            goTo(panel, progress);
            const QRectF place = layout.imageRect(panel, m_view.imageExtent());
            const QRect pixels((place.topLeft() * scale).toPoint(), (place.size() * scale).toSize().expandedTo({1, 1}));
            RenderTarget target =
                figureTarget(m_capture, pixels.size(), scale, partOf(progress, panel, std::ssize(m_panels)));
            target.plain = true;
            target.annotations = layout.insetsOf(panel, m_capture.over == MovieAxis::Angle);
            const RenderedLayers layers =
                drawWhenCurrent(m_session, [&] { return m_view.renderLayers(target); }, [&] { target.progress(0); });
            requireRecording(m_session, m_capture);
            paintView(painter, pixels.topLeft(), m_view, target, layers);

            const QPainterStateGuard guard(&painter);
            painter.scale(scale, scale);
            annotate(painter, layout, panel, target);
        }
    }

private:
    void goTo(int panel, const Progress& progress) {
        prepareStep(m_session, m_capture, m_steps, m_panels.at(panel),
                    [&] { partOf(progress, panel, std::ssize(m_panels))(0); });
        if (m_view.displayImage() == nullptr) {
            throw Error("the sheet was not saved, because this view has no image");
        }
    }

    /// A panel's caption, and with the last one what all share.
    void annotate(QPainter& painter, const SheetLayout& layout, int panel, const RenderTarget& target) {
        const QRectF cell = layout.cell(panel);
        const QString caption = layout.shows(Annotation::Title) ? captionOf(m_session, m_view, m_capture.over) : "";
        if (m_capture.plain) {
            if (!caption.isEmpty()) {
                inset::drawTitle(AnnotationPainter(painter, insetColors()), cell, caption);
            }
            return;
        }
        const AnnotationPainter annotator(painter, annotationColorsOf(m_session.appearance().theme, target.background));
        annotator.text({cell.center().x(), cell.top() - 3}, Qt::AlignBottom, annotator.elided(caption, cell.width()),
                       annotator.colors().text);
        if (panel + 1 < std::ssize(m_panels)) {
            return;
        }
        if (layout.shows(Annotation::ScaleBar) && m_view.name() != ViewName::Fourier) {
            annotator.scaleBar(layout.grid().bottomLeft() + QPointF(0, 14), m_view.scaleBarOn(target));
        }
        if (layout.shows(Annotation::ColorBar)) {
            m_view.drawLegend(annotator, layout.legendArea(), layout.width());
        }
    }

    Session& m_session;
    ImageView& m_view;
    const CaptureSettings& m_capture;
    Steps m_steps;
    std::vector<std::int64_t> m_panels;
};

} // namespace

Figure drawSheet(Session& session, ImageView& view, const FigureRequest& request, const Progress& progress) {
    const CaptureSettings& capture = request.capture;
    SheetPainter sheet(session, view, capture);
    const auto restore = beginSteps(session, capture.over);
    SheetLayout layout(capture, sheet.holdContrastAndMeasure(partOf(progress, {0, 0.4})),
                       [&view](double width) { return view.legendWidth(width); });
    const FigureSize size = figureSizeOf(request, defaultSheetSize, layout.room(),
                                         [&](double width) { return layout.fittedHeight(width); });
    layout.resize(QSizeF(size.pixels) / size.scale);

    const QColor background = backgroundColorOf(session.appearance().theme, capture.figure.background, capture.plain);
    Figure figure = paintFigure(request, {size.drawnPixels(), background}, [&](QPainter& painter) {
        sheet.paint(painter, layout, size.drawnScale(), partOf(progress, {0.4, 1}));
    });
    figure.pixels = size.pixels;
    figure.warning = size.warning;
    return figure;
}

} // namespace raysum
