#include <iostream>
#include <kernelscope/kernelscope.hpp>

constexpr auto source = R"(kernel void mirror(global const int* in, global int* out, ulong n) {
    if (get_global_id(0) < n) out[n - 1 - get_global_id(0)] = in[get_global_id(0)];
})";

int main() {
    const auto device = kscope::Device::select(); // or "BESTGPU", or part of a name
    const kscope::Buffer<float> ramp(device, 100);
    kscope::parallelFor(device, ramp.size(), "a[i] = i", ramp);
    kscope::forEachAsync(ramp, "x /= 2").get();
    std::cout << device.info().name << " halves 99 to " << ramp.read().back() << '\n';

    const auto reference = [](std::span<const int> in) { return std::vector(in.rbegin(), in.rend()); };
    const kscope::Case<int> mirror{"mirror", source, reference};
    for (const auto& result : {kscope::timeCase(device, "scan"), kscope::timeCase(device, mirror)}) {
        std::cout << result.variant << ' ' << result.status << ", " << result.gbPerS.value_or(0) << " GB/s\n";
    }
}
