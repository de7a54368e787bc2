#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace raysum::points {

using Fields = std::vector<std::string_view>;

/// In the order in which they are tried. A space stands for any run of spaces and tabs.
inline constexpr std::string_view separators = ";\t,| ";

/// A file's bytes with \n at the end of every line, in UTF-8 or as 8-bit text. Throws Error if they are not text.
std::string textOf(std::string bytes);

/// The textOf() a file of up to 64 MiB, which may be a pipe, in UTF-8. Throws Error with the cause.
std::string readList(const std::string& path);

/// Removes the first line from `text`, and returns it without its end.
std::string_view takeLine(std::string_view& text);

std::string_view trimmed(std::string_view text);

/// Whether the line has nothing but separators, as a spreadsheet's empty row does.
bool isEmptyRow(std::string_view line);

/// A line that starts with #, unless that is a spreadsheet's error, such as #N/A.
bool isComment(std::string_view line);

/// The fields have no padding and no quotes around them.
void split(std::string_view line, char separator, Fields& fields);
Fields split(std::string_view line, char separator);

/// The names of the columns, which may stand in a comment. A unit in brackets stays with its name.
Fields splitHeader(std::string_view line, char separator);

/// Without the empty fields at the end.
std::size_t filledCount(const Fields& fields);

struct Number {
    double value = 0;
    char mark = 0; ///< The point or comma that was taken as decimal, if any.
};

std::optional<Number> numberIn(std::string_view field);

/// The first separator that gives the most numbers.
char likeliestSeparator(std::string_view line);

std::size_t numberCount(const Fields& fields);

/// Whether the decimal mark could also be a thousands separator, as in 1,234.
bool mayBeGrouped(std::string_view field);

} // namespace raysum::points
