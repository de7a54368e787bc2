#include "ui/dialogs/ManualWindow.h"

#include "ui/widgets/Controls.h"

#include <QDir>
#include <QPushButton>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextBrowser>

namespace raysum {
namespace {

constexpr int widestPicture = 760;

class ManualBrowser : public QTextBrowser {
public:
    ManualBrowser() {
        setObjectName("manualPages");
        setAccessibleName(tr("Manual"));
        setOpenExternalLinks(true);
        document()->setDocumentMargin(18);
        connect(this, &QTextBrowser::sourceChanged, this, &ManualBrowser::finishPage);
    }

    QVariant loadResource(int type, const QUrl& name) override {
        if (type == QTextDocument::MarkdownResource) {
            // Without a paragraph between them, Qt puts the last line end of a code block into the table below it.
            return QTextBrowser::loadResource(type, name).toByteArray().replace("```\n\n|", "```\n\n&nbsp;\n\n|");
        }
        if (type != QTextDocument::ImageResource) {
            return QTextBrowser::loadResource(type, name);
        }
        const QImage picture(source().resolved(name).toLocalFile());
        return picture.width() > widestPicture ? picture.scaledToWidth(widestPicture, Qt::SmoothTransformation)
                                               : picture;
    }

private:
    /// Qt gives the headings of Markdown neither anchors nor room, and does not wrap a long command.
    void finishPage(const QUrl& page) {
        static const QRegularExpression punctuation("[^\\w -]");
        for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
            if (QTextBlockFormat format = block.blockFormat(); format.nonBreakableLines()) {
                format.setNonBreakableLines(false);
                QTextCursor(block).setBlockFormat(format);
            } else if (format.headingLevel() > 0) {
                format.setTopMargin(18);
                format.setBottomMargin(6);
                QTextCursor heading(block);
                heading.setBlockFormat(format);
                QTextCharFormat anchor;
                anchor.setAnchor(true);
                anchor.setAnchorNames({block.text().toLower().remove(punctuation).replace(' ', '-')});
                heading.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
                heading.mergeCharFormat(anchor);
            }
        }
        // It also shows the backslash that a bar needs in a table's code.
        for (QTextCursor bar(document()); !(bar = document()->find("\\|", bar)).isNull();) {
            bar.insertText("|");
        }
        scrollToAnchor(page.fragment());
    }
};

QDialog* makeManualWindow(QWidget& parent) {
    auto* window = new QDialog(&parent);
    window->setObjectName("manual");
    window->setWindowTitle(QObject::tr("Raysum Manual"));
    auto* pages = new ManualBrowser;
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, window, &QDialog::reject);
    QPushButton* back = buttons->addButton(QObject::tr("&Back"), QDialogButtonBox::ResetRole);
    back->setEnabled(false);
    QObject::connect(back, &QPushButton::clicked, pages, &QTextBrowser::backward);
    QObject::connect(pages, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
    QObject::connect(buttons->addButton(QObject::tr("C&ontents"), QDialogButtonBox::ResetRole), &QPushButton::clicked,
                     pages, &QTextBrowser::home);
    auto* column = new QVBoxLayout(window);
    column->addWidget(pages);
    column->addWidget(buttons);
    window->resize(widestPicture + 100, 660);

    // Qt is not given the program's real name, and so does not know its folder.
    const QDir programFolder = QFileInfo(QFile::symLinkTarget("/proc/self/exe")).dir();
    const QString start = QDir::cleanPath(programFolder.filePath("../share/doc/raysum/docs/README.md"));
    if (QFile::exists(start)) {
        pages->setSource(QUrl::fromLocalFile(start));
    } else {
        pages->setPlainText(QObject::tr("The manual is not installed: %1 is missing.").arg(start));
    }
    return window;
}

} // namespace

void showManual(QWidget& parent) {
    auto* window = parent.findChild<QDialog*>("manual");
    if (window == nullptr) {
        window = makeManualWindow(parent);
    }
    window->show();
    window->raise();
    window->activateWindow();
}

} // namespace raysum
