#pragma once

#include "operations/display/DisplayImage.h"
#include "ui/views/AnnotationPainter.h"

namespace raysum {

/// A line on an image, with its length and a plot of the values along it.
class LineProfile {
public:
    LineProfile(const DisplayImage& image, const ProfileLine& line);

    [[nodiscard]] bool isOf(const DisplayImage& image, const ProfileLine& line) const;
    void draw(const AnnotationPainter& annotator, const Viewport& viewport) const;

    /// At even steps of about a pixel, from end to end. NaN where there is no value.
    [[nodiscard]] const std::vector<double>& values() const { return m_values; }
    [[nodiscard]] const QString& length() const { return m_length; }
    /// Where that length holds, if not at every depth.
    [[nodiscard]] const QString& lengthNote() const { return m_lengthNote; }

private:
    void drawPlot(const AnnotationPainter& annotator, const QRectF& box) const;

    std::weak_ptr<const Image> m_result;
    ProfileLine m_line;
    std::vector<double> m_values;
    QString m_length;
    QString m_lengthNote;
};

} // namespace raysum
