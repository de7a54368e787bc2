#include "io/formats/points/AngleNames.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/formats/points/ColumnNames.h"
#include "io/formats/points/Fields.h"
#include "io/support/MessageText.h"
#include "io/support/TextHeader.h"

#include <QRegularExpression>

namespace raysum::points {
namespace {

constexpr const char* degreeWords = "deg|degs|degrees?|degr[eé]s|grad|grados|gradi";
constexpr const char* radianWords = "rad|rads|radians?|radiant|radianes";
constexpr const char* otherUnitWords =
    "[mu]rad|milliradians?|mdeg|millidegrees?|gon|gradians?|arcmin|arcsec|turns|revs?";

/// As wordsOf(), with "tiltAngle" in two words and the sign for degrees as a word.
QString angleWordsOf(const QString& text) {
    static const QRegularExpression hump(R"((?<=\p{Ll})(?=\p{Lu}\p{Ll}))");
    static const QRegularExpression sign("[°º˚]");
    return wordsOf(QString(text).replace(hump, " ").replace(sign, " deg "));
}

QRegularExpression anyWordOf(const char* words) {
    return QRegularExpression(QString(R"(\b(%1)\b)").arg(words), QRegularExpression::UseUnicodePropertiesOption);
}

} // namespace

bool namesAngle(std::string_view text) {
    static const QString angle = QString("(tilt|rot|rotation|proj|projection|dreh|kipp)?(angles?|winkel)|ang|angulo|"
                                         "ángulo|angolo|theta|thetas|θ|phi|φ|omega|ω|alpha|α|tilts?|rot|rotation|%1|%2")
                                     .arg(degreeWords, radianWords);
    static const QString filler =
        QString("in|of|projection|proj|view|gantry|stage|sample|scan|position|%1").arg(otherUnitWords);
    static const QRegularExpression name(QString("^((%2) )*(%1)( (%1|%2))*$").arg(angle, filler));
    constexpr std::size_t longestName = 100;
    return text.size() <= longestName && name.match(angleWordsOf(decodeText(text))).hasMatch();
}

bool namesRows(std::string_view text) {
    static const QRegularExpression name(
        "^(.* )?(i|n|idx|index|id|no|nr|num|number|row|image|img|proj|projection|view|frame|step|file|filename|name)$");
    return columnName(text).role == Role::Label || name.match(angleWordsOf(decodeText(text))).hasMatch();
}

bool namesSummary(std::string_view text) {
    constexpr std::size_t longestName = 20;
    return text.size() <= longestName && !numberIn(text) &&
           matches(decodeText(text),
                   "(grand|sub)? ?(totals?|sum|summe|gesamt|mean|average|avg|median|min|max|count):?");
}

std::optional<AngleUnit> angleUnitNamed(std::string_view text) {
    static const QRegularExpression unit(QString("^(?:(%1)|%2)$").arg(radianWords, degreeWords));
    const QRegularExpressionMatch match = unit.match(angleWordsOf(decodeText(text)));
    if (!match.hasMatch()) {
        return std::nullopt;
    }
    return match.hasCaptured(1) ? AngleUnit::Radians : AngleUnit::Degrees;
}

std::optional<AngleUnit> angleUnitStatedIn(std::string_view text) {
    static const QRegularExpression degrees = anyWordOf(degreeWords);
    static const QRegularExpression radians = anyWordOf(radianWords);
    static const QRegularExpression other = anyWordOf(otherUnitWords);
    static const QRegularExpression bracket(R"([(\[/])");
    static const QRegularExpression stated(
        QString(R"((?<!not )\b(?:in|units?|units? is|units? are) (?:(%1)|(%2)|%3)\b)")
            .arg(otherUnitWords, radianWords, degreeWords));
    const QString words = angleWordsOf(decodeText(text).replace(bracket, " in "));
    const bool isName = namesAngle(text);
    const QRegularExpressionMatch match = stated.match(words);
    if (isName ? words.contains(other) : match.hasCaptured(1)) {
        throw Error(formatted("{} states a unit other than degrees or radians", quoted(decodeText(text))));
    }
    if (!words.contains(radians)) {
        return words.contains(degrees) && (isName || match.hasMatch()) ? std::optional(AngleUnit::Degrees)
                                                                       : std::nullopt;
    }
    if (words.contains(degrees) || !(isName || match.hasCaptured(2))) {
        throw Error(formatted("{} leaves the unit in doubt; put angle (deg) or angle (rad) right above the angles",
                              quoted(decodeText(text))));
    }
    return AngleUnit::Radians;
}

} // namespace raysum::points
