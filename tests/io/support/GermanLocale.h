#pragma once

#include <QLocale>
#include <QProcess>
#include <QTemporaryDir>

#include <clocale>

namespace raysum::test {

/// While it lives, the C library and Qt write numbers with a decimal comma.
class GermanLocale {
public:
    GermanLocale() {
        QProcess::execute("localedef", {"-i", "de_DE", "-f", "ISO-8859-1", m_folder.filePath("de_DE")});
        qputenv("LOCPATH", m_folder.path().toUtf8());
        m_inForce = std::setlocale(LC_NUMERIC, "de_DE") != nullptr;
        QLocale::setDefault(QLocale::German);
    }

    ~GermanLocale() {
        std::setlocale(LC_NUMERIC, "C");
        QLocale::setDefault(QLocale::system());
    }

    /// False where the locale cannot be built.
    [[nodiscard]] bool isInForce() const { return m_inForce; }

private:
    QTemporaryDir m_folder;
    bool m_inForce = false;
};

} // namespace raysum::test
