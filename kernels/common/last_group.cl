// The last group to finish can do the work of a second launch. It must see what all the others have written,
// which takes a device-wide fence (CUDA's __threadfence). PTX has one, and OpenCL 1.2 does not.

#include "common/indexing.cl"

#if WAVES_IN_PTX
// The whole group must call it, after its own writes. The last group resets `arrivals` for the next launch.
bool is_last_group(volatile global uint* arrivals, local uint* is_last) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (local_id() == 0) {
        asm volatile("membar.gl;" ::: "memory");
        *is_last = atomic_inc(arrivals) == group_count() - 1;
        asm volatile("membar.gl;" ::: "memory");
        if (*is_last) {
            *arrivals = 0;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return *is_last;
}
#endif
