#pragma once

#include "core/compute/ComputeContext.h"
#include "core/compute/VolumeCache.h"
#include "operations/display/IncrementalReconstruction.h"

#include <shared_mutex>

namespace raysum {

/// How an overlay, a label map or a measured scan makes its images. What is unset is as for a plain volume.
struct LayerMethod {
    std::function<ImagePtr(Backend&, const UploadedVolume&, const ProjectionRequest&,
                           std::optional<AnatomicalDirection> side, const Progress&)>
        project;
    std::optional<ImageGeometry> base;
    bool hasContrast = true; ///< Otherwise its images have no sample of values.
    /// For a measured scan, which has no voxels: it makes all images.
    std::function<DisplayImage(Backend&, const ImageRequest&, const Progress&)> makeScanImage;
};

/// Requests that are equal after this have one automatic contrast. It leaves out a projection's angle.
ImageRequest contrastKey(ImageRequest request);

/// Makes the display images of one volume. Two threads may use it, as long as each role stays on one of them.
class ImageProducer {
public:
    using Work = std::function<void(Backend&, const UploadedVolume&)>;

    /// It takes the device memory of `previous` before it uses any, or its upload if the voxels are the same.
    ImageProducer(Volume volume, ImagePtr onGpu, BackendChoice backend, WarningSink warn,
                  std::shared_ptr<ImageProducer> previous = nullptr, LayerMethod method = {});

    /// Runs `work` on the selected voxels, and again on the CPU if the GPU fails. Throws Error for a scan.
    void use(const Selection& selection, const Progress& progress, const Work& work,
             PaddingRule padding = PaddingRule::AsStored);

    /// With `heldSample` it takes no sample of the values, which costs several times as much as the image.
    [[nodiscard]] DisplayImage make(const ImageRequest& request, const Progress& progress,
                                    const std::shared_ptr<const ValueSample>& heldSample = nullptr);
    [[nodiscard]] DisplayImage makePreview(const ImageRequest& request, const Volume& downsampled,
                                           const Progress& progress);

    /// How long the last true image of a role took, or has taken so far. Any thread may ask.
    [[nodiscard]] double effortMs(ImageRole role) const { return m_effortMs.at(static_cast<std::size_t>(role)); }

private:
    using Project = std::function<ImagePtr(const ProjectionRequest&, const Progress&)>;

    /// Made by the first job, which has to wait for those of the previous producer.
    VolumeCache& cache();
    ImagePtr handOver(const Array& voxels);

    [[nodiscard]] Project projectorFor(Backend& backend, const UploadedVolume& volume,
                                       const ImageRequest& request) const;
    std::shared_ptr<const ValueSample> sampleOfVolume();
    void fill(DisplayImage& image, const ImageRequest& request, const Project& project, const Progress& progress);
    std::shared_ptr<const ValueSample> valueSample(const ImageRequest& request, const DisplayImage& image,
                                                   const ProjectFunction& project);

    Volume m_volume;
    LayerMethod m_method;
    ComputeContext m_context;
    std::array<std::atomic<double>, allImageRoles.size()> m_effortMs{};
    std::shared_mutex m_inUse;

    std::mutex m_mutex; ///< For the next four.
    ImagePtr m_onGpu;
    std::shared_ptr<ImageProducer> m_previous;
    std::optional<VolumeCache> m_cache;
    std::shared_ptr<const ValueSample> m_sampleOfVolume;

    IncrementalReconstruction m_reconstruction;

    /// The projection keeps one contrast while only its angle changes.
    struct KeptSample {
        ImageRequest key;
        std::shared_ptr<const ValueSample> sample;
        bool isOfPreview = false;
    };
    std::vector<KeptSample> m_keptSamples; ///< The oldest first.
};

} // namespace raysum
