#include "measure/user_data.hpp"

#include "measure/validator.hpp"

#include <cstring>

namespace kernelscope {
namespace {

HostArray generate(ElementType type, std::uint64_t count, const Filling& filling, std::uint64_t seed) {
    if (!filling.kind) {
        HostArray zeros(type, count);
        std::ranges::fill(zeros.bytes(), std::byte{0});
        return zeros;
    }
    return generateValues(type, count, {*filling.kind, seed},
                          filling.range ? ValueRange{filling.range->low, filling.range->high}
                                        : defaultValueRange);
}

HostArray readOutput(Trial& trial, std::size_t output) {
    const PlannedBuffer& buffer = trial.plan().buffers[output];
    HostArray values(buffer.type, buffer.size);
    for (std::uint64_t first = 0; first < buffer.size; first += pieceSize) {
        std::ranges::copy(download(trial, output, first, std::min(pieceSize, buffer.size - first)).bytes,
                          values.bytes().subspan(first * byteSize(buffer.type)).begin());
    }
    return values;
}

std::uint64_t countUnwritten(ArrayView before, ArrayView after) {
    const std::uint64_t width = byteSize(before.type);
    const std::vector first(width, poisonBefore);
    const std::vector second(width, poisonAfter);
    std::uint64_t count = 0;
    for (std::uint64_t at = 0; at < before.bytes.size(); at += width) {
        count += std::memcmp(&before.bytes[at], first.data(), width) == 0 &&
                         std::memcmp(&after.bytes[at], second.data(), width) == 0
                     ? 1
                     : 0;
    }
    return count;
}

/// Forwards only the waits, labelled as the reference kernel's. Other events would be mistaken for the job's.
class ReferenceObserver : public RunObserver {
public:
    explicit ReferenceObserver(RunObserver& observer) : observer_(observer) {}
    void waitBegan(const char* /*activity*/, double graceSeconds) override {
        observer_.waitBegan("the reference kernel", graceSeconds);
    }
    void waitEnded() override { observer_.waitEnded(); }

private:
    RunObserver& observer_;
};

} // namespace

void UserData::switchTo(const UserWorkload& workload, Backend& backend, RunObserver& observer) {
    workload_ = workload;
    generateInputs();
    consultReference(backend, observer);
}

void UserData::generateInputs() {
    generated_.resize(arguments().size());
    for (std::size_t index = 0; index < generated_.size(); ++index) {
        const UserArgument& argument = arguments()[index];
        Generated& generated = generated_[index];
        const std::tuple recipe{argument.type, workload_.countOf(index), argument.filling,
                                workload_.seed + index};
        if (!argument.isFilled() || workload_.arrays.at(index).values) {
            generated = {};
        } else if (!generated.values || generated.recipe != recipe) {
            generated = {}; // Free the old values before making the new ones.
            generated = {recipe, std::make_shared<HostArray>(std::apply(generate, recipe))};
        }
    }
}

std::vector<ArrayView> UserData::inputs() const {
    std::vector<ArrayView> views;
    for (std::size_t index = 0; index < generated_.size(); ++index) {
        if (arguments()[index].isFilled()) {
            const auto& given = workload_.arrays.at(index).values;
            const auto& values = given ? given : generated_[index].values;
            views.push_back(values->view().slice(0, workload_.countOf(index)));
        }
    }
    return views;
}

std::vector<std::size_t> UserData::outputArguments() const {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < arguments().size(); ++index) {
        indices.insert(indices.end(), arguments()[index].isOutput() ? 1 : 0, index);
    }
    return indices;
}

void UserData::consultReference(Backend& backend, RunObserver& observer) {
    const UserProgram& program = *workload_.program;
    std::optional<ReferenceKey> key;
    if (workload_.reference) {
        key = {program.source.label(), program.buildOptions, arguments(),
               workload_.arrays,       workload_.seed,       *workload_.reference};
        // An edit that only moves lines of the job file leaves the answer as it is.
        key->launch.kernel.line = key->launch.dispatchLine = 0;
        std::ranges::for_each(key->arguments, [](UserArgument& argument) { argument.line = 0; });
    }
    if (key && key == referenceKey_) {
        return;
    }
    referenceKey_.reset();
    reference_.clear();
    if (!key) {
        return;
    }
    Job job{workload_};
    job.user().launch = *workload_.reference;
    reference_.resize(outputArguments().size());

    ReferenceObserver relay(observer);
    Result unused;
    const std::unique_ptr<Trial> trial = backend.prepare(job, unused, relay);
    trial->load(inputs());
    for (const std::byte poison : {poisonBefore, poisonAfter}) {
        trial->poison(poison);
        {
            const ObservedWait wait(relay, "");
            trial->run();
        }
        for (std::size_t output = 0; output < reference_.size(); ++output) {
            reference_[output].byPoison.push_back(readOutput(*trial, output));
        }
    }
    for (ReferenceOutput& output : reference_) {
        const ArrayView first = output.byPoison.front().view();
        if (std::memcmp(first.bytes.data(), output.byPoison.back().bytes().data(), first.bytes.size()) == 0) {
            output.byPoison.pop_back();
            continue;
        }
        output.unwritten = countUnwritten(first, output.byPoison.back().view());
        if (output.unwritten == first.size()) {
            throw InputError(program.place(workload_.reference->kernel.line),
                             "the reference kernel writes nothing to one of the outputs");
        }
    }
    referenceKey_ = key;
}

void UserData::giveAnswer(std::byte poison, const Expect& expect) {
    const std::vector<std::size_t> outputs = outputArguments();
    for (std::size_t output = 0; output < outputs.size(); ++output) {
        const HostArray* right = workload_.arrays.at(outputs[output]).expected.get();
        if (right == nullptr && !reference_.empty()) {
            const std::vector<HostArray>& both = reference_[output].byPoison;
            right = poison == poisonBefore ? &both.front() : &both.back();
        }
        for (std::uint64_t first = 0; right != nullptr && first < right->size(); first += pieceSize) {
            expect({output, right->view().slice(first, std::min(pieceSize, right->size() - first))});
        }
    }
}

bool UserData::checksAnything() const {
    return std::ranges::any_of(outputArguments(), [&](std::size_t index) {
        return !reference_.empty() || workload_.arrays.at(index).expected != nullptr;
    });
}

std::vector<std::string> UserData::warnings() const {
    if (!checksAnything()) {
        return {"nothing checks the output: give the job a reference or an expect file"};
    }
    std::vector<std::string> warnings;
    const std::vector<std::size_t> outputs = outputArguments();
    for (std::size_t output = 0; output < outputs.size(); ++output) {
        const std::string name = workload_.program->argumentName(outputs[output]);
        if (workload_.arrays.at(outputs[output]).expected != nullptr) {
            continue;
        }
        if (reference_.empty()) {
            warnings.push_back("nothing checks " + name);
        } else if (reference_[output].unwritten > 0) {
            warnings.push_back(fmt::format("the reference leaves {} of the {} elements of {} unwritten; if "
                                           "its grid is too small, give reference_grid",
                                           reference_[output].unwritten, workload_.countOf(outputs[output]),
                                           name));
        }
    }
    return warnings;
}

} // namespace kernelscope
