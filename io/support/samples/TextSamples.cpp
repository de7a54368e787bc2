#include "io/support/samples/TextSamples.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/NumberText.h"
#include "io/support/MessageText.h"
#include "io/support/TextHeader.h"

#include <QtEndian>

#include <cmath>
#include <limits>

namespace raysum {
namespace {

template <typename T>
void store(const std::string& word, std::byte* sample) {
    const std::optional<double> value = parseNumber(word);
    bool fits = value.has_value();
    if constexpr (std::is_integral_v<T>) {
        fits = fits && *value == std::trunc(*value) && *value >= static_cast<double>(std::numeric_limits<T>::min()) &&
               *value < std::ldexp(1.0, std::numeric_limits<T>::digits);
    }
    if (!value || !fits) {
        throw Error(formatted("its data hold {}, which is not a value of the stated type",
                              quoted(QString::fromStdString(word))));
    }
    qToUnaligned(static_cast<T>(*value), sample);
}

class TextSamples final : public ByteStream {
public:
    TextSamples(std::unique_ptr<ByteStream> text, SampleType type) : m_text(std::move(text)), m_type(type) {}

    std::size_t readUpTo(std::span<std::byte> bytes) override {
        std::size_t done = 0;
        for (; done + m_type.bytes <= bytes.size() && readWord(); done += m_type.bytes) {
            if (m_type == SampleType{SampleType::Kind::Signed, 8}) {
                store<std::int64_t>(m_word, &bytes[done]);
            } else if (m_type == SampleType{SampleType::Kind::Unsigned, 8}) {
                store<std::uint64_t>(m_word, &bytes[done]);
            } else {
                visitVoxelType(m_type.voxelType(), [&]<typename T>(T) { store<T>(m_word, &bytes[done]); });
            }
        }
        return done;
    }

    // Decimal commas would pass for twice as many whole numbers.
    void finish() override {
        if (readWord() && parseNumber(m_word)) {
            throw Error("its data hold more numbers than its header announces");
        }
    }

private:
    bool readWord() {
        m_word.clear();
        while (m_next < m_buffer.size() || refill()) {
            const char letter = m_buffer[m_next++];
            if (std::string_view(" \t\r\n\v\f,\x1a").find(letter) == std::string_view::npos) {
                m_word += letter;
            } else if (!m_word.empty()) {
                break;
            }
        }
        return !m_word.empty();
    }

    bool refill() {
        m_buffer.resize(1U << 16U);
        m_buffer.resize(m_text->readUpTo(std::as_writable_bytes(std::span(m_buffer))));
        m_next = 0;
        return !m_buffer.empty();
    }

    std::unique_ptr<ByteStream> m_text;
    SampleType m_type;
    std::string m_buffer;
    std::size_t m_next = 0;
    std::string m_word;
};

} // namespace

std::unique_ptr<ByteStream> parsedSamples(std::unique_ptr<ByteStream> text, SampleType type) {
    return std::make_unique<TextSamples>(std::move(text), type);
}

} // namespace raysum
