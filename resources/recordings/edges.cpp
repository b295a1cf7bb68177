// edges [FRAMES]: finds the edges in a few frames of a made-up video, with four kernels for each frame.
//
// The example recording, ../examples/edges.ksr, is from an NVIDIA H100, and was made like this:
//
//     g++ -O2 -o edges edges.cpp -lOpenCL
//     kernelscope-cli record -- ./edges

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <iostream>
#include <numeric>

namespace {

constexpr std::size_t width = 1920;
constexpr std::size_t height = 1080;
constexpr std::size_t pixels = width * height;

constexpr auto source = R"(
#define WIDTH 1920
#define HEIGHT 1080
#define HERE (get_global_id(1) * WIDTH + get_global_id(0))

float at(global const float* picture, int right, int down) {
    const int x = clamp((int)get_global_id(0) + right, 0, WIDTH - 1);
    const int y = clamp((int)get_global_id(1) + down, 0, HEIGHT - 1);
    return picture[y * WIDTH + x];
}

kernel void grey(global const uchar4* colour, global float* out) {
    out[HERE] = dot(convert_float4(colour[HERE]), (float4)(0.299f, 0.587f, 0.114f, 0));
}

// Averages a pixel with those of its neighbours that look like it.
kernel void denoise(global const float* in, global float* out) {
    float sum = 0;
    float weights = 0;
    for (int down = -7; down <= 7; ++down) {
        for (int right = -7; right <= 7; ++right) {
            const float other = at(in, right, down);
            const float weight = exp(-pown(other - in[HERE], 2) / 800);
            sum += weight * other;
            weights += weight;
        }
    }
    out[HERE] = sum / weights;
}

kernel void gradient(global const float* in, global float* out) {
    out[HERE] = hypot(at(in, 1, 0) - at(in, -1, 0), at(in, 0, 1) - at(in, 0, -1));
}

kernel void threshold(global const float* in, global uchar* out) {
    out[HERE] = in[HERE] > 40;
})";

/// Draws a chequered pattern with a little noise, which moves from frame to frame.
void drawFrame(int frame, std::vector<cl_uint>& colours) {
    for (std::size_t index = 0; index < pixels; ++index) {
        const std::size_t x = (index % width) + (8 * static_cast<std::size_t>(frame));
        const std::size_t y = index / width;
        const std::size_t brightness = (((x / 120) + (y / 120)) % 2 * 150) + (index * 7 % 23);
        colours[index] = static_cast<cl_uint>(brightness) * 0x010101U;
    }
}

} // namespace

int main(int argc, char** argv) try {
    const int frames = argc > 1 ? std::stoi(argv[1]) : 30;
    const cl::Context context(CL_DEVICE_TYPE_DEFAULT);
    cl::CommandQueue queue(context);
    const cl::Program program(context, source, /*build=*/true);
    const cl::Buffer colour(context, CL_MEM_READ_ONLY, 4 * pixels);
    const cl::Buffer first(context, CL_MEM_READ_WRITE, 4 * pixels);
    const cl::Buffer second(context, CL_MEM_READ_WRITE, 4 * pixels);
    const cl::Buffer edges(context, CL_MEM_WRITE_ONLY, pixels);
    const auto launch = [&](const char* name, const cl::Buffer& in, const cl::Buffer& out) {
        cl::KernelFunctor<cl::Buffer, cl::Buffer> kernel(program, name);
        kernel(cl::EnqueueArgs(queue, cl::NDRange(width, height), cl::NDRange(4, 4)), in, out);
    };

    std::vector<cl_uint> colours(pixels);
    std::vector<cl_uchar> isEdge(pixels);
    std::size_t edgePixels = 0;
    for (int frame = 0; frame < frames; ++frame) {
        drawFrame(frame, colours);
        queue.enqueueWriteBuffer(colour, CL_TRUE, 0, 4 * pixels, colours.data());
        launch("grey", colour, first);
        launch("denoise", first, second);
        launch("gradient", second, first);
        launch("threshold", first, edges);
        queue.enqueueReadBuffer(edges, CL_TRUE, 0, pixels, isEdge.data());
        edgePixels = std::accumulate(isEdge.begin(), isEdge.end(), edgePixels);
    }
    std::cout << edgePixels << " pixels lie on edges\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
