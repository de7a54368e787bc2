#include "tests/ui/support/Permissions.h"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>

namespace raysum::test {

bool heedPermissions() {
    if (geteuid() != 0) {
        return true;
    }
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> sets{};
    if (prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE) != 0 || syscall(SYS_capget, &header, sets.data()) != 0) {
        return false;
    }
    for (auto* set : {&sets[0].effective, &sets[0].permitted, &sets[0].inheritable}) {
        *set &= ~(1U << CAP_DAC_OVERRIDE);
    }
    return syscall(SYS_capset, &header, sets.data()) == 0;
}

} // namespace raysum::test
