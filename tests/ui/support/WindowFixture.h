#pragma once

#include "tests/ui/model/support/SessionFixture.h"
#include "tests/ui/model/support/TestFiles.h"
#include "ui/views/ImageView.h"
#include "ui/window/MainWindow.h"

#include <QDialog>
#include <QTemporaryDir>
#include <QTest>

namespace raysum::test {

/// CUDA where there is a device, so that the same tests cover interop there.
BackendChoice bestBackend();

/// The real window on the screen, driven by events that enter where the window system's do.
class WindowFixture {
public:
    /// Call it from a test class's initMain().
    static void prepare();

    explicit WindowFixture(const QString& source, const BackendChoice& backend = bestBackend());
    explicit WindowFixture(const ViewerState& state, const BackendChoice& backend = bestBackend());

    Session session;
    MainWindow window{session};

    /// Waits until the window shows what its controls say. Throws if that never happens.
    void settle();

    template <typename T = QWidget>
    [[nodiscard]] T& find(const QString& id) const {
        T* child = window.findChild<T*>(id);
        if (child == nullptr) {
            throw std::logic_error("the window has no " + id.toStdString());
        }
        return *child;
    }

    /// For a class without Q_OBJECT.
    template <typename T>
    [[nodiscard]] T& findAs(const QString& id) const {
        return dynamic_cast<T&>(find(id));
    }

    [[nodiscard]] ImageView& view(ViewName name) const;
    [[nodiscard]] const DisplayImage& displayImage(ImageRole role) const;

    /// Turns to the page of the side panel that has a control, if any has.
    void reveal(QWidget& widget) const;
    void click(const QString& id) const;
    void click(QWidget& widget, const QPointF& at, Qt::MouseButton button = Qt::LeftButton) const;
    void hover(QWidget& widget, const QPointF& at) const;
    void drag(QWidget& widget, const QPointF& from, const QPointF& to, Qt::MouseButton button = Qt::LeftButton,
              Qt::KeyboardModifiers modifiers = {}) const;
    void wheel(QWidget& widget, const QPointF& at, int notches) const;
    void press(const QKeySequence& keys) const;

    /// Replaces the text of a number box, and presses Enter.
    void type(const QString& id, const QString& text) const;

    /// Picks an entry of a drop-down list with the keyboard.
    void choose(const QString& id, int index) const;

    /// Presses keys that open a file dialog, and enters a path in it.
    void enterPath(const QKeySequence& keys, const QString& path) const;

    /// What the X server shows of a widget.
    [[nodiscard]] QImage onScreen(QWidget& widget) const;
};

/// Runs `action` on the next modal dialog, once it is open.
void onNextDialog(std::function<void(QDialog&)> action);

/// Types a path into the next file dialog, and accepts it.
void answerFileDialog(const QString& path);

/// The mean position of the pixels of one colour in a part of an image. NaN where there are none.
QPointF centroidOfColor(const QImage& image, const QRect& part, const QColor& color);

/// The mean difference of two images' gray levels, from 0 to 255. Infinite for unequal sizes.
double meanDifference(const QImage& a, const QImage& b);

} // namespace raysum::test
