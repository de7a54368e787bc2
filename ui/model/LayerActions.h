#pragma once

#include "ui/model/Session.h"

namespace raysum {

/// The layer that a view's contrast controls act on: the selected one, or the active channel where that has no window
/// in the view.
const Layer& contrastLayer(const Session& session, ViewName view);

/// Whether that layer has a window and colours of its own, and not those of the view's display settings.
bool contrastIsOfStyle(const Session& session, ViewName view);

/// That layer's window. None where it is automatic.
std::optional<Interval> givenWindow(const Session& session, ViewName view);

/// Changes of the list of layers, and of how one is shown.
namespace edit {

/// Both read the file in the background. Adding an overlay selects it, and new labels replace the old ones.
void addOverlay(Session& session, const std::string& path);
void setLabels(Session& session, const std::string& path);
/// Channels cannot be removed.
void removeLayer(Session& session, LayerId layer);
/// Shows an overlay's file as labels, or the reverse.
void switchLayerKind(Session& session, LayerId layer);

/// Opens the source again with all its channels, or with one frame.
void showChannels(Session& session, bool all);

void setHidden(Session& session, LayerId layer, bool hidden);
void setOpacity(Session& session, LayerId layer, double opacity);
/// Does nothing for a layer without a style.
void changeStyle(Session& session, LayerId layer, const std::function<void(LayerStyle&)>& change);
/// Its values become another quantity, so its windows become automatic.
void setLayerMode(Session& session, LayerId layer, std::optional<ProjectionMode> mode);

/// Of contrastLayer(). None makes it automatic.
void setLayerWindow(Session& session, ViewName view, const std::optional<Interval>& window);

/// The picked labels are measured, and projected too unless the user has chosen otherwise for another selection.
void pickLabels(Session& session, std::vector<std::int64_t> picked);

} // namespace edit
} // namespace raysum
