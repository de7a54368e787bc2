#include "operations/Convert.h"

#include "app/commands/CommandRun.h"
#include "app/commands/Commands.h"
#include "core/Format.h"

namespace raysum {

void runConvert(Command command, const VolumeSettings& settings) {
    CommandRun run(settings.runtime);
    const auto [image, counts] = convertVolume(command, settings, run.job());
    if (settings.output.json) {
        QJsonObject json = run.jsonOf(image, settings.output.path);
        if (counts) {
            json["placed"] = static_cast<qint64>(counts->placed);
            json["outside"] = static_cast<qint64>(counts->outside);
            json["empty"] = static_cast<qint64>(counts->empty);
            json["collisions"] = static_cast<qint64>(counts->collisions);
        }
        run.printJson(json);
    } else if (counts) {
        const Size3 size = sizeOf(image.shape);
        run.print(formatted("{} x {} x {} voxels: placed {}, outside {}, empty {}, collisions {}", size.x, size.y,
                            size.z, counts->placed, counts->outside, counts->empty, counts->collisions));
    }
}

} // namespace raysum
