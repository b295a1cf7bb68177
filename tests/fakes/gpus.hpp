#pragma once

#include "answers.hpp"

#include <CL/cl_ext.h>

#include <array>
#include <functional>
#include <map>

/// What a GPU's driver answers to the device queries in which it differs from PoCL.
using GpuAnswers = std::map<cl_device_info, std::function<cl_int(const Answer&)>>;

template <typename T>
std::function<cl_int(const Answer&)> always(const T& value) {
    return [value](const Answer& answer) { return answer.with(value); };
}

inline GpuAnswers gpuAnswers(const std::string& name, cl_uint units, bool isIntegrated,
                             const std::string& extensions, GpuAnswers others = {}) {
    others.insert({{CL_DEVICE_NAME, always(name)},
                   {CL_DEVICE_TYPE, always(cl_device_type{CL_DEVICE_TYPE_GPU})},
                   {CL_DEVICE_MAX_COMPUTE_UNITS, always(units)},
                   {CL_DEVICE_HOST_UNIFIED_MEMORY, always(static_cast<cl_bool>(isIntegrated))},
                   {CL_DEVICE_EXTENSIONS, always("cl_khr_int64_base_atomics " + extensions)}});
    return others;
}

inline GpuAnswers radeonAnswers(const std::string& card, cl_uint units) {
    return gpuAnswers(
        "gfx1030", units, false, "cl_amd_device_attribute_query",
        {{CL_DEVICE_BOARD_NAME_AMD, always(card)},
         {CL_DEVICE_WAVEFRONT_WIDTH_AMD, always(cl_uint{32})},
         {CL_DEVICE_MAX_WORK_GROUP_SIZE, always(std::size_t{256})},
         {CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD, always(std::size_t{1024})},
         {CL_DEVICE_MAX_WORK_ITEM_SIZES, always(std::array<std::size_t, 3>{1024, 1024, 1024})}});
}

inline const GpuAnswers& answersOfGpu(const std::string& kind) {
    constexpr cl_device_info preferredGroupMultiple = 0x1067;
    static const std::map<std::string, GpuAnswers> gpus{
        {"iris",
         gpuAnswers("Intel(R) Iris(R) Xe Graphics", 96, true,
                    "cl_intel_subgroups cl_intel_required_subgroup_size cl_intel_device_attribute_query",
                    {{preferredGroupMultiple, always(std::size_t{64})},
                     {CL_DEVICE_SUB_GROUP_SIZES_INTEL, always(std::array<std::size_t, 3>{8, 16, 32})},
                     {CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL, always(cl_uint{16})}})},
        {"intel-cpu",
         {{CL_DEVICE_EXTENSIONS, always(std::string("cl_intel_device_attribute_query"))},
          {preferredGroupMultiple, always(std::size_t{128})},
          {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, always(cl_uint{16})},
          {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, always(cl_ulong{1024})}}},
        {"radeon", radeonAnswers("AMD Radeon RX 6800", 30)},
        {"larger-radeon", radeonAnswers("AMD Radeon RX 6900 XT", 40)},
        {"mali", gpuAnswers("Mali-G610", 4, true, "cl_arm_printf")},
        {"small-card", gpuAnswers("GeForce GT 1030", 3, false, "")}};
    return gpus.at(kind);
}
