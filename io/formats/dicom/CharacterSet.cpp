// PS3.3, C.12.1.1.2, and PS3.5, 6.1.

#include "io/formats/dicom/CharacterSet.h"

#include "io/support/TextHeader.h"

#include <QStringDecoder>

#include <algorithm>
#include <array>

namespace raysum::dicom {
namespace {

/// A set for the bytes from 128 on.
struct UpperSet {
    const char* term;        ///< The end of its defined terms.
    std::string_view escape; ///< What follows ESC to select it.
    const char* encoding;    ///< Null for Latin-1, the label that writers also leave on UTF-8.
};

constexpr std::array<UpperSet, 17> upperSets{{{"IR 100", "-A", nullptr},
                                              {"IR 101", "-B", "ISO-8859-2"},
                                              {"IR 109", "-C", "ISO-8859-3"},
                                              {"IR 110", "-D", "ISO-8859-4"},
                                              {"IR 144", "-L", "ISO-8859-5"},
                                              {"IR 127", "-G", "ISO-8859-6"},
                                              {"IR 126", "-F", "ISO-8859-7"},
                                              {"IR 138", "-H", "ISO-8859-8"},
                                              {"IR 148", "-M", "ISO-8859-9"},
                                              {"IR 203", "-b", "ISO-8859-15"},
                                              {"IR 166", "-T", "TIS-620"},
                                              {"IR 13", ")I", "Shift_JIS"},
                                              {"IR 149", "$)C", "EUC-KR"},
                                              {"IR 58", "$)A", "GB18030"},
                                              {"IR 192", "%G", "UTF-8"},
                                              {"GB18030", {}, "GB18030"},
                                              {"GBK", {}, "GB18030"}}};

/// What the bytes below 128 stand for.
enum class LowerSet : std::uint8_t { Ascii, JisX0208, JisX0212 };

constexpr std::array<std::pair<std::string_view, LowerSet>, 4> lowerSets{
    {{"(B", LowerSet::Ascii}, {"(J", LowerSet::Ascii}, {"$B", LowerSet::JisX0208}, {"$(D", LowerSet::JisX0212}}};

/// Korean and Chinese writers often name their set in second place, and then leave out its escape sequence.
const char* firstEncoding(const QStringList& terms) {
    for (QString term : terms) {
        term.replace('_', ' ').replace('-', ' ');
        const auto* set = std::ranges::find_if(
            upperSets, [&](const UpperSet& known) { return term.endsWith(known.term, Qt::CaseInsensitive); });
        if (set != upperSets.end()) {
            return set->encoding;
        }
    }
    return nullptr;
}

/// EUC-JP holds kanji and half-width katakana at once, as such a run does.
std::string asEucJp(std::string_view run, LowerSet lower) {
    std::string packed;
    for (std::size_t at = 0; at < run.size(); ++at) {
        const auto byte = static_cast<std::uint8_t>(run[at]);
        if (byte >= 0x80) {
            packed += {'\x8e', run[at]};
        } else if (byte <= ' ' || at + 1 == run.size()) {
            packed += run[at];
        } else {
            packed += lower == LowerSet::JisX0212 ? "\x8f" : "";
            packed += {static_cast<char>(byte | 0x80), static_cast<char>(run[++at] | 0x80)};
        }
    }
    return packed;
}

QString decodeRun(std::string_view run, const char* encoding) {
    return encoding ? QStringDecoder(encoding, QStringConverter::Flag::Stateless).decode(run) : decodeText(run);
}

} // namespace

QString decodeCharacters(std::string_view bytes, const QStringList& terms) {
    const char* upper = firstEncoding(terms);
    LowerSet lower = LowerSet::Ascii;
    QString text;
    for (;;) {
        const std::string_view run = bytes.substr(0, bytes.find('\x1b'));
        text += lower == LowerSet::Ascii ? decodeRun(run, upper) : decodeRun(asEucJp(run, lower), "EUC-JP");
        if (run.size() == bytes.size()) {
            return text;
        }
        bytes.remove_prefix(run.size() + 1);
        std::size_t length = 0;
        for (const UpperSet& set : upperSets) {
            if (!set.escape.empty() && bytes.starts_with(set.escape)) {
                upper = set.encoding;
                length = set.escape.size();
            }
        }
        for (const auto& [escape, set] : lowerSets) {
            if (bytes.starts_with(escape)) {
                lower = set;
                length = escape.size();
            }
        }
        bytes.remove_prefix(length);
    }
}

} // namespace raysum::dicom
