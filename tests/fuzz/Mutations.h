#pragma once

#include <QByteArray>

#include <random>

namespace raysum::fuzz {

using Random = std::mt19937;

/// From 0 up to, but without, `count`; 0 if that is 0.
qsizetype below(qsizetype count, Random& random);

// Changes that random bytes seldom make. Qt's text functions give libFuzzer no hints, and an input costs a file.

void putExtremeNumber(QByteArray& text, Random& random);
void putExtremeWord(QByteArray& bytes, Random& random);
void takeLineFrom(const QByteArray& other, QByteArray& text, Random& random);

/// Shows work that grows with the square of a length, and recursion without a bound.
void repeatPiece(QByteArray& bytes, qsizetype room, Random& random);

} // namespace raysum::fuzz
