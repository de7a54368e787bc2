#include "ui/dialogs/SystemDialog.h"

#include "ui/system/SystemReport.h"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QVBoxLayout>
#include <QtConcurrentRun>

namespace raysum {
namespace {

SystemReport reportFor(SystemInfo info, const Session& session) {
    info.graphics = graphicsInfo(!info.cuda.unavailableReason);
    SystemReport result = systemReport(info);
    const DisplayImage* shown = session.images().displayImage(ImageRole::Projection);
    if (shown == nullptr || shown->preview || session.images().displayPath() == result.path) {
        return result;
    }
    result.path = session.images().displayPath();
    if (shown->backend == BackendKind::Cuda) {
        result.reasons << QObject::tr("This volume is streamed through the GPU, or a texture could not be filled.");
    } else {
        result.backend = "cpu";
        result.reasons << (session.runtime().backend == BackendKind::Cpu
                               ? QObject::tr("Raysum was started with --backend cpu.")
                               : QObject::tr(
                                     "The GPU failed or was too small for this volume, and the CPU took over."));
    }
    return result;
}

} // namespace

void showSystemDialog(QWidget& parent, const Session& session) {
    QDialog dialog(&parent);
    dialog.setWindowTitle(QObject::tr("System"));
    auto* report = new QPlainTextEdit;
    report->setAccessibleName(dialog.windowTitle());
    report->setPlaceholderText(QObject::tr("Looking…"));
    report->setReadOnly(true);
    report->setLineWrapMode(QPlainTextEdit::NoWrap);
    report->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    QtConcurrent::run(computeInfo).then(report, [report, &session](const SystemInfo& info) {
        report->setPlainText(reportFor(info, session).text());
    });

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons->addButton(QObject::tr("Copy"), QDialogButtonBox::ActionRole), &QPushButton::clicked,
                     report, [report] { QApplication::clipboard()->setText(report->toPlainText()); });
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* column = new QVBoxLayout(&dialog);
    column->addWidget(report);
    column->addWidget(buttons);
    dialog.resize(report->fontMetrics().horizontalAdvance('0') * 104, report->fontMetrics().lineSpacing() * 18);
    dialog.exec();
}

} // namespace raysum
