#pragma once

#include "ui/views/AnnotationPainter.h"

/// Annotations that lie over the image, each on a backing. `frame` is the part of the image that can be seen.
namespace raysum::inset {

/// Larger than an image that is too thin for a line of text.
QRectF frameOf(const Viewport& viewport);

void drawTitle(const AnnotationPainter& annotator, const QRectF& frame, const QString& text);
void drawScaleBar(const AnnotationPainter& annotator, const QRectF& frame, const ScaleBar& bar);

/// The letter at the top leaves room for a title, if the annotator shows one.
void drawLetters(const AnnotationPainter& annotator, const QRectF& frame, const ImagePlane& layout);

/// Returns the area that puts a legend of that width on the backing.
QRectF drawLegendBacking(const AnnotationPainter& annotator, const QRectF& frame, double width, bool hasLetters);

} // namespace raysum::inset
