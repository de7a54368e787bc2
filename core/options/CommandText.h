#pragma once

#include "core/options/Setup.h"

namespace raysum {

struct Call {
    Command command = Command::Viewer;
    Options options;
};

/// The call that computes the values of one of the window's pictures. It has no output yet.
Call valuesCall(const Options& state, const Setup& setup, ViewName view);

/// A line for a POSIX shell that works from any folder.
std::string commandText(Call call);

/// The same with no folder in it, for a file that others will get.
std::string sharedCommandText(Call call);

} // namespace raysum
