#include "operations/settings/SourceOptions.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace raysum {
namespace {

void addReadingOptions(OptionList& list, SourceSettings& source) {
    list.add("frame", source.frame, parser::integer("N", 0, largestIndex),
             "Frame, from 0, counted through all channels and time points");
    list.add("dataset", source.dataset, parser::text("PATH"), "Dataset of an HDF5 file (default: the largest)");
    list.add("level", source.level, parser::integer("N", 0, largestIndex),
             list.isFor({Command::Viewer})
                 ? "Level of an OME-Zarr pyramid, from 0 for the finest (default: the finest that fits)"
                 : "Level of an OME-Zarr pyramid, from 0 for the finest (default 0)");
    list.add("raw", source.raw, parser::rawLayout(), "Read a file that has no header");
    list.add("crop", source.crop, parser::box(), "Read only this box of x, y and z");
    if (list.isFor({Command::Reconstruct})) {
        return;
    }
    list.add("series", source.series, parser::integer("N", 0, largestIndex),
             "Series of a DICOM folder, largest first, or image of an OME-Zarr, from 0");
    list.add("spacing", source.spacingMm, parser::spacing(), "Voxel size in mm, in place of the file's");
    list.add("downsample", source.downsample, parser::integer("N", 1, 4096),
             "Read the means of blocks of N x N x N voxels, after any crop");
    list.add("as-stored", source.asStored, parser::flag(), "Do not resample tilted or unevenly spaced slices");
    list.add("remove-table", source.removesTable, parser::flag(), "Set all but the patient to -1000 in a CT");
}

std::optional<Drawing> parseDrawing(std::string_view text) {
    const auto isPosition = [](double value) { return std::abs(value) <= largestIndex; };
    Drawing drawing;
    for (const auto& numbers : parser::numberLists().parse(text).value_or(std::vector<std::vector<double>>())) {
        if (numbers.size() < 4 || numbers.size() % 2 != 0 || std::abs(numbers[0]) > std::numeric_limits<float>::max() ||
            numbers[1] <= 0 || !std::all_of(numbers.begin() + 1, numbers.end(), isPosition)) {
            return std::nullopt;
        }
        Stroke& stroke = drawing.emplace_back(numbers[0], numbers[1]);
        for (std::size_t index = 2; index < numbers.size(); index += 2) {
            stroke.points.push_back({numbers[index], numbers[index + 1]});
        }
    }
    return drawing.empty() ? std::nullopt : std::optional(drawing);
}

std::string formatDrawing(const Drawing& drawing) {
    std::vector<std::vector<double>> lists;
    for (const Stroke& stroke : drawing) {
        std::vector<double>& numbers = lists.emplace_back(std::vector{stroke.value, stroke.radiusMm});
        for (const auto& [column, row] : stroke.points) {
            numbers.insert(numbers.end(), {column, row});
        }
    }
    return parser::numberLists().format(lists);
}

void addGridOptions(OptionList& list, SourceSettings& source) {
    if (list.isFor({Command::Remap})) {
        list.add("size", source.gridSize, parser::volumeSize(), "The result's voxels, with --matrix").excludes({"bin"});
        return;
    }
    const std::string prefix = list.isFor({Command::Grid}) ? "" : "grid-";
    list.add(prefix + "size", source.gridSize, parser::volumeSize(),
             "The voxels of a point list's grid (default: it fits the points)");
    list.add(prefix + "origin", source.gridOrigin, parser::position(),
             "The centre of that grid's first voxel (default: 0 with a size, else the lowest coordinates)");
}

} // namespace

void addOptions(OptionList& list, SourceSettings& source) {
    list.setSubject(Subject::Source);
    if (list.isFor({Command::Grid})) {
        list.add("spacing", source.spacingMm, parser::spacing(), "Voxel size in the units of the points (default 1)");
    } else {
        addReadingOptions(list, source);
    }
    if (!list.isFor({Command::Reconstruct})) {
        addGridOptions(list, source);
        list.add("bin", source.bin, parser::integer("N", 1, largestIndex), "Make one voxel of each block of N x N x N");
        list.add("collisions", source.collisions,
                 parser::choice<Aggregation>({"sum", "mean", "max", "min", "first", "last", "count"}),
                 "What a voxel gets that several values are sent to (default sum)");
    }
    if (!list.isFor({Command::Reconstruct, Command::Remap, Command::Grid})) {
        list.add(
            "draw", source.drawing,
            OptionParser<Drawing>{"V,MM,C,R,.../...",
                                  "a value, a radius, and the column and the row of each point, with / between strokes",
                                  parseDrawing, formatDrawing},
            "Paint a value with a radius through these points of a single slice; one point gives a disc");
    }
}

} // namespace raysum
