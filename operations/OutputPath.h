#pragma once

#include <string>
#include <vector>

namespace raysum {

bool hasExtension(const std::string& path, const std::string& extension);

/// The extensions of values, and ".png" for a picture of them.
std::vector<std::string> valueOrPictureExtensions();

struct InputFile {
    std::string path;
    std::string noun; ///< Such as "the mask".
};

struct OutputFile {
    std::string path;
    std::string option;                  ///< Such as "-o". Empty in the window, whose dialog has checked the extension.
    std::vector<std::string> extensions; ///< Of the formats that can be written.
    /// What a file of this one format starts with. With it, the file may have any name: but under a name without one of
    /// the extensions it replaces only a file that starts so.
    std::string signature;
    bool mayBeFrames = false; ///< A name without an extension is a folder of frames.
};

/// What a command, or an export from the window, reads and writes. See filesOf() in settings/FilesOf.h.
struct FileUse {
    std::vector<InputFile> inputs;
    std::vector<OutputFile> outputs;
};

/// The one check before anything is written. Throws Error if an output cannot be written, or would replace an input, a
/// part of one, another output, or a file that is named as another format.
void requireSafeOutputs(const FileUse& files);

} // namespace raysum
