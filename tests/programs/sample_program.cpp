// kernelscope-sample-program HABIT [COUNT]: an ordinary OpenCL program, to be recorded. It knows nothing of
// KernelScope.

#include <CL/opencl.hpp>

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <fstream>
#include <functional>
#include <future>
#include <iostream>
#include <map>
#include <numeric>
#include <thread>

namespace {

constexpr auto source = R"(
kernel void add(global int* x, int step) { x[get_global_id(0)] += step; }
kernel void fill(global int* x) { x[get_global_id(0)] = get_global_id(0); }
kernel void churn(global float* x) {
    float value = x[get_global_id(0)];
    for (int round = 0; round < 2000; ++round) { value = value * 0.5f + 1; }
    x[get_global_id(0)] += value;
}
kernel void pair(global int* x, global int* y) { x[get_global_id(0)] += 1; y[get_global_id(0)] = 3; }
kernel void positions(global int* x) { x[get_global_id(0)] = get_local_id(0); }
kernel void address(global ulong* x) { x[0] = (ulong)x; }
typedef struct { float scale; int shift; } Affine;
kernel void mixed(global const float* in, global float* part, global float* same, Affine map, float2 pair, local float* spare,
                  global int* none, read_only image2d_t picture, sampler_t sampler) {
    const int i = get_global_id(0);
    spare[get_local_id(0)] = in[i] * map.scale + map.shift + pair.y + read_imagef(picture, sampler, (int2)(i % 4, 1)).x;
    part[i] = spare[get_local_id(0)];
    same[i + 128] = none == 0;
})";

constexpr std::size_t length = 16384;

struct Gadgets {
    cl::Context context{CL_DEVICE_TYPE_DEFAULT};
    cl::Device device = context.getInfo<CL_CONTEXT_DEVICES>().front();
    cl::CommandQueue queue{context, device};
    cl::Program program{context, source, true};
    std::vector<int> values = std::vector<int>(length);
    cl::Buffer buffer{context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, 4 * length, values.data()};

    [[nodiscard]] cl::Kernel kernel(const char* name) const {
        cl::Kernel made(program, name);
        made.setArg(0, buffer);
        if (made.getInfo<CL_KERNEL_NUM_ARGS>() == 2) {
            made.setArg(1, 1);
        }
        return made;
    }

    void launch(const char* name, int count, std::size_t grid = length, const cl::NDRange& group = 64) const {
        for (const cl::Kernel made = kernel(name); count > 0; --count) {
            queue.enqueueNDRangeKernel(made, cl::NullRange, grid, group);
        }
    }

    void download(std::size_t count = length) {
        queue.enqueueReadBuffer(buffer, CL_TRUE, 0, 4 * count, values.data());
    }
    void upload(std::size_t count = length) {
        queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, 4 * count, values.data());
    }

    void printSum() {
        download();
        std::cout << std::accumulate(values.begin(), values.end(), 0LL) << '\n' << std::flush;
    }
};

void repeat(int count, const std::function<void(int)>& step) {
    for (int index = 0; index < count; ++index) {
        step(index);
    }
}

void askAboutQueuesAndEvents(Gadgets& on, int /*count*/) {
    for (const cl_command_queue_properties properties : {0U, unsigned{CL_QUEUE_PROFILING_ENABLE}}) {
        const cl::CommandQueue queue(on.context, on.device, properties);
        cl::UserEvent gate(on.context);
        const std::vector<cl::Event> waits{gate};
        cl::Event event;
        queue.enqueueNDRangeKernel(on.kernel("add"), cl::NullRange, length, cl::NullRange, &waits, &event);
        std::cout << event.getInfo<CL_EVENT_REFERENCE_COUNT>() << ' ';
        gate.setStatus(CL_COMPLETE);
        queue.finish();
        cl_ulong stamp = 0;
        std::size_t listBytes = 0;
        clGetCommandQueueInfo(queue(), CL_QUEUE_PROPERTIES_ARRAY, 0, nullptr, &listBytes);
        std::cout << queue.getInfo<CL_QUEUE_PROPERTIES>() << ' ' << listBytes << ' '
                  << clGetEventProfilingInfo(event(), CL_PROFILING_COMMAND_END, sizeof stamp, &stamp, nullptr)
                  << '\n';
    }
}

void passEveryKindOfArgument(Gadgets& on, int /*count*/) {
    std::vector<float> ramp(1024);
    std::iota(ramp.begin(), ramp.end(), 0.25F);
    cl::Buffer whole(on.context, CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS, 4 * ramp.size(), ramp.data());
    const cl_buffer_region region{2048, 1024};
    const cl::Buffer part = whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    const cl::Image2D picture(on.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS,
                              {CL_BGRA, CL_UNORM_INT8}, 4, 4, 0, ramp.data());
    const cl::Sampler sampler(on.context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
    struct Affine {
        float scale;
        int shift;
    };
    cl::Kernel mixed(on.program, "mixed");
    mixed.setArg(6, sizeof(cl_mem), nullptr);
    cl_uint index = 0;
    [&](const auto&... arguments) {
        (mixed.setArg(index++, arguments), ...);
    }(whole, part, whole, Affine{0.1F, -3}, cl_float2{{1.5F, 1e-3F}}, cl::Local(64));
    mixed.setArg(7, picture);
    mixed.setArg(8, sampler);
    on.queue.enqueueNDRangeKernel(mixed, 16, 64, 16);
}

void compileAndLink(Gadgets& on, int /*count*/) {
    const cl::Program header(on.context, "int twice(int x);");
    // Neither the macro nor the static function may reach the other source.
    const cl::Program library(
        on.context, "#include \"lib/twice.h\"\n#define EXTRA 1\nstatic int own(void) { return FACTOR; }\n"
                    "int twice(int x) { return x * own(); }");
    const cl::Program user(on.context,
                           "#include \"lib/twice.h\"\n#ifndef EXTRA\n#define EXTRA 0\n#endif\n"
                           "static int own(void) { return FACTOR + EXTRA; }\n"
                           "kernel void linked(global int* x) { x[get_global_id(0)] = twice(own()); }");
    const char* name = "lib/twice.h";
    clCompileProgram(library(), 0, nullptr, "-DFACTOR=2", 1, &header(), &name, nullptr, nullptr);
    clCompileProgram(user(), 0, nullptr, "-D FACTOR=5", 1, &header(), &name, nullptr, nullptr);
    on.program = cl::linkProgram(library, user);
    on.launch("linked", 1);
}

/// Builds from source once, and from the file "cache" ever after.
void keepBinaryCache(Gadgets& on, int count) {
    std::ifstream cache("cache", std::ios::binary);
    const std::vector<unsigned char> binary{std::istreambuf_iterator<char>(cache), {}};
    if (!binary.empty()) {
        on.program = cl::Program(on.context, {on.device}, {binary});
        on.program.build();
    }
    on.launch("add", count);
    const std::vector<unsigned char> built = on.program.getInfo<CL_PROGRAM_BINARIES>().front();
    std::ofstream("cache", std::ios::binary) << std::string(built.begin(), built.end());
}

void transferMuch(Gadgets& on, bool isPinned) {
    constexpr std::size_t bytes = 1U << 23U;
    const cl::Buffer target(on.context, CL_MEM_READ_WRITE, bytes);
    const cl::Buffer staging(on.context, CL_MEM_ALLOC_HOST_PTR, bytes);
    std::vector<char> ordinary(bytes);
    void* pinned = on.queue.enqueueMapBuffer(staging, CL_TRUE, CL_MAP_WRITE, 0, bytes);
    on.queue.enqueueWriteBuffer(target, CL_TRUE, 0, bytes, isPinned ? pinned : ordinary.data());
    on.queue.enqueueUnmapMemObject(staging, pinned);
}

/// Prints the time of a launch and the peak memory. With `profiles`, it asks for events and reads their times
/// itself.
void timeLaunches(Gadgets& on, int count, bool profiles) {
    const cl::CommandQueue queue(on.context, on.device, profiles ? CL_QUEUE_PROFILING_ENABLE : 0);
    const cl::Kernel add = on.kernel("add");
    std::vector<cl_event> events(profiles ? 1000 : 0);
    const std::size_t grid = 64;
    std::vector<double> times;
    repeat(count / 1000, [&](int) {
        const auto start = std::chrono::steady_clock::now();
        for (std::size_t index = 0; index < 1000; ++index) {
            clEnqueueNDRangeKernel(queue(), add(), 1, nullptr, &grid, &grid, 0, nullptr,
                                   profiles ? &events[index] : nullptr);
        }
        queue.finish();
        for (cl_event event : events) {
            cl_ulong stamp = 0;
            clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof stamp, &stamp, nullptr);
            clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof stamp, &stamp, nullptr);
            clReleaseEvent(event);
        }
        times.push_back(
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    });
    std::ranges::sort(times);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::cout << times.at(times.size() / 2) << " us a launch, " << usage.ru_maxrss / 1024 << " MiB\n";
}

/// Builds the file 1.cl, and then 2.cl if there is one, with the options in the file "options". The kernel
/// k(global const int* x, global int* y, int length, local int* spare) of each runs `count` times. x is all
/// zeros the first time, and differs each time after that. It prints the sum of y after each file.
void runFiles(Gadgets& on, int count) {
    const auto textOf = [](const char* name) {
        std::ifstream file(name);
        return std::string(std::istreambuf_iterator<char>(file), {});
    };
    const cl::Buffer input(on.context, CL_MEM_READ_ONLY, 4 * length);
    for (const char* name : {"1.cl", "2.cl"}) {
        if (textOf(name).empty()) {
            continue;
        }
        const cl::Program program(on.context, textOf(name));
        program.build(textOf("options").c_str());
        cl::KernelFunctor<cl::Buffer, cl::Buffer, int, cl::LocalSpaceArg> kernel(program, "k");
        repeat(count, [&](int round) {
            std::vector<int> x(length);
            for (std::size_t index = 0; index < length; ++index) {
                x[index] = round * (((static_cast<int>(index) + round) % 7) - 3);
            }
            on.queue.enqueueWriteBuffer(input, CL_TRUE, 0, 4 * length, x.data());
            kernel(cl::EnqueueArgs(on.queue, length, 16), input, on.buffer, int{length}, cl::Local(64));
        });
        on.printSum();
    }
    std::exit(EXIT_SUCCESS);
}

/// Launches `add` from the callback of an event.
void launchFromCallback(Gadgets& on, int /*count*/) {
    struct Shared {
        Gadgets& gadgets;
        std::promise<void> done;
    } shared{on, {}};
    cl::UserEvent gate(on.context);
    const std::vector<cl::Event> waits{gate};
    cl::Event first;
    on.queue.enqueueNDRangeKernel(on.kernel("fill"), cl::NullRange, length, 64, &waits, &first);
    first.setCallback(
        CL_COMPLETE,
        [](cl_event, cl_int, void* data) {
            static_cast<Shared*>(data)->gadgets.launch("add", 1);
            static_cast<Shared*>(data)->done.set_value();
        },
        &shared);
    gate.setStatus(CL_COMPLETE);
    shared.done.get_future().wait();
}

/// Sets an argument and queues work through the extension of fakes/faulty_layer.cpp, and waits after each
/// launch.
void useExtension(Gadgets& on, int count) {
    using Function = cl_int (*)(void*, cl_uint);
    const auto call = [&](const char* name, void* object) {
        const cl::Platform platform(on.device.getInfo<CL_DEVICE_PLATFORM>());
        reinterpret_cast<Function>(clGetExtensionFunctionAddressForPlatform(platform(), name))(object, 0);
    };
    const cl::Kernel add = on.kernel("add");
    call("clSetKernelArgFAKE", add());
    repeat(count, [&](int) {
        on.queue.enqueueNDRangeKernel(add, cl::NullRange, length, 64);
        on.queue.finish();
        call("clEnqueueCopyFAKE", on.queue());
    });
}

using Habit = std::function<void(Gadgets&, int count)>;

Habit endingBy(void (*end)()) {
    return [end](Gadgets& on, int count) {
        on.launch("add", count);
        on.queue.finish();
        end();
    };
}

const std::map<std::string, Habit>& habits() {
    static const std::map<std::string, Habit> all{
        {"steady",
         [](Gadgets& on, int count) {
             on.upload();
             on.launch("churn", count);
         }},
        {"add", [](Gadgets& on, int count) { on.launch("add", count); }},
        {"fill", [](Gadgets& on, int count) { on.launch("fill", count, length, cl::NullRange); }},
        {"address", [](Gadgets& on, int) { on.launch("address", 1, 1, 1); }},
        {"positions", [](Gadgets& on, int count) { on.launch("positions", count); }},
        {"waits",
         [](Gadgets& on, int count) {
             repeat(count, [&](int) {
                 on.launch("add", 1);
                 on.queue.finish();
             });
         }},
        {"tiny", [](Gadgets& on, int count) { on.launch("add", count, 16, 8); }},
        {"crumbs", [](Gadgets& on, int count) { repeat(count, [&](int) { on.upload(1); }); }},
        {"round-trip",
         [](Gadgets& on, int count) {
             repeat(count, [&](int) {
                 on.launch("fill", 1);
                 on.download();
                 on.upload();
             });
         }},
        {"stream",
         [](Gadgets& on, int count) {
             repeat(count, [&](int frame) {
                 std::iota(on.values.begin(), on.values.end(), 7 * frame);
                 on.upload();
                 on.launch("add", 1);
                 on.download();
             });
         }},
        {"pageable", [](Gadgets& on, int) { transferMuch(on, false); }},
        {"pinned", [](Gadgets& on, int) { transferMuch(on, true); }},
        {"rebuild", [](Gadgets& on, int) { on.program = cl::Program(on.context, source, true); }},
        {"other-build", [](Gadgets& on, int) { cl::Program(on.context, source).build("-DOTHER"); }},
        {"one-group", [](Gadgets& on, int count) { on.launch("churn", count, 256, 256); }},
        {"narrow", [](Gadgets& on, int count) { on.launch("churn", count, length, 1); }},
        {"narrow-add", [](Gadgets& on, int count) { on.launch("add", count, length, 1); }},
        {"fail",
         [](Gadgets& on, int) {
             clEnqueueNDRangeKernel(on.queue(), on.kernel("add")(), 4, nullptr, &length, nullptr, 0, nullptr,
                                    nullptr);
         }},
        {"threads",
         [](Gadgets& on, int count) {
             const std::jthread other([&] {
                 Gadgets own;
                 own.launch("add", count);
                 own.queue.finish();
             });
             on.launch("add", count);
         }},
        {"abort", endingBy(std::abort)},
        {"_exit", endingBy([] { _exit(7); })},
        {"kill", endingBy([] { std::raise(SIGKILL); })},
        {"linger", endingBy([] {
             std::cout << "waiting\n" << std::flush;
             std::this_thread::sleep_for(std::chrono::minutes(1));
         })},
        {"no-finish",
         [](Gadgets& on, int count) {
             on.launch("add", count - 1);
             cl::Event last;
             on.queue.enqueueNDRangeKernel(on.kernel("add"), cl::NullRange, length, 64, nullptr, &last);
             std::promise<void> done;
             last.setCallback(
                 CL_COMPLETE,
                 [](cl_event, cl_int, void* promise) {
                     static_cast<std::promise<void>*>(promise)->set_value();
                 },
                 &done);
             on.queue.flush();
             done.get_future().wait();
             const std::vector<cl::Event> never{cl::UserEvent(on.context)};
             on.queue.enqueueNDRangeKernel(on.kernel("add"), cl::NullRange, length, 64, &never);
             std::exit(0);
         }},
        {"pair",
         [](Gadgets& on, int count) {
             const cl::Buffer other(on.context, CL_MEM_READ_WRITE, 4 * length);
             cl::KernelFunctor<cl::Buffer, cl::Buffer> pair(on.program, "pair");
             repeat(count, [&](int) { pair(cl::EnqueueArgs(on.queue, length), on.buffer, other); });
         }},
        {"gated",
         [](Gadgets& on, int) {
             const cl::CommandQueue unordered(on.context, on.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
             cl::UserEvent gate(on.context);
             const std::vector<cl::Event> waits{gate};
             cl::Event free;
             unordered.enqueueNDRangeKernel(on.kernel("add"), cl::NullRange, length, 64, &waits);
             unordered.enqueueNDRangeKernel(on.kernel("fill"), cl::NullRange, length, 64, nullptr, &free);
             free.wait();
             gate.setStatus(CL_COMPLETE);
             unordered.finish();
         }},
        {"alarm",
         [](Gadgets& on, int) {
             on.launch("add", 1);
             on.queue.finish();
             std::signal(SIGALRM,
                         [](int) { std::exit(5); }); // NOLINT(bugprone-signal-handler): many programs do
             ualarm(20'000, 0);
             repeat(1'000'000'000, [&](int) { on.queue.finish(); });
         }},
        {"retry",
         [](Gadgets& on, int count) {
             cl::Kernel add = on.kernel("add");
             const std::size_t tooLarge = length;
             repeat(count, [&](int step) {
                 add.setArg(1, 101 + step);
                 clEnqueueNDRangeKernel(on.queue(), add(), 1, nullptr, &length, &tooLarge, 0, nullptr,
                                        nullptr);
                 on.queue.enqueueNDRangeKernel(add, cl::NullRange, length, 64);
             });
         }},
        {"small-first",
         [](Gadgets& on, int count) {
             on.launch("churn", 1, 64);
             on.launch("churn", count);
         }},
        {"uneven",
         [](Gadgets& on, int count) {
             const cl::Kernel add = on.kernel("add");
             repeat(count, [&](int index) {
                 on.queue.enqueueNDRangeKernel(add, cl::NullRange, 16, index % 16 == 0 ? 16 : 8);
             });
         }},
        {"files", runFiles},
        {"callback", launchFromCallback},
        {"extension", useExtension},
        {"ask", askAboutQueuesAndEvents},
        {"arguments", passEveryKindOfArgument},
        {"link", compileAndLink},
        {"cache", keepBinaryCache},
        {"shared",
         [](Gadgets& on, int) {
             cl::Kernel fill(on.program, "fill");
             clSetKernelArgSVMPointer(fill(), 0, clSVMAlloc(on.context(), CL_MEM_READ_WRITE, 256, 0));
             on.queue.enqueueNDRangeKernel(fill, cl::NullRange, 64);
         }},
        {"time", [](Gadgets& on, int count) { timeLaunches(on, count, false); }},
        {"time-profiled", [](Gadgets& on, int count) { timeLaunches(on, count, true); }}};
    return all;
}

} // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.at(0) == "platforms") {
        std::vector<cl::Platform> platforms;
        cl::Platform::get(&platforms);
        std::ranges::for_each(platforms, [](const cl::Platform& each) {
            std::cout << each.getInfo<CL_PLATFORM_NAME>() << '\n';
        });
        return EXIT_SUCCESS;
    }
    Gadgets gadgets;
    habits().at(words.at(0))(gadgets, words.size() > 1 ? std::stoi(words[1]) : 1);
    gadgets.printSum();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
