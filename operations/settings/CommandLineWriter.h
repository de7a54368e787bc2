#pragma once

#include "operations/scan/ResolvedScan.h"

namespace raysum {

struct CommandInvocation {
    Command command = Command::Viewer;
    Options options;
};

/// The call that computes the values of one of the window's pictures. It has no output yet.
CommandInvocation valuesCall(const Options& state, const ResolvedScan& scan, ViewName view);

/// A line for a POSIX shell that works from any folder.
std::string commandText(CommandInvocation call);

/// The same with no folder in it, for a file that others will get.
std::string sharedCommandText(CommandInvocation call);

} // namespace raysum
