#pragma once

#include "ui/widgets/Controls.h"
#include "ui/window/Screenshot.h"

#include <QDialog>

namespace raysum {

/// Asks what to draw, how large, and where it should go.
class ScreenshotDialog : public QDialog {
    Q_OBJECT

public:
    enum class Destination : std::uint8_t { File, Clipboard, Command };

    /// For a `movie` it also asks what runs, and how fast.
    explicit ScreenshotDialog(MainWindow& window, bool movie = false);

    [[nodiscard]] CaptureSettings capture() const;
    [[nodiscard]] Destination destination() const { return m_destination; }

private:
    void showScreenSize();
    void addButtons(QFormLayout& form);
    [[nodiscard]] ViewName view() const { return static_cast<ViewName>(m_view->currentIndex()); }
    [[nodiscard]] QSize screenSize() const;

    MainWindow& m_window;
    QComboBox* m_view;
    NumberBox* m_width;
    NumberBox* m_height;
    QCheckBox* m_annotated;
    QComboBox* m_over = nullptr;
    NumberBox* m_rate = nullptr;
    Destination m_destination = Destination::File;
};

} // namespace raysum
