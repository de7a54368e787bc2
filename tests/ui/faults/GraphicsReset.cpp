#include "tests/ui/faults/GraphicsReset.h"

#include <dlfcn.h>

#include <set>
#include <string>
#include <vector>

namespace raysum::test {
namespace {

std::set<void*> knownContexts;
std::set<void*> lostContexts;
bool keepsResetting = false;

template <typename Function>
Function* ofGlx(const char* name) {
    static void* const library = dlopen("libGL.so.1", RTLD_LAZY);
    return reinterpret_cast<Function*>(dlsym(library, name));
}

unsigned resetStatus() {
    constexpr unsigned unknownContextReset = 0x8255;
    void* context = ofGlx<void*()>("glXGetCurrentContext")();
    knownContexts.insert(context);
    return lostContexts.erase(context) > 0 || keepsResetting ? unknownContextReset : 0;
}

/// Leaves out the wishes for robustness, which the true driver need not grant.
void* createContext(void* display, void* config, void* shared, int direct, const int* wishes) {
    constexpr int resetNotificationStrategy = 0x8256;
    constexpr int resetOnMemoryPurge = 0x20F7;
    std::vector<int> granted;
    for (; wishes[0] != 0; wishes += 2) {
        if (wishes[0] != resetNotificationStrategy && wishes[0] != resetOnMemoryPurge) {
            granted.insert(granted.end(), wishes, wishes + 2);
        }
    }
    granted.push_back(0);
    void* create = ofGlx<void*(const char*)>("glXGetProcAddressARB")("glXCreateContextAttribsARB");
    return reinterpret_cast<decltype(createContext)*>(create)(display, config, shared, direct, granted.data());
}

} // namespace

bool resetsCanBeFaked() {
    return !knownContexts.empty();
}

void resetGraphics() {
    lostContexts = knownContexts;
}

void keepResetting(bool resetting) {
    keepsResetting = resetting;
}

/// Qt asks for the status only where the driver offers robust contexts.
extern "C" const char* glXQueryExtensionsString(void* display, int screen) {
    static const std::string all = ofGlx<const char*(void*, int)>("glXQueryExtensionsString")(display, screen) +
                                   std::string(" GLX_ARB_create_context_robustness");
    return all.c_str();
}

extern "C" void* glXGetProcAddress(const char* name) {
    if (std::string_view(name) == "glXCreateContextAttribsARB") {
        return reinterpret_cast<void*>(createContext);
    }
    return std::string_view(name).starts_with("glGetGraphicsResetStatus")
               ? reinterpret_cast<void*>(resetStatus)
               : ofGlx<void*(const char*)>("glXGetProcAddressARB")(name);
}

} // namespace raysum::test
