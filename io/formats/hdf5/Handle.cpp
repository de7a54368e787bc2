#include "io/formats/hdf5/Handle.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/MessageText.h"

#include <hdf5.h>

namespace raysum::hdf5 {
namespace {

static_assert(std::is_same_v<hid_t, std::int64_t>);

/// The innermost message on the library's stack of errors.
QString lastReason() {
    QString reason;
    const auto note = [](unsigned depth, const H5E_error2_t* error, void* data) -> herr_t {
        if (depth == 0 && error->desc != nullptr) {
            *static_cast<QString*>(data) = QString::fromUtf8(error->desc);
        }
        return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note, &reason);
    return reason;
}

} // namespace

Handle::Handle(std::int64_t id) {
    check(id);
    m_id = {new std::int64_t(id), [](const std::int64_t* owned) {
                silenceLibrary();
                H5Idec_ref(*owned);
                delete owned;
            }};
}

void silenceLibrary() {
    // After a damaged file, the library's clean-up at exit prints complaints too.
    [[maybe_unused]] static const herr_t once = H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

void check(std::int64_t status) {
    if (status < 0) {
        const QString reason = lastReason();
        if (reason.contains("bad version")) {
            throw Error("it is damaged, or in a format newer than HDF5 1.14's");
        }
        throw Error(reason.contains("truncated")
                        ? "it is truncated: its header announces a longer file"
                        : formatted("it is damaged: the HDF5 library reports {}", quoted(reason)));
    }
}

} // namespace raysum::hdf5
