#pragma once

// The fields of every struct that a message holds. A struct that gains a field does not compile until its
// list here has the field too. Raise protocolVersion then.

#include "formats/wire_format.hpp"
#include "workers/messages.hpp"

namespace kernelscope {

// The only fields that are not sent:

/// DataSource::values. A job's arrays can take gigabytes, so they go ahead of it in pieces. See arraysOf().
template <>
inline constexpr bool isSent<std::shared_ptr<const HostArray>> = false;

/// UserWorkload::arrays, for the same reason.
template <>
inline constexpr bool isSent<std::vector<BufferArrays>> = false;

/// Job::unshrunk. It is a second job, which only the parent may decide to run.
template <>
inline constexpr bool isSent<std::shared_ptr<const Job>> = false;

/// Result::run. The parent fills it in, and shares it among the rows of a run.
template <>
inline constexpr bool isSent<std::shared_ptr<const RunRecord>> = false;

/// DeviceInfo::route. It holds a command that the parent runs, so it must never come from another machine.
template <>
inline constexpr bool isSent<Route> = false;

// Parts of several messages.
KERNELSCOPE_FIELDS(SourceLine, file, line);
KERNELSCOPE_FIELDS(LocatedText, text, line);
KERNELSCOPE_FIELDS(Diagnostic, text, place, option, mentionedOptions);
KERNELSCOPE_FIELDS(Extent, x, y, z);
KERNELSCOPE_FIELDS(Interval, low, high);
KERNELSCOPE_FIELDS(RecordField, name, type, offset);
KERNELSCOPE_FIELDS(RecordLayout, bytes, fields);
KERNELSCOPE_FIELDS(LinkedUnit, text, options);
KERNELSCOPE_FIELDS(IncludeFiles, texts, folders, linked);
KERNELSCOPE_FIELDS(SourceFile, fileName, text);
KERNELSCOPE_FIELDS(CustomSource, fileName, text, includes, before);
KERNELSCOPE_FIELDS(StartState, inputs, garbage);
KERNELSCOPE_FIELDS(ArrayPiece, type, totalSize, first, bytes);

// Devices and their kernels.
KERNELSCOPE_FIELDS(DeviceInfo, index, name, vendor, platform, driver, openclVersion, extensions, uuid, isGpu,
                   isCpu, isHost, sharesHostMemory, isAvailable, hasCompiler, hasDouble, hasHalf, hasLong,
                   hasLongAtomics, hasSubGroups, canRequireWaveSize, hasNarrowGrid, hasImages,
                   hasFloatDenormals, allowsNativeWaves, computeUnits, hostCores, clockMhz, addressBits,
                   memoryBytes, maxBufferBytes, localMemoryBytes, constantBytes, subBufferAlignment,
                   cacheBytes, maxGroupSize, maxGroupExtent, waveSize, vectorBytes, nvidiaMajor,
                   subGroupOption, verboseOption, skippedDrivers, route, host);
KERNELSCOPE_FIELDS(DeviceRates, copyGbPerS, readGbPerS, uploadGbPerS, downloadGbPerS, pinnedUploadGbPerS,
                   pinnedDownloadGbPerS, emptyLaunchUs, launchLatencyUs, gflops);
KERNELSCOPE_FIELDS(TypeFacts, element, width, bytes, fields);
KERNELSCOPE_FIELDS(KernelSignature::Parameter, name, typeName, space, isConst, isImage, isSampler, type);
KERNELSCOPE_FIELDS(KernelSignature, name, parameters, describesParameters, requiredGroup, maxGroupSize);

// The workload of a built-in case.
KERNELSCOPE_FIELDS(DataSource, kind, seed, fileName, values, digest);
KERNELSCOPE_FIELDS(Problem, caseName, type, size, data, parameters);
KERNELSCOPE_FIELDS(DispatchSettings, grid, group, wave, items);
KERNELSCOPE_FIELDS(TunedChoice, variant, dispatch, note);
KERNELSCOPE_FIELDS(BuiltInWorkload, problem, variant, variantIsAutomatic, dispatch, tuned, source);

// The workload of a job file.
KERNELSCOPE_FIELDS(BufferUse, buffer, offset);
KERNELSCOPE_FIELDS(Numbers, values, type);
KERNELSCOPE_FIELDS(ValueBytes, bytes);
KERNELSCOPE_FIELDS(LocalElements, count, type);
KERNELSCOPE_FIELDS(Sampler, addressing, isLinear, isNormalised);
KERNELSCOPE_FIELDS(UserArgument, value, line);
KERNELSCOPE_FIELDS(UserLaunch, kernel, grid, group, offset, dispatchLine, arguments, repeat, swapped,
                   dimensions);
KERNELSCOPE_FIELDS(UserLoop, firstLaunch, launchCount, flag, mostRounds);
KERNELSCOPE_FIELDS(ReferenceLaunch, launch, parameters, hasOwnGrid, usedParameters);
KERNELSCOPE_FIELDS(Filling, kind, range, seedOffset);
KERNELSCOPE_FIELDS(ImageFormat, channels, isNormalised);
KERNELSCOPE_FIELDS(UserBuffer, name, firstName, title, role, type, shape, filling, image, recordType, record,
                   influence);
KERNELSCOPE_FIELDS(Tolerance, relative, absolute);
KERNELSCOPE_FIELDS(PythonFunction, folder, file, name, line);
KERNELSCOPE_FIELDS(UserProgram, jobName, source, buildOptions, typeParameters, tolerance, inputLabel,
                   statesFlops, pythonReference, verifyFunction, usesUsualRelativeTolerance, referenceSource);
KERNELSCOPE_FIELDS(JobPoint, sizes, parameters, group);
KERNELSCOPE_FIELDS(UserWorkload, program, point, seed, size, type, buffers, arrays, launches, refusal, bytes,
                   flops, reference, identity, loops, otherInputs, parametersOfPython, answerSource);

// Jobs.
KERNELSCOPE_FIELDS(Method, cache, samples, durationSeconds, copyBack, timeoutSeconds, hopelessAboveUs,
                   leavesDataOnDevice, readsCopyRate, readsGpuState, rounds, skipsRunsAfterTiming);
KERNELSCOPE_FIELDS(LineOptions, wave, followsValues, followsItems, returnsReport);
KERNELSCOPE_FIELDS(PairedRunLength, seconds, precision);
KERNELSCOPE_FIELDS(Baseline, workload, isOnHost, goesFirst, length);
KERNELSCOPE_FIELDS(Job, workload, purpose, method, comment, returnsOutput, returnedOutput, unshrunk,
                   lineOptions, baseline);

// Costs by line.
KERNELSCOPE_FIELDS(MemoryRequest::Lane, number, address);
KERNELSCOPE_FIELDS(MemoryRequest, space, width, lanes);
KERNELSCOPE_FIELDS(AccessCost, space, operation, array, site, requests, transactions, ideal, lanes,
                   collidingLaneSum, operationsPerAddress, example);
KERNELSCOPE_FIELDS(Stall, reason, samples);
KERNELSCOPE_FIELDS(LineCost, place, waves, instructions, laneInstructions, packedInstructions, barriers,
                   accesses, exampleMasks, stalls);
KERNELSCOPE_FIELDS(LaunchCounters, timeUs, openclUs, occupancyPercent, possibleOccupancyPercent,
                   occupancyLimit, registers, readBytes, writtenBytes, l1HitPercent, l2HitPercent);
KERNELSCOPE_FIELDS(CostedLaunch, kernel, repeats, groups, groupSize, seenGroups, counters, busiestWaveCycles);
KERNELSCOPE_FIELDS(LocalWrite, round, item, element, value, sources, place);
KERNELSCOPE_FIELDS(ItemAccess, item, operation, array, element, place);
KERNELSCOPE_FIELDS(LineCosts, source, wave, emulatesWaves, launches, lines, files, caveats, writes,
                   itemAccesses, report);

// Results.
KERNELSCOPE_FIELDS(Parameter, name, value);
KERNELSCOPE_FIELDS(AutomaticChoices, variant, grid, group, wave, items);
KERNELSCOPE_FIELDS(UnsteadyRatios, percentOfCopy, hostSpeedup, gain);
KERNELSCOPE_FIELDS(Span, name, startUs, durationUs);
KERNELSCOPE_FIELDS(Timing, samplesUs, launches);
KERNELSCOPE_FIELDS(PairedTimes, candidateUs, baselineUs);
KERNELSCOPE_FIELDS(KernelFacts, name, localBytes, privateBytes, registers);
KERNELSCOPE_FIELDS(Build, source, options, log, ptx, kernels, userSource);
KERNELSCOPE_FIELDS(MismatchMap, output, size, groupSpan, binWidth, wrong, unwritten, windowFirst, expected,
                   actual, marks);
KERNELSCOPE_FIELDS(TracedArray, name, values);
KERNELSCOPE_FIELDS(Pass, name, groups, groupSize, memory);
KERNELSCOPE_FIELDS(Result, version, timestamp, host, platform, device, driver, deviceIndex, caseName,
                   isFromJobFile, variant, type, size, input, seed, parameters, sizes, identity, source,
                   gridX, gridY, gridZ, askedGrid, groupX, groupY, groupZ, wave, items, automatic, cache,
                   copyBack, clock, sampleCount, rounds, intervalKind, medianUs, ciLowUs, ciHighUs, minUs,
                   maxUs, bytes, flops, gbPerS, gelemPerS, gflopPerS, percentOfCopy, hostSpeedup, gain,
                   gainOver, unsteady, uploadUs, downloadUs, referenceUs, buildUs, launches, computeUnits,
                   deviceWave, emptyLaunchUs, clockMhz, otherProcesses, powerW, energyMj, throttling, status,
                   message, comment, runName, tuning, unknownWords, timing, build, run, mismatch, costs,
                   pairedTimes, causeInFile);

// The messages themselves.
KERNELSCOPE_FIELDS(query::ListDevices, skippedDrivers);
KERNELSCOPE_FIELDS(query::OpenDevice, index, name, isHost, skippedDrivers, createsContext);
KERNELSCOPE_FIELDS(query::Transfer, bytes);
KERNELSCOPE_FIELDS(query::Input, slot, piece);
KERNELSCOPE_FIELDS(query::Run, job, inputs, wantsRatesFirst);
KERNELSCOPE_FIELDS(query::BuildAhead, job);
KERNELSCOPE_FIELDS(query::ListKernels, source, options, includes, timeoutSeconds);
KERNELSCOPE_FIELDS(query::Relay, connection, bytes, hangsUp);
KERNELSCOPE_FIELDS(reply::Hello, version, host);
KERNELSCOPE_FIELDS(reply::Drivers, names);
KERNELSCOPE_FIELDS(reply::Devices, devices, warnings);
KERNELSCOPE_FIELDS(reply::Rates, rates);
KERNELSCOPE_FIELDS(reply::Planned, row);
KERNELSCOPE_FIELDS(reply::Output, piece);
KERNELSCOPE_FIELDS(reply::ToVerify, buffer, piece, state);
KERNELSCOPE_FIELDS(reply::Finished, row);
KERNELSCOPE_FIELDS(reply::Printed, text);
KERNELSCOPE_FIELDS(reply::Traced, pass);
KERNELSCOPE_FIELDS(reply::Rejected, mistake);
KERNELSCOPE_FIELDS(reply::Built, log);
KERNELSCOPE_FIELDS(reply::Kernels, kernels, problem);
KERNELSCOPE_FIELDS(reply::Relayed, connection, bytes);
KERNELSCOPE_FIELDS(reply::ConnectionEnded, connection, status, cause);
KERNELSCOPE_FIELDS(reply::Fatal, status, message);

} // namespace kernelscope
