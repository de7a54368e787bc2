#include "tests/ui/support/WindowFixture.h"

#include "gpu/Cuda.h"
#include "ui/rendering/RenderWidget.h"
#include "ui/widgets/Throttle.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QScreen>
#include <QScrollArea>
#include <QSpinBox>
#include <QStandardPaths>
#include <QTabWidget>
#include <QTimer>

namespace raysum::test {
namespace {

void require(bool condition, const char* otherwise) {
    if (!condition) {
        throw std::runtime_error(otherwise);
    }
}

bool hasColor(const QImage& image, const QPoint& pixel, const QColor& color) {
    const QColor seen = image.pixelColor(pixel);
    return std::abs(seen.red() - color.red()) + std::abs(seen.green() - color.green()) +
               std::abs(seen.blue() - color.blue()) <
           110;
}

QPoint inWindow(QWidget& widget, const QPointF& at) {
    return widget.mapTo(widget.window(), at).toPoint();
}

} // namespace

BackendChoice bestBackend() {
    return cudaUnavailableReason() ? BackendChoice() : BackendChoice{makeCudaBackend(), false};
}

void WindowFixture::prepare() {
    QLocale::setDefault(QLocale::c());
    QStandardPaths::setTestModeEnabled(true);
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    prepareOpenGl();
}

WindowFixture::WindowFixture(const QString& source, const BackendChoice& backend)
    : WindowFixture(ViewerState{.source = {.path = source.toStdString()}}, backend) {}

WindowFixture::WindowFixture(const ViewerState& state, const BackendChoice& backend) : session(backend) {
    session.open(state);
    window.resize(1300, 850);
    window.show();
    require(QTest::qWaitForWindowExposed(&window, patienceMs), "the window did not appear");
    window.activateWindow();
    require(QTest::qWaitForWindowActive(&window, patienceMs), "the window did not get the keyboard");
    settle();
}

void WindowFixture::settle() {
    const auto settled = [this] {
        return session.isSettled() && window.views().view(ViewName::Volume).isUpToDate() &&
               std::ranges::none_of(window.findChildren<Throttle*>(), &Throttle::isWaiting);
    };
    do {
        require(QTest::qWaitFor(settled, patienceMs), "the window did not settle");
        QCoreApplication::processEvents();
    } while (!settled());
}

ImageView& WindowFixture::view(ViewName name) const {
    return dynamic_cast<ImageView&>(window.views().view(name));
}

const DisplayImage& WindowFixture::displayImage(ImageRole role) const {
    const DisplayImage* image = session.images().displayImage(role);
    require(image != nullptr, "there is no image");
    return *image;
}

void WindowFixture::reveal(QWidget& widget) const {
    for (QScrollArea* page : window.findChildren<QScrollArea*>()) {
        if (page->isAncestorOf(&widget)) {
            window.findChild<QTabWidget*>()->setCurrentWidget(page);
            QCoreApplication::processEvents();
            page->ensureWidgetVisible(&widget);
        }
    }
}

void WindowFixture::click(const QString& id) const {
    QWidget& widget = find(id);
    reveal(widget);
    click(widget, QPointF(std::min(widget.width() / 2, 10), widget.height() / 2.0));
}

void WindowFixture::click(QWidget& widget, const QPointF& at, Qt::MouseButton button) const {
    QTest::mouseClick(window.windowHandle(), button, {}, inWindow(widget, at));
}

void WindowFixture::hover(QWidget& widget, const QPointF& at) const {
    QTest::mouseMove(window.windowHandle(), inWindow(widget, at));
}

void WindowFixture::drag(QWidget& widget, const QPointF& from, const QPointF& to, Qt::MouseButton button,
                         Qt::KeyboardModifiers modifiers) const {
    constexpr int steps = 4;
    QTest::mousePress(window.windowHandle(), button, modifiers, inWindow(widget, from));
    for (int step = 1; step <= steps; ++step) {
        hover(widget, from + (to - from) * step / steps);
    }
    QTest::mouseRelease(window.windowHandle(), button, modifiers, inWindow(widget, to));
}

void WindowFixture::wheel(QWidget& widget, const QPointF& at, int notches) const {
    QTest::wheelEvent(window.windowHandle(), inWindow(widget, at), {0, 120 * notches});
}

void WindowFixture::press(const QKeySequence& keys) const {
    window.windowHandle()->requestActivate(); // With no window manager, nothing gives the focus back after a dialog.
    require(QTest::qWaitForWindowActive(window.windowHandle(), patienceMs), "the window did not get the keyboard");
    QTest::keySequence(window.windowHandle(), keys);
}

void WindowFixture::type(const QString& id, const QString& text) const {
    auto& box = find<QAbstractSpinBox>(id);
    reveal(box);
    box.setFocus();
    box.selectAll();
    QTest::keyClicks(&box, text);
    QTest::keyClick(&box, Qt::Key_Return);
}

void WindowFixture::choose(const QString& id, int index) const {
    auto& box = find<QComboBox>(id);
    reveal(box);
    box.showPopup();

    box.view()->setCurrentIndex(box.model()->index(index, 0));
    QTest::keyClick(box.view(), Qt::Key_Return);
}

void WindowFixture::enterPath(const QKeySequence& keys, const QString& path) const {
    answerFileDialog(path);
    press(keys);
}

QImage WindowFixture::onScreen(QWidget& widget) const {
    QTest::qWait(100); // For the swap to reach the server.
    const QPoint corner = widget.mapToGlobal(QPoint());
    return window.screen()->grabWindow(0, corner.x(), corner.y(), widget.width(), widget.height()).toImage();
}

void onNextDialog(std::function<void(QDialog&)> action) {
    QTimer::singleShot(20, [before = QApplication::activeModalWidget(), action = std::move(action)] {
        auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
        if (dialog != nullptr && dialog != before) {
            action(*dialog);
        } else {
            onNextDialog(action);
        }
    });
}

void answerFileDialog(const QString& path) {
    onNextDialog([path](QDialog& dialog) {
        auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
        name->setText(path);
        QTest::keyClick(name, Qt::Key_Return);
    });
}

QPointF centroidOfColor(const QImage& image, const QRect& part, const QColor& color) {
    QPointF total;
    double count = 0;
    for (int y = part.top(); y <= part.bottom(); ++y) {
        for (int x = part.left(); x <= part.right(); ++x) {
            if (hasColor(image, {x, y}, color)) {
                total += QPointF(x + 0.5, y + 0.5);
                ++count;
            }
        }
    }
    return {total.x() / count, total.y() / count};
}

double meanDifference(const QImage& a, const QImage& b) {
    if (a.size() != b.size() || a.isNull()) {
        return std::numeric_limits<double>::infinity();
    }
    double total = 0;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) {
            total += std::abs(qGray(a.pixel(x, y)) - qGray(b.pixel(x, y)));
        }
    }
    return total / a.width() / a.height();
}

} // namespace raysum::test
