#pragma once

#include "ui/model/Session.h"

namespace raysum {

/// The pictures that people ask for by name. Each is a few ordinary settings, so saved views and commands need no word
/// for it.
enum class ProjectionPreset : std::uint8_t { Sum, Mip, MinIp, Radiograph };

/// The preset that describes the session's projection, whatever its direction, distances and contrast.
std::optional<ProjectionPreset> presetOf(const Session& session);

namespace edit {

/// Keeps the side that the projection is seen from, and makes its contrast automatic.
void applyPreset(Session& session, ProjectionPreset preset);

} // namespace edit
} // namespace raysum
