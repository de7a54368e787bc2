#pragma once

#include "ui/model/Picture.h"
#include "ui/views/Annotator.h"

namespace raysum {

/// A line on a picture, with its length and a plot of the values along it.
class LineProfile {
public:
    LineProfile(const Picture& picture, const Segment& line);

    [[nodiscard]] bool isOf(const Picture& picture, const Segment& line) const;
    void draw(const Annotator& annotator, const Viewport& viewport) const;

    /// At even steps of about a pixel, from end to end. NaN where there is no value.
    [[nodiscard]] const std::vector<double>& values() const { return m_values; }
    [[nodiscard]] const QString& length() const { return m_length; }

private:
    void drawPlot(const Annotator& annotator, const QRectF& box) const;

    std::weak_ptr<const Result> m_result;
    Segment m_line;
    std::vector<double> m_values;
    QString m_length;
};

} // namespace raysum
