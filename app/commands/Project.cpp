#include "operations/Project.h"

#include "app/commands/CommandRun.h"
#include "app/commands/Commands.h"

namespace raysum {

void runProject(Command command, const ProjectSettings& settings, const std::string& batchSource) {
    CommandRun run(settings.runtime, batchSource);
    const WrittenImage image = writeProjection(command, settings, run.job());
    if (settings.output.json) {
        run.printJson(run.jsonOf(image, settings.output.path));
    }
}

} // namespace raysum
