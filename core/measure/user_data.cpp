#include "measure/user_data.hpp"

#include "measure/validator.hpp"

#include <cstring>

namespace kernelscope {
namespace {

HostArray generate(const JobArgument& argument, std::uint64_t count, std::uint64_t seed) {
    if (argument.data.text == zeroData) {
        HostArray zeros(argument.type, count);
        std::ranges::fill(zeros.bytes(), std::byte{0});
        return zeros;
    }
    return generateValues(argument.type, count, {parseEnum<DataKind>(argument.data.text), seed},
                          argument.range.empty() ? defaultValueRange
                                                 : ValueRange{argument.range[0], argument.range[1]});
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

/// Passes on the waits under another name, and nothing else: the row belongs to the job.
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

void UserData::switchTo(const Job& job) {
    job_ = job;
    shape_ = shapeOf(job);
    generated_.resize(job.file->arguments.size());
    for (std::size_t index = 0; index < generated_.size(); ++index) {
        const JobArgument& argument = job.file->arguments[index];
        const std::uint64_t seed = job.problem.data.seed + index;
        if (!argument.isFilled() || job.fileOf(index) != nullptr) {
            generated_[index] = {};
            continue;
        }
        const std::string recipe = fmt::format("{} {} {} {} {}", nameOf(argument.type), shape_.countOf(index),
                                               argument.data.text, seed, fmt::join(argument.range, ":"));
        if (recipe != generated_[index].recipe) {
            generated_[index] = {};
            generated_[index] = {
                recipe, std::make_shared<HostArray>(generate(argument, shape_.countOf(index), seed))};
        }
    }
}

std::vector<ArrayView> UserData::inputs() const {
    std::vector<ArrayView> views;
    for (std::size_t index = 0; index < generated_.size(); ++index) {
        if (job_.file->arguments[index].isFilled()) {
            const HostArray* values =
                job_.fileOf(index) != nullptr ? job_.fileOf(index) : generated_[index].values.get();
            views.push_back(values->view().slice(0, shape_.countOf(index)));
        }
    }
    return views;
}

std::vector<std::size_t> UserData::outputArguments() const {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < job_.file->arguments.size(); ++index) {
        indices.insert(indices.end(), job_.file->arguments[index].isOutput() ? 1 : 0, index);
    }
    return indices;
}

void UserData::consultReference(Backend& backend, RunObserver& observer) {
    if (!job_.file->reference.isGiven()) {
        reference_.clear();
        return referenceKey_.clear();
    }
    const Job job = referenceJobOf(job_);
    const JobShape shape = shapeOf(job);
    std::string key =
        fmt::format("{} {} {} {} {} {} {}", job.source->label(), job.variant, job.file->options.text,
                    formatParameters(parameterList(job.problem.parameters)), formatExtent(shape.grid),
                    formatExtent(shape.group), fmt::join(shape.amounts, " "));
    for (std::size_t index = 0; index < generated_.size(); ++index) {
        const JobArgument& argument = job.file->arguments[index];
        key +=
            fmt::format("\n{} {} {}", nameOf(argument.kind), nameOf(argument.type), generated_[index].recipe);
    }
    if (key == referenceKey_ && job.fileArrays == referenceArrays_) {
        return;
    }
    referenceKey_.clear();
    reference_.clear();
    reference_.resize(outputArguments().size());

    ReferenceObserver relay(observer);
    Result unused;
    const std::unique_ptr<Trial> trial = backend.prepare(job, unused, relay);
    trial->loadAll(inputs());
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
            throw InputError(job.file->place(job.file->reference.line),
                             "the reference kernel writes nothing to one of the outputs");
        }
    }
    referenceKey_ = key;
    referenceArrays_ = job.fileArrays;
}

void UserData::give(std::byte poison, const Expect& expect) {
    const std::vector<std::size_t> arguments = outputArguments();
    for (std::size_t output = 0; output < arguments.size(); ++output) {
        const HostArray* right = job_.expectOf(arguments[output]);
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
        return !reference_.empty() || job_.expectOf(index) != nullptr;
    });
}

std::vector<std::string> UserData::warnings() const {
    if (!checksAnything()) {
        return {"nothing checks the output: give the job a reference or an expect file"};
    }
    std::vector<std::string> warnings;
    const std::vector<std::size_t> arguments = outputArguments();
    for (std::size_t output = 0; output < arguments.size(); ++output) {
        const std::string name = job_.file->argumentName(arguments[output]);
        if (job_.expectOf(arguments[output]) != nullptr) {
            continue;
        }
        if (reference_.empty()) {
            warnings.push_back("nothing checks " + name);
        } else if (reference_[output].unwritten > 0) {
            warnings.push_back(fmt::format("the reference leaves {} of the {} elements of {} unwritten; if "
                                           "its grid is too small, give reference_grid",
                                           reference_[output].unwritten, shape_.countOf(arguments[output]),
                                           name));
        }
    }
    return warnings;
}

} // namespace kernelscope
