#include "ui/model/ImageScheduler.h"

#include "core/Error.h"

namespace raysum {
namespace {

constexpr double slowMs = 70;
constexpr int refineDelayMs = 200;

/// Whether its values were on a device that has failed since.
bool isLost(const DisplayImage* image) {
    try {
        if (image != nullptr && image->backend == BackendKind::Cuda) {
            (void)image->result->valueAt(0);
        }
        return false;
    } catch (const DeviceError&) {
        return true;
    }
}

} // namespace

ImageScheduler::ImageScheduler(BackendChoice backend) : m_backend(std::move(backend)) {
    m_refineTimer.setSingleShot(true);
    connect(&m_refineTimer, &QTimer::timeout, this, &ImageScheduler::refine);
    connect(&m_jobs, &JobRunner::failed, this, [this](int channel) {
        // An older image would now pass for that of the controls.
        if (channel >= 0) {
            m_images.erase(static_cast<ImageRole>(channel));
            if (!isPending(static_cast<ImageRole>(channel))) {
                m_requests.erase(static_cast<ImageRole>(channel)); // So that the next change asks for it again.
                m_previewed.erase(static_cast<ImageRole>(channel));
            }
            emit changed(static_cast<ImageRole>(channel));
        }
    });
}

void ImageScheduler::setVolume(const Volume& volume, ImagePtr onGpu) {
    m_jobs.cancelAll();
    m_requests.clear();
    m_wanted.clear();
    m_means.reset();
    m_previewed.clear();

    const auto warn = [this](const std::string& message) {
        QMetaObject::invokeMethod(this, [this, message] {
            // The CPU has taken over, and the other images still lie on the device.
            for (const auto& [role, request] : std::exchange(m_requests, {})) {
                submitIfChanged(request);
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

void ImageScheduler::updateRequests(const std::vector<ImageRequest>& requests) {
    m_wanted = requests;
    for (ImageRequest request : requests) {
        request.memory = request.role == ImageRole::Profile ? MemorySpace::Host : m_memory;
        submitIfChanged(request);
    }
    for (const ImageRole role : allImageRoles) {
        if (std::ranges::count(requests, role, &ImageRequest::role) == 0) {
            m_jobs.cancel(static_cast<int>(role));
            m_requests.erase(role);
            m_previewed.erase(role);
            m_images.erase(role);
        }
    }
}

void ImageScheduler::submitIfChanged(const ImageRequest& request) {
    if (const auto last = m_requests.find(request.role); last != m_requests.end() && last->second == request) {
        return;
    }
    m_requests[request.role] = request;
    const bool preview = m_means && request.selection == Selection() && request.artifacts == ScanArtifacts() &&
                         request.role != ImageRole::Slice && m_producer->effortMs(request.role) > slowMs;
    if (!preview) {
        m_previewed.erase(request.role);
    } else if (m_previewed.insert(request.role).second) {
        m_jobs.cancel(static_cast<int>(request.role)); // A true image on its way would hold the preview up.
    }
    m_refineTimer.start(refineDelayMs);
    submit(request, preview);
}

void ImageScheduler::refine() {
    for (const ImageRole role : std::exchange(m_previewed, {})) {
        submit(m_requests.at(role), false);
    }
}

void ImageScheduler::submit(const ImageRequest& request, bool preview) {
    const bool sinogram = request.role == ImageRole::Sinogram || request.role == ImageRole::Reconstruction;
    m_jobs.submit(
        static_cast<int>(request.role), sinogram ? Priority::Batch : Priority::Interactive,
        sinogram ? tr("Computing the sinogram") : tr("Projecting"),
        [this, request, producer = m_producer, means = preview ? m_means : std::nullopt](const Progress& progress) {
            return
                [this, role = request.role,
                 image = means ? producer->makePreview(request, *means, progress) : producer->make(request, progress)] {
                    m_images[role] = image;
                    emit changed(role);
                };
        });
}

void ImageScheduler::recomputeLost() {
    for (const auto& [role, request] : m_requests) {
        if (!isPending(role) && isLost(displayImage(role))) {
            submit(request, false);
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
    m_requests.clear();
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
