#include "ui/dialogs/SaveDialog.h"

#include <QFileDialog>
#include <QMessageBox>

#include <algorithm>

namespace raysum {
namespace {

bool mayReplace(QWidget& parent, const QString& title, const QString& path) {
    QMessageBox question(QMessageBox::Warning, title, {}, QMessageBox::Yes | QMessageBox::No, &parent);
    question.setTextFormat(Qt::PlainText);
    question.setText(QObject::tr("%1 already exists. Do you want to replace it?").arg(QFileInfo(path).fileName()));
    question.setDefaultButton(QMessageBox::No);
    return question.exec() == QMessageBox::Yes;
}

} // namespace

QString askWhereToSave(QWidget& parent, const QString& title, const QString& suggestion,
                       const std::vector<std::string>& extensions) {
    QStringList endings;
    QStringList filters;
    for (const std::string& extension : extensions) {
        endings << QString::fromStdString(extension);
        filters << QString("%1 (*%2)").arg(endings.last().mid(1).toUpper(), endings.last());
    }
    QFileDialog dialog(&parent, title, suggestion + endings.first(), filters.join(";;"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    while (dialog.exec() == QDialog::Accepted) {
        QString path = dialog.selectedFiles().first();
        if (std::ranges::any_of(endings,
                                [&](const QString& each) { return path.endsWith(each, Qt::CaseInsensitive); })) {
            return path;
        }
        // The dialog has only asked about the name as it was typed.
        path += endings.value(filters.indexOf(dialog.selectedNameFilter()), endings.first());
        if (!QFileInfo::exists(path) || mayReplace(parent, title, path)) {
            return path;
        }
    }
    return {};
}

} // namespace raysum
