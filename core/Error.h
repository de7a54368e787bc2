#pragma once

#include <stdexcept>

namespace raysum {

/// A job that cannot be done. The message is shown to the user as it is, so it names the file or option and the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A wrong call: an unknown option, or a value that it does not take.
class UsageError : public Error {
public:
    using Error::Error;
};

/// The GPU is missing or has failed. The same job may still succeed on the CPU.
class DeviceError : public Error {
public:
    using Error::Error;
};

class OutOfDeviceMemory : public DeviceError {
public:
    using DeviceError::DeviceError;
};

} // namespace raysum
