#pragma once

#include <CL/cl.h>

#include <cstring>
#include <string>

inline std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// The last three arguments of each of OpenCL's queries.
struct Answer {
    std::size_t room;
    void* value;
    std::size_t* size;

    [[nodiscard]] cl_int withBytes(const void* bytes, std::size_t count) const {
        if (size != nullptr) {
            *size = count;
        }
        if (value != nullptr && room >= count) {
            std::memcpy(value, bytes, count);
        }
        return value == nullptr || room >= count ? CL_SUCCESS : CL_INVALID_VALUE;
    }

    template <typename T>
    [[nodiscard]] cl_int with(const T& answer) const {
        return withBytes(&answer, sizeof answer);
    }

    [[nodiscard]] cl_int with(const std::string& text) const {
        return withBytes(text.c_str(), text.size() + 1);
    }
};
