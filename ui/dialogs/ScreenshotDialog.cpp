#include "ui/dialogs/ScreenshotDialog.h"

#include "core/Error.h"
#include "ui/figures/Steps.h"
#include "ui/window/Movie.h"

#include <QDialogButtonBox>
#include <QGridLayout>
#include <QPushButton>

#include <algorithm>

namespace raysum {
namespace {

void listViews(QComboBox& choice, const ViewerState& state) {
    std::vector views{ViewName::Projection, ViewName::Sinogram, ViewName::Slice, ViewName::Volume, ViewName::Window};
    std::ranges::copy_if(shownViews(state), std::back_inserter(views), isDerivedFromSlice);
    const QSignalBlocker blocker(choice);
    for (const ViewName view : views) {
        choice.addItem(viewTitle(view), static_cast<int>(view));
    }
}

/// The defaults, if the texts are not options of the command.
CaptureSettings captureOfOptions(Command command, const QStringList& texts) {
    std::vector<OptionText> options;
    for (const QString& text : texts) {
        options.push_back({text.section('=', 0, 0).toStdString(), text.section('=', 1).toStdString()});
    }
    try {
        ViewerSettings settings;
        optionsOf(command, settings).apply(options);
        return settings.capture;
    } catch (const Error&) {
        return {};
    }
}

} // namespace

ScreenshotDialog::ScreenshotDialog(MainWindow& window, bool movie)
    : QDialog(&window), m_window(window), m_command(movie ? Command::Movie : Command::Screenshot),
      m_view(makeChoice({"captureView", tr("What to draw")}, {}, [this](int) { followView(); })),
      m_preview(new FigurePreview(std::bind_front(&ScreenshotDialog::drawPreview, this))) {
    listViews(*m_view, window.session().state());
    setWindowTitle(movie ? tr("Movie") : tr("Screenshot"));
    auto* grid = new QGridLayout(this);
    auto* form = new QFormLayout;
    grid->setSizeConstraint(QLayout::SetFixedSize);
    grid->setHorizontalSpacing(16);
    form->setHorizontalSpacing(10);
    grid->addLayout(form, 0, 0);
    grid->addWidget(m_preview, 0, 1);

    const auto changed = [this] { m_preview->redraw(); };
    connect(&window.session(), &Session::volumeChanged, this, changed, Qt::QueuedConnection);
    form->addRow(tr("View"), m_view);
    m_size.emplace(*form, movie, [this] { return screenSize(); }, changed);
    m_annotations.emplace(*form, movie, changed);
    if (movie) {
        addMovieRows(*form);
    } else {
        const auto stepCount = [this](MovieAxis over) {
            return stepsOf(m_window.session(), {.view = view(), .over = over}).count;
        };
        const auto chosen = [this] {
            if (m_sheet->isOn()) {
                m_annotations->turnOff(Annotation::Marks);
            }
            followView();
        };
        m_sheet.emplace(*form, timeCountOf(window.session()) > 1, stepCount, chosen, changed);
    }
    grid->addWidget(makeButtons(), 1, 0, 1, 2);
    showRememberedChoices();
}

Figure ScreenshotDialog::drawPreview(QSize pixels, const Progress& progress) const {
    const FigureRequest request{.capture = capture(), .previewSize = pixels};
    Session& session = m_window.session();
    if (m_command != Command::Movie || movieAxis() != MovieAxis::Angle ||
        session.scan().axis != session.scan().rotationAxis) {
        return drawFigure(m_window, request, progress);
    }
    // No frame of the sweep looks along its own axis, as the window does now.
    const auto restore = beginSteps(session, MovieAxis::Angle);
    prepareStep(session, request.capture, stepsOf(session, request.capture), 0, [&] { progress(0); });
    Figure first = drawFigure(m_window, request, progress);
    first.warning = tr("from the side, unless \"Turn about\" is another axis");
    return first;
}

void ScreenshotDialog::addMovieRows(QFormLayout& form) {
    m_over = makeChoice({"captureOver", tr("What changes from frame to frame")}, {}, [this](int) {
        showDuration();
        m_preview->redraw();
    });
    addMovieAxes(*m_over, timeCountOf(m_window.session()) > 1);
    m_duration = new NumberBox({"captureDuration", tr("Duration"), tr("At first, as long as the window plays it")}, 2,
                               " s", [](double) {});
    form.addRow(tr("Runs over"), m_over);
    form.addRow(tr("Duration"), m_duration);
}

QDialogButtonBox* ScreenshotDialog::makeButtons() {
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    const auto add = [&](const char* id, const QString& text, Destination destination) {
        const bool saves = destination == Destination::File;
        QPushButton* button =
            buttons->addButton(text, saves ? QDialogButtonBox::AcceptRole : QDialogButtonBox::ActionRole);
        button->setObjectName(id);
        button->setDefault(saves);
        connect(button, &QPushButton::clicked, this, [this, destination] {
            std::ranges::for_each(findChildren<QDoubleSpinBox*>(), &QDoubleSpinBox::interpretText);
            m_destination = destination;
            rememberChoices();
            accept();
        });
    };
    if (m_command == Command::Screenshot) {
        add("captureCopy", tr("&Copy Screenshot"), Destination::Clipboard);
    }
    add("captureCommand", tr("Copy as Co&mmand"), Destination::Command);
    add("captureSave", tr("&Save…"), Destination::File);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    return buttons;
}

QSize ScreenshotDialog::screenSize() const {
    const QWidget& shown = view() == ViewName::Window ? static_cast<QWidget&>(m_window) : m_window.views().view(view());
    return shown.size() * shown.devicePixelRatio();
}

void ScreenshotDialog::followView() {
    if (m_sheet) {
        m_sheet->followView(view());
    }
    m_size->resetPixels(m_sheet && m_sheet->isOn());
    m_preview->redraw();
}

void ScreenshotDialog::showDuration() {
    m_duration->showValue(std::max(0.01, playedSeconds(m_window.session(), movieAxis())), {0.1, 3600});
}

QStringList& ScreenshotDialog::rememberedChoices() const {
    return m_command == Command::Movie ? m_window.preferences().movie : m_window.preferences().screenshot;
}

void ScreenshotDialog::showRememberedChoices() {
    CaptureSettings last = captureOfOptions(m_command, rememberedChoices());
    if (m_view->findData(static_cast<int>(last.view)) < 0) {
        last.view = ViewName::Window;
    }
    m_view->setCurrentIndex(m_view->findData(static_cast<int>(last.view)));
    m_size->show(last);
    m_annotations->show(last);
    if (m_sheet) {
        m_sheet->show(last);
    } else {
        m_over->setCurrentIndex(std::max(0, m_over->findData(static_cast<int>(last.over))));
        showDuration();
    }
}

void ScreenshotDialog::rememberChoices() {
    // What follows the window or the volume is left out.
    CaptureSettings kept = capture();
    kept.durationSeconds.reset();
    kept.figure.sheet.range.reset();
    if (kept.size == PixelSize{screenSize().width(), screenSize().height()}) {
        kept.size.reset();
    }
    rememberedChoices().clear();
    for (const auto& [name, value] : formatOptions(m_command, ViewerSettings{.capture = kept})) {
        rememberedChoices() << QString::fromStdString(name).append('=').append(QString::fromStdString(value));
    }
}

CaptureSettings ScreenshotDialog::capture() const {
    CaptureSettings capture{.view = view()};
    m_size->read(capture);
    m_annotations->read(capture);
    if (m_sheet) {
        m_sheet->read(capture);
    } else {
        capture.over = movieAxis();
        capture.durationSeconds = m_duration->value();
    }
    return capture;
}

} // namespace raysum
