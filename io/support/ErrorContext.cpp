#include "io/support/ErrorContext.h"

#include "core/Format.h"
#include "io/LoadErrors.h"

#include <filesystem>

namespace raysum {

void rethrowWithContext(const std::string& source) {
    const auto named = [&](std::string_view cause) { return formatted("cannot open {}: {}", source, cause); };
    try {
        throw;
    } catch (const UsageError& error) {
        throw UsageError(named(error.what()));
    } catch (const UnknownFormat& error) {
        throw UnknownFormat(named(error.what()));
    } catch (const VolumeTooLarge& error) {
        throw VolumeTooLarge(named(error.what()), error.sizes());
    } catch (const Error& error) {
        throw Error(named(error.what()));
    } catch (const std::filesystem::filesystem_error& error) {
        throw Error(named(error.code().message()));
    } catch (const std::bad_alloc&) {
        throw Error(named("it does not fit in this computer's memory"));
    }
}

} // namespace raysum
