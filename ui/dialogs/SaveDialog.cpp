#include "ui/dialogs/SaveDialog.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QRegularExpression>

#include <algorithm>
#include <utility>

namespace raysum {
namespace {

bool mayReplace(QWidget& parent, const QString& title, const QString& path) {
    QMessageBox question(QMessageBox::Warning, title, {}, QMessageBox::Yes | QMessageBox::No, &parent);
    question.setTextFormat(Qt::PlainText);
    question.setText(QObject::tr("%1 already exists. Do you want to replace it?").arg(QFileInfo(path).fileName()));
    question.setDefaultButton(QMessageBox::No);
    return question.exec() == QMessageBox::Yes;
}

/// Empty for a name such as "scan_0.5mm", whose point is a decimal one.
QString typedExtension(const QString& path) {
    static const QRegularExpression extension(R"(\.[A-Za-z][A-Za-z0-9]*$)");
    return extension.match(path).captured();
}

void refuseExtension(QWidget& parent, const QString& title, const QString& extension, const QStringList& endings) {
    QMessageBox refusal(QMessageBox::Warning, title, {}, QMessageBox::Ok, &parent);
    refusal.setTextFormat(Qt::PlainText);
    refusal.setText(
        QObject::tr("This cannot be saved as %1. The name can end in: %2").arg(extension, endings.join(' ')));
    refusal.exec();
}

} // namespace

QString askWhereToSave(QWidget& parent, const QString& title, const QString& suggestion,
                       const std::vector<std::string>& extensions, QString* lastUsed) {
    QStringList endings;
    QStringList filters;
    for (const std::string& extension : extensions) {
        endings << QString::fromStdString(extension);
        filters << QString("%1 (*%2)").arg(endings.last().mid(1).toUpper(), endings.last());
    }
    const qsizetype offered = lastUsed != nullptr ? std::max<qsizetype>(0, endings.indexOf(*lastUsed)) : 0;
    const QFileInfo suggested(suggestion + endings.at(offered));
    // Without a folder, Qt starts in the one that a dialog showed last.
    QFileDialog dialog(&parent, title, suggested.isAbsolute() ? suggested.path() : QString(), filters.join(";;"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.selectNameFilter(filters.at(offered));
    dialog.selectFile(suggested.fileName());
    while (dialog.exec() == QDialog::Accepted) {
        QString path = dialog.selectedFiles().first();
        const auto typed = std::ranges::find_if(
            std::as_const(endings), [&](const QString& each) { return path.endsWith(each, Qt::CaseInsensitive); });
        const QString ending = typed != endings.cend()
                                   ? *typed
                                   : endings.value(filters.indexOf(dialog.selectedNameFilter()), endings.first());
        if (typed == endings.cend()) {
            if (const QString unknown = typedExtension(path); !unknown.isEmpty()) {
                refuseExtension(parent, title, unknown, endings);
                continue;
            }
            path += ending;
            // The dialog has only asked about the name as it was typed.
            if (QFileInfo::exists(path) && !mayReplace(parent, title, path)) {
                continue;
            }
        }
        if (lastUsed != nullptr) {
            *lastUsed = ending;
        }
        return path;
    }
    return {};
}

} // namespace raysum
