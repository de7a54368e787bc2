#pragma once

#include "ui/dialogs/CaptureRows.h"
#include "ui/dialogs/FigurePreview.h"
#include "ui/window/Screenshot.h"

#include <QDialog>

namespace raysum {

/// Asks what to draw, how large, and where it should go, beside a preview. It starts with the choices last accepted.
class ScreenshotDialog : public QDialog {
    Q_OBJECT

public:
    enum class Destination : std::uint8_t { File, Clipboard, Command };

    /// For a `movie` it also asks what runs, and for how long.
    explicit ScreenshotDialog(MainWindow& window, bool movie = false);

    [[nodiscard]] CaptureSettings capture() const;
    [[nodiscard]] Destination destination() const { return m_destination; }

private:
    void addMovieRows(QFormLayout& form);
    [[nodiscard]] QDialogButtonBox* makeButtons();
    [[nodiscard]] Figure drawPreview(QSize pixels, const Progress& progress) const;
    void followView();
    void showDuration();
    void showRememberedChoices();
    void rememberChoices();
    [[nodiscard]] QStringList& rememberedChoices() const;
    [[nodiscard]] ViewName view() const { return static_cast<ViewName>(m_view->currentData().toInt()); }
    [[nodiscard]] MovieAxis movieAxis() const { return static_cast<MovieAxis>(m_over->currentData().toInt()); }
    [[nodiscard]] QSize screenSize() const;

    MainWindow& m_window;
    Command m_command;
    QComboBox* m_view;
    FigurePreview* m_preview;
    std::optional<SheetRows> m_sheet; ///< Not for a movie.
    std::optional<SizeRows> m_size;
    std::optional<AnnotationRows> m_annotations;
    QComboBox* m_over = nullptr;
    NumberBox* m_duration = nullptr;
    Destination m_destination = Destination::File;
};

} // namespace raysum
