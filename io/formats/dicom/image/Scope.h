#pragma once

#include "io/formats/dicom/Attributes.h"

namespace raysum::dicom {

/// Where an image's attributes are: among its own functional groups, the shared ones, or those of the file.
class Scope {
public:
    Scope(Attributes file, std::vector<Attributes> groups) : m_file(std::move(file)), m_groups(std::move(groups)) {}

    [[nodiscard]] const Attributes& file() const { return m_file; }

    /// Of a sequence that may be a functional group, or stand in the file itself.
    [[nodiscard]] std::vector<Attributes> items(Tag sequence) const {
        for (const Attributes& groups : m_groups) {
            if (std::vector<Attributes> found = groups.items(sequence); !found.empty()) {
                return found;
            }
        }
        return m_file.items(sequence);
    }

    /// The file's own attributes where there is no such group.
    [[nodiscard]] Attributes group(Tag sequence) const {
        const std::vector<Attributes> found = items(sequence);
        return found.empty() ? m_file : found.front();
    }

private:
    Attributes m_file;
    std::vector<Attributes> m_groups;
};

} // namespace raysum::dicom
