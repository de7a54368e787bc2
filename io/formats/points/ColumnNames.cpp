#include "io/formats/points/ColumnNames.h"

#include "io/support/TextHeader.h"

#include <QRegularExpression>

#include <array>

namespace raysum::points {
namespace {

std::optional<double> lengthMm(const QString& word) {
    static const std::array<std::pair<QRegularExpression, double>, 7> units{{
        {QRegularExpression("^(pm|picomet(er|re)s?)$"), 1e-9},
        {QRegularExpression("^(å|angstroms?)$"), 1e-7},
        {QRegularExpression("^(nm|nanomet(er|re)s?)$"), 1e-6},
        {QRegularExpression("^(um|microns?|micromet(er|re)s?)$"), 1e-3},
        {QRegularExpression("^(mm|millimet(er|re)s?)$"), 1},
        {QRegularExpression("^(cm|centimet(er|re)s?)$"), 10},
        {QRegularExpression("^(m|met(er|re)s?)$"), 1e3},
    }};
    for (const auto& [pattern, mm] : units) {
        if (pattern.match(word).hasMatch()) {
            return mm;
        }
    }
    return std::nullopt;
}

} // namespace

QString wordsOf(const QString& text) {
    static const QRegularExpression micro("[µμ\uFFFD]");
    static const QRegularExpression punctuation(R"([^\p{L}\p{N}]+)");
    return text.toLower().replace(micro, "u").replace(punctuation, " ").trimmed();
}

ColumnName columnName(std::string_view text) {
    static const QRegularExpression bracketed(R"([\[(]([^\])]*)[\])]\s*$)");
    static const QString filler = "(?:pos|position|coord|coordinate|centroid|center|centre|loc|location|points?)";
    static const QRegularExpression coordinate("^(?:" + filler + " ?)?([xyz])(?: ?" + filler +
                                               R"()?(?: ?(?:in )?(\w\w+| m))?$)");
    static const QRegularExpression pixels("^(px|pix|pixels?|voxels?)?$");
    static const QRegularExpression value("^(v|val|values?)$");
    static const QRegularExpression weight("^(w|weights?|intensity)$");
    static const QRegularExpression label("^(|.* id|id|index|no|nr|number|name|label|frame|t|time|channel|unnamed.*)$");

    QString name = decodeText(text);
    const QRegularExpressionMatch unit = bracketed.match(name);
    name = wordsOf(name.remove(bracketed));
    if (const QRegularExpressionMatch match = coordinate.match(name); match.hasMatch()) {
        const QString suffix = match.captured(2).trimmed();
        if (lengthMm(suffix) || pixels.match(suffix).hasMatch()) {
            return {static_cast<Role>(match.captured(1).at(0).unicode() - u'x'),
                    lengthMm(suffix.isEmpty() ? wordsOf(unit.captured(1)) : suffix)};
        }
    }
    if (value.match(name).hasMatch()) {
        return {Role::Value};
    }
    if (weight.match(name).hasMatch()) {
        return {Role::Weight};
    }
    return {label.match(name).hasMatch() ? Role::Label : Role::Unknown};
}

std::optional<double> unitMmOf(std::string_view text) {
    return lengthMm(wordsOf(decodeText(text)));
}

} // namespace raysum::points
