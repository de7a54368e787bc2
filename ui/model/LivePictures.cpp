#include "ui/model/LivePictures.h"

#include "core/Error.h"

namespace raysum {
namespace {

constexpr double slowMs = 70;
constexpr int restMs = 200;

/// Whether its values were on a device that has failed since.
bool isLost(const Picture* picture) {
    try {
        if (picture != nullptr && picture->backend == Backend::Cuda) {
            (void)picture->result->valueAt(0);
        }
        return false;
    } catch (const DeviceError&) {
        return true;
    }
}

} // namespace

LivePictures::LivePictures(BackendChoice backend) : m_backend(std::move(backend)) {
    m_rest.setSingleShot(true);
    connect(&m_rest, &QTimer::timeout, this, &LivePictures::refine);
    connect(&m_jobs, &Jobs::failed, this, [this](int channel) {
        // An older picture would now pass for that of the controls.
        if (channel >= 0) {
            m_pictures.erase(static_cast<PictureKind>(channel));
            emit changed(static_cast<PictureKind>(channel));
        }
    });
}

void LivePictures::setVolume(const Volume& volume) {
    m_jobs.cancelAll();
    m_orders.clear();
    m_wanted.clear();
    m_means.reset();
    m_previewed.clear();

    const auto warn = [this](const std::string& message) {
        QMetaObject::invokeMethod(this, [this, message] {
            // The CPU has taken over, and the other pictures still lie on the device.
            for (const auto& [kind, order] : std::exchange(m_orders, {})) {
                request(order);
            }
            emit warned(QString::fromStdString(message));
        });
    };
    auto previous = std::exchange(m_maker, std::make_shared<PictureMaker>(Engine(volume, m_backend, warn)));
    // A job of its own, or each move of a slider would cancel a long upload and start it again.
    m_jobs.submit(static_cast<int>(Channel::Upload), Urgency::Interactive, tr("Preparing the volume"),
                  [previous = std::move(previous), maker = m_maker](const Progress& progress) {
                      if (previous) {
                          previous->release();
                      }
                      maker->engine().use(progress, [](Projector&) {});
                      return [] {};
                  });
}

void LivePictures::measure(Channel channel, Measuring work) {
    m_jobs.submit(static_cast<int>(channel), Urgency::Background, tr("Measuring"),
                  [maker = m_maker, work = std::move(work)](const Progress& progress) {
                      Jobs::Delivery delivery;
                      const Volume& volume = maker->engine().volume();
                      maker->engine().use(progress, [&](Projector& projector) {
                          delivery = work(*measurerOf(projector, volume), volume, progress);
                      });
                      return delivery;
                  });
}

void LivePictures::follow(const std::vector<PictureOrder>& orders) {
    m_wanted = orders;
    for (PictureOrder order : orders) {
        order.memory = order.kind == PictureKind::Profile ? Memory::Host : m_memory;
        request(order);
    }
    for (const PictureKind kind : allPictureKinds) {
        if (std::ranges::count(orders, kind, &PictureOrder::kind) == 0) {
            m_jobs.cancel(static_cast<int>(kind));
            m_orders.erase(kind);
            m_previewed.erase(kind);
            m_pictures.erase(kind);
        }
    }
}

void LivePictures::request(const PictureOrder& order) {
    if (const auto last = m_orders.find(order.kind); last != m_orders.end() && last->second == order) {
        return;
    }
    m_orders[order.kind] = order;
    const bool preview = m_means && order.selection == Selection() && order.faults == Faults() &&
                         order.kind != PictureKind::Slice && m_maker->effortMs(order.kind) > slowMs;
    if (!preview) {
        m_previewed.erase(order.kind);
    } else if (m_previewed.insert(order.kind).second) {
        m_jobs.cancel(static_cast<int>(order.kind)); // A true picture on its way would hold the preview up.
    }
    m_rest.start(restMs);
    submit(order, preview);
}

void LivePictures::refine() {
    for (const PictureKind kind : std::exchange(m_previewed, {})) {
        submit(m_orders.at(kind), false);
    }
}

void LivePictures::submit(const PictureOrder& order, bool preview) {
    const bool sinogram = order.kind == PictureKind::Sinogram || order.kind == PictureKind::Reconstruction;
    m_jobs.submit(static_cast<int>(order.kind), sinogram ? Urgency::Background : Urgency::Interactive,
                  sinogram ? tr("Computing the sinogram") : tr("Projecting"),
                  [this, order, maker = m_maker, means = preview ? m_means : std::nullopt](const Progress& progress) {
                      return [this, kind = order.kind,
                              picture =
                                  means ? maker->makePreview(order, *means, progress) : maker->make(order, progress)] {
                          m_pictures[kind] = picture;
                          emit changed(kind);
                      };
                  });
}

void LivePictures::remakeLost() {
    for (const auto& [kind, order] : m_orders) {
        if (!isPending(kind) && isLost(picture(kind))) {
            submit(order, false);
        }
    }
}

void LivePictures::giveUpInterop() {
    m_memory = Memory::Host;
    follow(std::vector(m_wanted));
}

void LivePictures::cancel() {
    for (const PictureKind kind : allPictureKinds) {
        if ((isPending(kind) || m_previewed.contains(kind)) && m_pictures.erase(kind) > 0) {
            emit changed(kind);
        }
    }
    m_jobs.cancelAll();
    m_orders.clear();
    m_previewed.clear();
}

const Picture* LivePictures::picture(PictureKind kind) const {
    const auto found = m_pictures.find(kind);
    return found == m_pictures.end() ? nullptr : &found->second;
}

QString LivePictures::displayPath() const {
    const Picture* shown = picture(PictureKind::Projection);
    if (shown == nullptr || shown->backend == Backend::Cpu) {
        return "cpu";
    }
    return shown->pixels.memory == Memory::Device ? "interop" : "copy";
}

} // namespace raysum
