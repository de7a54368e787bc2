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
        // An older picture would now pass for that of the controls.
        if (channel >= 0) {
            m_images.erase(static_cast<ImageRole>(channel));
            emit changed(static_cast<ImageRole>(channel));
        }
    });
}

void ImageScheduler::setVolume(const Volume& volume) {
    m_jobs.cancelAll();
    m_imageRequests.clear();
    m_wanted.clear();
    m_means.reset();
    m_previewed.clear();

    const auto warn = [this](const std::string& message) {
        QMetaObject::invokeMethod(this, [this, message] {
            // The CPU has taken over, and the other pictures still lie on the device.
            for (const auto& [kind, imageRequest] : std::exchange(m_imageRequests, {})) {
                request(imageRequest);
            }
            emit warned(QString::fromStdString(message));
        });
    };
    auto previous = std::exchange(m_producer, std::make_shared<ImageProducer>(ComputeContext(volume, m_backend, warn)));
    // A job of its own, or each move of a slider would cancel a long upload and start it again.
    m_jobs.submit(static_cast<int>(Channel::Upload), Priority::Interactive, tr("Preparing the volume"),
                  [previous = std::move(previous), producer = m_producer](const Progress& progress) {
                      if (previous) {
                          previous->release();
                      }
                      producer->engine().use(progress, [](Projector&) {});
                      return [] {};
                  });
}

void ImageScheduler::measure(Channel channel, Measuring work) {
    m_jobs.submit(static_cast<int>(channel), Priority::Background, tr("Measuring"),
                  [producer = m_producer, work = std::move(work)](const Progress& progress) {
                      JobRunner::Completion completion;
                      const Volume& volume = producer->engine().volume();
                      producer->engine().use(progress, [&](Projector& projector) {
                          completion = work(*measurerOf(projector, volume), volume, progress);
                      });
                      return completion;
                  });
}

void ImageScheduler::updateRequests(const std::vector<ImageRequest>& imageRequests) {
    m_wanted = imageRequests;
    for (ImageRequest imageRequest : imageRequests) {
        imageRequest.memory = imageRequest.kind == ImageRole::Profile ? MemorySpace::Host : m_memory;
        request(imageRequest);
    }
    for (const ImageRole kind : allImageRoles) {
        if (std::ranges::count(imageRequests, kind, &ImageRequest::kind) == 0) {
            m_jobs.cancel(static_cast<int>(kind));
            m_imageRequests.erase(kind);
            m_previewed.erase(kind);
            m_images.erase(kind);
        }
    }
}

void ImageScheduler::request(const ImageRequest& imageRequest) {
    if (const auto last = m_imageRequests.find(imageRequest.kind);
        last != m_imageRequests.end() && last->second == imageRequest) {
        return;
    }
    m_imageRequests[imageRequest.kind] = imageRequest;
    const bool preview = m_means && imageRequest.selection == Selection() &&
                         imageRequest.artifacts == ScanArtifacts() && imageRequest.kind != ImageRole::Slice &&
                         m_producer->effortMs(imageRequest.kind) > slowMs;
    if (!preview) {
        m_previewed.erase(imageRequest.kind);
    } else if (m_previewed.insert(imageRequest.kind).second) {
        m_jobs.cancel(static_cast<int>(imageRequest.kind)); // A true picture on its way would hold the preview up.
    }
    m_rest.start(restMs);
    submit(imageRequest, preview);
}

void ImageScheduler::refine() {
    for (const ImageRole kind : std::exchange(m_previewed, {})) {
        submit(m_imageRequests.at(kind), false);
    }
}

void ImageScheduler::submit(const ImageRequest& imageRequest, bool preview) {
    const bool sinogram = imageRequest.kind == ImageRole::Sinogram || imageRequest.kind == ImageRole::Reconstruction;
    m_jobs.submit(static_cast<int>(imageRequest.kind), sinogram ? Priority::Background : Priority::Interactive,
                  sinogram ? tr("Computing the sinogram") : tr("Projecting"),
                  [this, imageRequest, producer = m_producer,
                   means = preview ? m_means : std::nullopt](const Progress& progress) {
                      return [this, kind = imageRequest.kind,
                              displayImage = means ? producer->makePreview(imageRequest, *means, progress)
                                                   : producer->make(imageRequest, progress)] {
                          m_images[kind] = displayImage;
                          emit changed(kind);
                      };
                  });
}

void ImageScheduler::remakeLost() {
    for (const auto& [kind, imageRequest] : m_imageRequests) {
        if (!isPending(kind) && isLost(displayImage(kind))) {
            submit(imageRequest, false);
        }
    }
}

void ImageScheduler::giveUpInterop() {
    m_memory = MemorySpace::Host;
    updateRequests(std::vector(m_wanted));
}

void ImageScheduler::cancel() {
    for (const ImageRole kind : allImageRoles) {
        if ((isPending(kind) || m_previewed.contains(kind)) && m_images.erase(kind) > 0) {
            emit changed(kind);
        }
    }
    m_jobs.cancelAll();
    m_imageRequests.clear();
    m_previewed.clear();
}

const DisplayImage* ImageScheduler::displayImage(ImageRole kind) const {
    const auto found = m_images.find(kind);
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
