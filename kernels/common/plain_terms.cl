// In a sum or a scan, each element contributes its own value.

#include "common/cpu.cl"

Sum contribution(T value) {
    return value;
}

#define contributions(values) to_sum16(values)
