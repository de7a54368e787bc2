#include "gpu/transfer/Streamer.h"

#include "core/projection/Parts.h"
#include "gpu/kernels/sinograms/Sinogram.h"

#include <algorithm>
#include <future>

namespace raysum::gpu {
namespace {

/// A box of voxels and what is asked of it. The results of a task's pieces follow each other in its own.
struct Piece {
    Box box;
    Request request;
    std::size_t resultBytes = 0;
};

std::size_t paddedBytes(const Box& box, ValueType type) {
    return byteCountOf(paddedGrid(sizeOf(box), type));
}

/// The order of a sum along x depends on where packets start, so the box must start where one does in the volume.
void startOnPacket(Part& part, ValueType type) {
    if (auto* along = std::get_if<AxisRequest>(&part.request); along != nullptr && along->axis == Axis::X) {
        const std::int64_t lead = part.box.x.begin % (packetBytes / static_cast<std::int64_t>(bytesPerValue(type)));
        part.box.x.begin -= lead;
        along->slab = {lead, lead + along->slab.count()};
    }
}

std::vector<Part> partsWithin(const Request& request, const Array& voxels, std::size_t voxelBytes,
                              std::int64_t mostRows) {
    const auto mostVoxels = static_cast<std::int64_t>(voxelBytes / bytesPerValue(voxels.type()));
    const auto* sinogram = std::get_if<SinogramRequest>(&request);
    const std::int64_t group = sinogram != nullptr ? SliceBundles::fullDepth : 1;
    while (true) {
        std::vector<Part> parts = splitRequest(sizeOf(voxels), request, mostVoxels, mostRows);
        for (Part& part : parts) {
            startOnPacket(part, voxels.type());
        }
        if (sinogram != nullptr && !sinogram->eachSlice) {
            return parts;
        }
        // Padding makes a part larger than its voxels, and a sweep wants whole bundles.
        const std::int64_t rows = parts.front().rows.count();
        const std::int64_t rowBytes =
            ceilDivide(static_cast<std::int64_t>(paddedBytes(parts.front().box, voxels.type())), rows);
        mostRows = itemsWithin(std::min(static_cast<std::int64_t>(voxelBytes), rows * rowBytes), rowBytes,
                               parts.back().rows.end, group);
        if (mostRows == rows) {
            return parts;
        }
    }
}

/// For one slice, whose sinogram is too large by itself.
void addAngleRanges(std::vector<Piece>& pieces, const Part& part, std::size_t resultBytes) {
    SinogramRequest request = std::get<SinogramRequest>(part.request);
    const std::vector<double> anglesDeg = std::move(request.anglesDeg);
    const std::size_t angleBytes = byteCountOf({request.detector.binCount}, sizeof(float));
    const std::int64_t step = std::max<std::int64_t>(
        anglesPerGroup, itemsWithin(static_cast<std::int64_t>(resultBytes), static_cast<std::int64_t>(angleBytes),
                                    std::ssize(anglesDeg), anglesPerGroup));
    for (auto first = anglesDeg.begin(); first != anglesDeg.end();) {
        const auto end = std::ranges::next(first, step, anglesDeg.end());
        request.anglesDeg = {first, end};
        pieces.push_back({part.box, request, request.anglesDeg.size() * angleBytes});
        first = end;
    }
}

std::vector<Piece> piecesWithin(const Task& task, const Array& voxels, std::size_t voxelBytes,
                                std::size_t resultBytes) {
    const std::size_t rowBytes =
        byteCountOf({task.resultShape.begin() + 1, task.resultShape.end()}, bytesPerValue(task.resultType));
    std::vector<Piece> pieces;
    for (Part& part :
         partsWithin(task.request, voxels, voxelBytes, static_cast<std::int64_t>(resultBytes / rowBytes))) {
        const std::size_t partBytes = byteCountOf({part.rows.count()}, rowBytes);
        if (partBytes > resultBytes && std::holds_alternative<SinogramRequest>(part.request)) {
            addAngleRanges(pieces, part, resultBytes);
        } else {
            pieces.push_back({part.box, std::move(part.request), partBytes});
        }
    }
    return pieces;
}

/// The device memory of one piece.
struct Berth {
    std::shared_ptr<std::byte> voxels;
    std::shared_ptr<std::byte> result;
};

} // namespace

// Two pieces' voxels, two results and the kernels' working memory add up to the whole.
Streamer::Streamer(const Pools& pools, std::size_t byteCount)
    : m_pool(pools.device), m_voxelBytes(byteCount / 4), m_resultBytes(byteCount / 8),
      m_runner(pools.device, byteCount / 4), m_inbound(pools.pinned, m_voxelBytes),
      m_outbound(pools.pinned, m_resultBytes) {}

Array Streamer::run(const Task& task, const Array& voxels, const Progress& progress) const {
    const std::vector<Piece> pieces = piecesWithin(task, voxels, m_voxelBytes, m_resultBytes);

    // The first piece is the largest. Smaller ones borrow the full size too, so that all tasks reuse the same buffers.
    std::vector<Berth> berths(std::min<std::size_t>(pieces.size(), 2));
    for (Berth& berth : berths) {
        berth.voxels = m_pool.lendBytes(std::max(m_voxelBytes, paddedBytes(pieces.front().box, voxels.type())),
                                        "a slab of the volume");
        berth.result = m_pool.lendBytes(std::max(m_resultBytes, pieces.front().resultBytes), "a part of the result");
    }
    Array values(task.resultShape, task.resultType);
    const auto upload = [&](std::size_t index) {
        m_inbound.upload(voxels, pieces[index].box, berths[index % 2].voxels.get(), ignoreProgress);
    };
    auto downloadNext = [&, next = values.bytes()](std::size_t index) mutable {
        m_outbound.download(berths[index % 2].result.get(), pieces[index].resultBytes, next);
        next += pieces[index].resultBytes;
    };

    upload(0);
    Task ofPiece = task;
    const auto share = [&](std::size_t index) {
        return static_cast<double>(index) / static_cast<double>(pieces.size());
    };
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        if (index > 0) {
            progress(share(index));
        }
        // These wait for their threads when an exception passes.
        std::vector<std::future<void>> copies;
        if (index + 1 < pieces.size()) {
            copies.push_back(std::async(std::launch::async, upload, index + 1));
        }
        if (index > 0) {
            copies.push_back(std::async(std::launch::async, std::ref(downloadNext), index - 1));
        }
        const Berth& berth = berths[index % 2];
        ofPiece.request = pieces[index].request;
        m_runner.run(ofPiece, paddedGrid(sizeOf(pieces[index].box), voxels.type(), berth.voxels.get()),
                     berth.result.get(), partOf(progress, {share(index), share(index + 1)}));
        std::ranges::for_each(copies, &std::future<void>::get);
    }
    downloadNext(pieces.size() - 1);
    return values;
}

} // namespace raysum::gpu
