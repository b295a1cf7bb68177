#pragma once

#include "kernelscope/kernelscope.hpp"
#include "opencl/device.hpp"

// The public API is a thin wrapper, so that the internals can change without breaking it.

namespace kscope::detail {

/// What a public Device points to.
struct DeviceState {
    kernelscope::Device inner;
    DeviceInfo info;

    static Device wrap(const kernelscope::Device& device);
    static const kernelscope::Device& unwrap(const Device& device) { return device.state_->inner; }
};

/// Runs `action`, and turns its errors into the public ones.
template <typename Action>
auto withPublicErrors(const Action& action) {
    try {
        return action();
    } catch (const kernelscope::NoDeviceError& error) {
        throw NoDeviceError(error.what());
    } catch (const kernelscope::DeviceMismatch& error) {
        throw DeviceMismatch(error.what());
    } catch (const kernelscope::BuildError& error) {
        throw BuildError(error.what());
    } catch (const kernelscope::Error& error) {
        throw Error(error.what());
    } catch (const cl::Error& error) {
        throw Error(kernelscope::describe(error));
    }
}

} // namespace kscope::detail
