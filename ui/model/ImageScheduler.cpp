#include "ui/model/ImageScheduler.h"

#include "core/Error.h"

namespace raysum {
namespace {

constexpr double slowMs = 70;
constexpr int restMs = 200;

/// Whether its values were on a device that has failed since.
bool isLost(const DisplayImage* displayImage) {
    try {
        if (displayImage != nullptr && displayImage->backend == BackendKind::Cuda) {
            (void)displayImage->result->valueAt(0);
        }
        return false;
    } catch (const DeviceError&) {
        return true;
    }
}

} // namespace

ImageScheduler::ImageScheduler(BackendChoice backend) : m_backend(std::move(backend)) {
    m_rest.setSingleShot(true);
    connect(&m_rest, &QTimer::timeout, this, &ImageScheduler::refine);
    connect(&m_jobs, &JobRunner::failed, this, [this](int channel) {
        // An older image would now pass for that of the controls.
        if (channel >= 0) {
            m_images.erase(static_cast<ImageRole>(channel));
            if (!isPending(static_cast<ImageRole>(channel))) {
                m_imageRequests.erase(static_cast<ImageRole>(channel)); // So that the next change asks for it again.
                m_previewed.erase(static_cast<ImageRole>(channel));
            }
            emit changed(static_cast<ImageRole>(channel));
        }
    });
}

void ImageScheduler::setVolume(const Volume& volume, ImagePtr onGpu) {
    m_jobs.cancelAll();
    m_imageRequests.clear();
    m_wanted.clear();
    m_means.reset();
    m_previewed.clear();

    const auto warn = [this](const std::string& message) {
        QMetaObject::invokeMethod(this, [this, message] {
            // The CPU has taken over, and the other images still lie on the device.
            for (const auto& [role, imageRequest] : std::exchange(m_imageRequests, {})) {
                request(imageRequest);
            }
            emit warned(QString::fromStdString(message));
        });
    };
    m_producer = std::make_shared<ImageProducer>(volume, std::move(onGpu), m_backend, warn, std::move(m_producer));
    // A job of its own, or each move of a slider would cancel a long upload and start it again.
    m_jobs.submit(static_cast<int>(Channel::Upload), Priority::Interactive, tr("Preparing the volume"),
                  [producer = m_producer](const Progress& progress) {
                      producer->use({}, progress, [](Backend&, const UploadedVolume&) {});
                      return [] {};
                  });
}

void ImageScheduler::measure(Channel channel, Measurement work) {
    m_jobs.submit(static_cast<int>(channel), Priority::Batch, tr("Measuring"),
                  [producer = m_producer, work = std::move(work)](const Progress& progress) {
                      JobRunner::Completion completion;
                      producer->use({}, progress, [&](Backend& backend, const UploadedVolume& volume) {
                          completion = work(backend, volume, progress);
                      });
                      return completion;
                  });
}

void ImageScheduler::updateRequests(const std::vector<ImageRequest>& imageRequests) {
    m_wanted = imageRequests;
    for (ImageRequest imageRequest : imageRequests) {
        imageRequest.memory = imageRequest.role == ImageRole::Profile ? MemorySpace::Host : m_memory;
        request(imageRequest);
    }
    for (const ImageRole role : allImageRoles) {
        if (std::ranges::count(imageRequests, role, &ImageRequest::role) == 0) {
            m_jobs.cancel(static_cast<int>(role));
            m_imageRequests.erase(role);
            m_previewed.erase(role);
            m_images.erase(role);
        }
    }
}

void ImageScheduler::request(const ImageRequest& imageRequest) {
    if (const auto last = m_imageRequests.find(imageRequest.role);
        last != m_imageRequests.end() && last->second == imageRequest) {
        return;
    }
    m_imageRequests[imageRequest.role] = imageRequest;
    const bool preview = m_means && imageRequest.selection == Selection() &&
                         imageRequest.artifacts == ScanArtifacts() && imageRequest.role != ImageRole::Slice &&
                         m_producer->effortMs(imageRequest.role) > slowMs;
    if (!preview) {
        m_previewed.erase(imageRequest.role);
    } else if (m_previewed.insert(imageRequest.role).second) {
        m_jobs.cancel(static_cast<int>(imageRequest.role)); // A true image on its way would hold the preview up.
    }
    m_rest.start(restMs);
    submit(imageRequest, preview);
}

void ImageScheduler::refine() {
    for (const ImageRole role : std::exchange(m_previewed, {})) {
        submit(m_imageRequests.at(role), false);
    }
}

void ImageScheduler::submit(const ImageRequest& imageRequest, bool preview) {
    const bool sinogram = imageRequest.role == ImageRole::Sinogram || imageRequest.role == ImageRole::Reconstruction;
    m_jobs.submit(static_cast<int>(imageRequest.role), sinogram ? Priority::Batch : Priority::Interactive,
                  sinogram ? tr("Computing the sinogram") : tr("Projecting"),
                  [this, imageRequest, producer = m_producer,
                   means = preview ? m_means : std::nullopt](const Progress& progress) {
                      return [this, role = imageRequest.role,
                              displayImage = means ? producer->makePreview(imageRequest, *means, progress)
                                                   : producer->make(imageRequest, progress)] {
                          m_images[role] = displayImage;
                          emit changed(role);
                      };
                  });
}

void ImageScheduler::recomputeLost() {
    for (const auto& [role, imageRequest] : m_imageRequests) {
        if (!isPending(role) && isLost(displayImage(role))) {
            submit(imageRequest, false);
        }
    }
}

void ImageScheduler::disableInterop() {
    m_memory = MemorySpace::Host;
    updateRequests(std::vector(m_wanted));
}

void ImageScheduler::cancel() {
    for (const ImageRole role : allImageRoles) {
        if ((isPending(role) || m_previewed.contains(role)) && m_images.erase(role) > 0) {
            emit changed(role);
        }
    }
    m_jobs.cancelAll();
    m_imageRequests.clear();
    m_previewed.clear();
}

const DisplayImage* ImageScheduler::displayImage(ImageRole role) const {
    const auto found = m_images.find(role);
    return found == m_images.end() ? nullptr : &found->second;
}

QString ImageScheduler::displayPath() const {
    const DisplayImage* shown = displayImage(ImageRole::Projection);
    if (shown == nullptr || shown->backend == BackendKind::Cpu) {
        return "cpu";
    }
    return shown->pixels.memory == MemorySpace::Device ? "interop" : "copy";
}

} // namespace raysum
