// smooth round-trips|waits|queued: smooths a signal 200 times, with three habits of calling OpenCL.
//
// The recordings beside this file are from an NVIDIA H100, and were made like this:
//
//     g++ -O2 -o smooth smooth.cpp -lOpenCL
//     kernelscope-cli record --output waits.ksr -- ./smooth waits

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <iostream>
#include <map>

namespace {

constexpr int steps = 200;
constexpr std::size_t length = 1 << 20;

constexpr auto source = R"(
kernel void smooth(global const float* in, global float* out) {
    const int i = get_global_id(0);
    const int last = get_global_size(0) - 1;
    out[i] = (in[max(i - 1, 0)] + in[i] + in[min(i + 1, last)]) / 3;
})";

cl::Device firstGpu() {
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_GPU, &devices);
        if (!devices.empty()) {
            return devices.front();
        }
    }
    return cl::Device::getDefault();
}

class Smoother {
public:
    Smoother() {
        program_.build();
        kernel_ = cl::Kernel(program_, "smooth");
        signal_[length / 2] = 1;
        upload();
    }

    void withRoundTrips() {
        for (int step = 0; step < steps; ++step) {
            upload();
            launch();
            download(); // after every step
        }
    }

    void withWaits() {
        for (int step = 0; step < steps; ++step) {
            launch();
            queue_.finish(); // after every launch
        }
        download();
    }

    void queued() {
        for (int step = 0; step < steps; ++step) {
            launch(); // and go straight on
        }
        download();
    }

    [[nodiscard]] float peak() const { return signal_[length / 2]; }

private:
    static constexpr std::size_t bytes = length * sizeof(float);

    void upload() { queue_.enqueueWriteBuffer(now_, CL_TRUE, 0, bytes, signal_.data()); }
    void download() { queue_.enqueueReadBuffer(now_, CL_TRUE, 0, bytes, signal_.data()); }

    void launch() {
        kernel_.setArg(0, now_);
        kernel_.setArg(1, next_);
        queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, length, 256);
        std::swap(now_, next_);
    }

    cl::Context context_{firstGpu()};
    cl::CommandQueue queue_{context_};
    cl::Program program_{context_, source};
    cl::Kernel kernel_;
    cl::Buffer now_{context_, CL_MEM_READ_WRITE, bytes};
    cl::Buffer next_{context_, CL_MEM_READ_WRITE, bytes};
    std::vector<float> signal_ = std::vector<float>(length);
};

} // namespace

int main(int argc, char** argv) try {
    const std::map<std::string, void (Smoother::*)()> habits{{"round-trips", &Smoother::withRoundTrips},
                                                             {"waits", &Smoother::withWaits},
                                                             {"queued", &Smoother::queued}};
    Smoother smoother;
    (smoother.*habits.at(argc > 1 ? argv[1] : "queued"))();
    std::cout << smoother.peak() << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
