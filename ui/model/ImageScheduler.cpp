#include "ui/model/ImageScheduler.h"
#include "operations/reconstruction/LiveScan.h"

namespace raysum {
namespace {

constexpr int refineDelayMs = 200;

ImageRole roleOf(const LayerRequests& requests) {
    return requests.front().image.role;
}

} // namespace

ImageScheduler::ImageScheduler(BackendChoice backend)
    : m_producers(std::move(backend), [this](const std::string& message) {
          QMetaObject::invokeMethod(this, [this, message] { goOnWithCpu(message); });
      }) {
    m_refineTimer.setSingleShot(true);
    connect(&m_refineTimer, &QTimer::timeout, this, &ImageScheduler::refine);
    connect(&m_jobs, &JobRunner::failed, this, [this](int key) {
        // An older image would now pass for that of the controls.
        if (key >= 0) {
            m_images.erase(static_cast<ImageRole>(key));
            if (!isPending(static_cast<ImageRole>(key))) {
                m_requests.erase(static_cast<ImageRole>(key)); // So that the next change asks for it again.
                m_previewed.erase(static_cast<ImageRole>(key));
            }
            emit changed(static_cast<ImageRole>(key));
        }
    });
}

void ImageScheduler::setLayers(const std::vector<Layer>& layers, std::span<const OpenedVolume> opened) {
    if (!m_producers.holds(layers.front())) {
        m_jobs.cancelAll();
        m_requests.clear();
        m_previewed.clear();
        m_hasWarned = false;
    }
    // A job of its own, or each move of a slider would cancel a long upload and start it again.
    if (m_producers.setLayers(layers, opened)) {
        m_jobs.submit(static_cast<int>(JobKey::Upload), Priority::Interactive, tr("Preparing the volume"),
                      [upload = m_producers.uploadWork()](const Progress& progress) {
                          upload(progress);
                          return [] {};
                      });
    }
}

void ImageScheduler::setHoldsSamples(bool on) {
    m_producers.setHoldsSamples(on);
    if (!on) {
        for (const auto& [role, requests] : std::exchange(m_requests, {})) {
            submitIfChanged(requests, {});
        }
    }
}

void ImageScheduler::goOnWithCpu(const std::string& message) {
    // The other images still lie on the device.
    for (const auto& [role, requests] : std::exchange(m_requests, {})) {
        submitIfChanged(requests, {});
    }
    if (!std::exchange(m_hasWarned, true)) { // Each layer finds out on its own.
        emit warned(QString::fromStdString(message));
    }
}

void ImageScheduler::measure(JobKey key, Measurement work, std::optional<LayerId> layer) {
    m_jobs.submit(static_cast<int>(key), Priority::Batch, tr("Measuring"),
                  [producer = m_producers.producerOf(layer.value_or(m_wanted.front().front().layer)),
                   work = std::move(work)](const Progress& progress) {
                      JobRunner::Completion completion;
                      producer->use({}, progress, [&](Backend& backend, const UploadedVolume& volume) {
                          completion = work(backend, volume, progress);
                      });
                      return completion;
                  });
}

void ImageScheduler::updateRequests(std::vector<LayerRequests> requests) {
    m_wanted = std::move(requests);
    for (LayerRequests& ofRole : m_wanted) {
        for (LayerRequest& request : ofRole) {
            request.image.memory = request.image.role == ImageRole::Profile ? MemorySpace::Host : m_memory;
        }
        submitIfChanged(ofRole, layerImages(roleOf(ofRole)));
    }
    for (const ImageRole role : allImageRoles) {
        if (std::ranges::count(m_wanted, role, roleOf) == 0) {
            m_jobs.cancel(static_cast<int>(role));
            m_requests.erase(role);
            m_previewed.erase(role);
            m_images.erase(role);
        }
    }
}

void ImageScheduler::submitIfChanged(const LayerRequests& requests, const LayerImages& kept) {
    const ImageRole role = roleOf(requests);
    const auto last = m_requests.find(role);
    if (last != m_requests.end() && last->second == requests) {
        return;
    }
    if (last != m_requests.end() && haveSameScanValues(last->second.front().image, requests.front().image)) {
        last->second = requests;
        followScanGeometry(role);
        return;
    }
    m_requests[role] = requests;
    const bool preview = m_producers.wantsPreview(requests, kept);
    if (!preview) {
        m_previewed.erase(role);
    } else if (m_previewed.insert(role).second) {
        m_jobs.cancel(static_cast<int>(role)); // A true image on its way would hold the preview up.
    }
    m_refineTimer.start(refineDelayMs);
    submit(requests, kept, preview);
}

void ImageScheduler::refine() {
    for (const ImageRole role : std::exchange(m_previewed, {})) {
        submit(m_requests.at(role), layerImages(role), false);
    }
}

void ImageScheduler::submit(const LayerRequests& requests, const LayerImages& kept, bool preview) {
    const ImageRole role = roleOf(requests);
    const bool sinogram = role == ImageRole::Sinogram || role == ImageRole::Reconstruction;
    const bool reconstructs = role == ImageRole::Slice && requests.front().image.ofScan;
    m_jobs.submit(
        static_cast<int>(role), sinogram || role == ImageRole::Fourier ? Priority::Batch : Priority::Interactive,
        sinogram ? tr("Computing the sinogram") : (reconstructs ? tr("Reconstructing the slice") : tr("Projecting")),
        [this, role, time = m_time, make = m_producers.imageWork(requests, kept, preview)](const Progress& progress) {
            return [this, role, time, images = make(progress)] {
                m_times.at(static_cast<std::size_t>(role)) = time;
                take(role, images);
            };
        });
}

void ImageScheduler::take(ImageRole role, const LayerImages& images) {
    m_images[role] = images;
    followScanGeometry(role);
    if (const DisplayImage& image = images.front().image; !isPending(role) && m_requests.contains(role)) {
        if (image.isPartial) {
            submit(m_requests.at(role), {}, false);
        } else if (image.holdsContrast) { // At rest it gets its own, so that no picture depends on those before it.
            m_previewed.insert(role);
            m_refineTimer.start(refineDelayMs);
        }
    }
    emit changed(role);
}

void ImageScheduler::followScanGeometry(ImageRole role) {
    const auto shown = m_images.find(role);
    const auto wanted = m_requests.find(role);
    if (shown != m_images.end() && wanted != m_requests.end() &&
        haveSameScanValues(shown->second.front().request, wanted->second.front().image)) {
        placeScanImage(shown->second.front().image, wanted->second.front().image);
    }
}

void ImageScheduler::recomputeLost() {
    for (const auto& [role, requests] : m_requests) {
        if (!isPending(role) && std::ranges::any_of(layerImages(role), isLost)) {
            submit(requests, {}, false);
        }
    }
}

void ImageScheduler::disableInterop() {
    m_memory = MemorySpace::Host;
    updateRequests(m_wanted);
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
    const LayerImages& images = layerImages(role);
    return images.empty() ? nullptr : &images.front().image;
}

const LayerImages& ImageScheduler::layerImages(ImageRole role) const {
    static const LayerImages none;
    const auto found = m_images.find(role);
    return found == m_images.end() ? none : found->second;
}

bool ImageScheduler::isOutdated(ImageRole role) const {
    const LayerImages& shown = layerImages(role);
    const auto wanted = m_requests.find(role);
    return isPending(role) &&
           (shown.empty() || timeOf(role) != m_time ||
            (wanted != m_requests.end() && shown.front().volume.lock() != wanted->second.front().volume));
}

bool ImageScheduler::hasCurrentContrast(ImageRole role) const {
    const auto wanted = m_requests.find(role);
    return wanted != m_requests.end() &&
           (!isPending(role) || std::ranges::equal(layerImages(role), wanted->second,
                                                   [](const LayerImage& shown, const LayerRequest& next) {
                                                       return contrastKey(shown.request) == contrastKey(next.image);
                                                   }));
}

QString ImageScheduler::displayPath(ImageRole role) const {
    const DisplayImage* shown = displayImage(role);
    if (shown == nullptr || shown->backend == BackendKind::Cpu) {
        return "cpu";
    }
    return shown->pixels.memory == MemorySpace::Device ? "interop" : "copy";
}

} // namespace raysum
