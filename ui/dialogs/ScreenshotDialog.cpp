#include "ui/dialogs/ScreenshotDialog.h"

#include <QDialogButtonBox>
#include <QPushButton>

namespace raysum {
namespace {

constexpr Interval sideLimits{1, PixelSize::longestSide};

QStringList viewTitles(const ViewerState& state) {
    QStringList titles;
    for (int view = 0;
         view <= static_cast<int>(state.reconstruction.isShown ? ViewName::Reconstruction : ViewName::Window); ++view) {
        titles << viewTitle(static_cast<ViewName>(view));
    }
    return titles;
}

} // namespace

ScreenshotDialog::ScreenshotDialog(MainWindow& window, bool movie)
    : QDialog(&window), m_window(window),
      m_view(makeChoice({"captureView", tr("What to draw")}, viewTitles(window.session().state()),
                        [this](int) { showScreenSize(); })),
      m_width(new NumberBox({"captureWidth", tr("Width in pixels")}, 0, {}, [](double) {})),
      m_height(new NumberBox({"captureHeight", tr("Height in pixels")}, 0, {}, [](double) {})),
      m_annotated(makeCheckBox({"captureAnnotated", tr("With titles, scales and marks")}, [](bool) {})) {
    setWindowTitle(movie ? tr("Movie") : tr("Screenshot"));
    m_view->setCurrentIndex(static_cast<int>(ViewName::Window));
    m_annotated->setChecked(true);
    showScreenSize();

    std::vector<QWidget*> factors;
    for (const int factor : {1, 2, 3, 4}) {
        const QString name = tr("%1 times the size on the screen").arg(factor);
        factors.push_back(makeStateButton({"captureFactor", name, name}, QString("%1×").arg(factor), [this, factor] {
            const QSize size = screenSize() * factor;
            m_width->setValue(size.width());
            m_height->setValue(size.height());
        }));
    }
    auto* form = new QFormLayout(this);
    form->addRow(tr("View"), m_view);
    form->addRow(tr("Pixels"), rowOf({m_width, makePlainLabel("×"), m_height}));
    form->addRow(tr("Screen size"), rowOf(factors));
    if (movie) {
        m_rate = new NumberBox({"captureRate", tr("Frames a second")}, 0, {}, [](double) {});
        m_rate->showValue(CaptureSettings().framesPerSecond, {1, 100});
        m_over = makeChoice({"captureOver", tr("What changes from frame to frame")}, {}, [this](int) {
            const bool ofTime = m_over->currentData() == static_cast<int>(MovieAxis::Time);
            m_rate->setValue(ofTime ? m_window.session().state().views.timePointsPerSecond
                                    : CaptureSettings().framesPerSecond);
        });
        m_over->addItem(tr("Angles"), static_cast<int>(MovieAxis::Angle));
        if (timeCountOf(window.session()) > 1) {
            m_over->addItem(tr("Time"), static_cast<int>(MovieAxis::Time));
        }
        m_over->addItem(tr("Slices"), static_cast<int>(MovieAxis::Slice));
        form->addRow(tr("Runs over"), m_over);
        form->addRow(tr("Frames a second"), m_rate);
    }
    form->addRow(QString(), m_annotated);
    addButtons(*form);
}

void ScreenshotDialog::addButtons(QFormLayout& form) {
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    const auto add = [&](const char* id, const QString& text, Destination destination) {
        const bool saves = destination == Destination::File;
        QPushButton* button =
            buttons->addButton(text, saves ? QDialogButtonBox::AcceptRole : QDialogButtonBox::ActionRole);
        button->setObjectName(id);
        button->setDefault(saves);
        connect(button, &QPushButton::clicked, this, [this, destination] {
            m_destination = destination;
            accept();
        });
    };
    if (m_rate == nullptr) {
        add("captureCopy", tr("&Copy Screenshot"), Destination::Clipboard);
    }
    add("captureCommand", tr("Copy as Co&mmand"), Destination::Command);
    add("captureSave", tr("&Save…"), Destination::File);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    form.addRow(buttons);
}

QSize ScreenshotDialog::screenSize() const {
    const QWidget& shown = view() == ViewName::Window ? static_cast<QWidget&>(m_window) : m_window.views().view(view());
    return shown.size() * shown.devicePixelRatio();
}

void ScreenshotDialog::showScreenSize() {
    m_width->showValue(screenSize().width(), sideLimits);
    m_height->showValue(screenSize().height(), sideLimits);
}

CaptureSettings ScreenshotDialog::capture() const {
    CaptureSettings capture;
    m_width->interpretText();
    m_height->interpretText();
    capture.view = view();
    capture.size = PixelSize{qRound(m_width->value()), qRound(m_height->value())};
    capture.plain = !m_annotated->isChecked();
    if (m_rate != nullptr) {
        m_rate->interpretText();
        capture.framesPerSecond = m_rate->value();
        capture.over = static_cast<MovieAxis>(m_over->currentData().toInt());
    }
    return capture;
}

} // namespace raysum
