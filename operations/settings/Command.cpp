#include "operations/settings/Command.h"

#include <algorithm>
#include <array>

namespace raysum {

std::span<const CommandSpec> commandTable() {
    using enum Command;
    static constexpr auto table = std::to_array<CommandSpec>({
        {Viewer, "", "[SOURCE]", "Open the viewer"},
        {Info, "info", "SOURCE", "Describe a volume as it is stored"},
        {Convert, "convert", "SOURCE -o OUT", "Write a volume in another format, in its place in the world"},
        {Project, "project", "SOURCE... (--axis A | --angle DEG | --from SIDE) -o OUT",
         "Project a volume in one direction"},
        {Sinogram, "sinogram", "SOURCE... -o OUT", "Make the sinogram of a slice, a slab or all slices"},
        {Reconstruct, "reconstruct", "SOURCE -o OUT", "Reconstruct a measured scan or sinograms, by FBP, FDK or SIRT"},
        {Stats, "stats", "SOURCE...", "Measure, count and list the selected voxels"},
        {Remap, "remap", "SOURCE (--bin N | --matrix M --size X,Y,Z) -o OUT",
         "Bin a volume, or send it through a matrix"},
        {Grid, "grid", "POINTS.csv -o OUT", "Make a volume of a list of points"},
        {Screenshot, "screenshot", "[SOURCE...] -o OUT", "Draw the window, or one of its views, into a picture"},
        {Movie, "movie", "[SOURCE] -o OUT", "Record the window, or one of its views, over angles, time or slices"},
        {Bench, "bench", "", "Time the back end and check its results"},
        {Doctor, "doctor", "", "Say which GPU, driver and display path were found, and what to try"},
    });
    return table;
}

const CommandSpec& commandSpec(Command command) {
    return *std::ranges::find(commandTable(), command, &CommandSpec::command);
}

} // namespace raysum
