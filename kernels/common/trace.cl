// For the step-through. Unless the host defines TRACING, both macros are nothing at all.
//
//   TRACE_ACTIVE()        in a branch: this work-item did something in this step.
//   TRACE(array, count)   right after a barrier, by the whole group: a frame of the array in local memory.
//
// They print, since printf needs no argument handed down through every function. TRACE ends in a barrier of
// its own, so that no work-item changes the array while another still prints it.

#ifdef TRACING
#define TRACE_ACTIVE() printf("@a %u %u\n", (uint)group_id(), local_id())
#define TRACE(array, count)                                                                                  \
    do {                                                                                                     \
        for (uint slot_ = local_id(); slot_ < (count); slot_ += GROUP_SIZE) {                                \
            printf("@v %u %u %u %d\n", (uint)group_id(), local_id(), slot_, (int)(array)[slot_]);            \
        }                                                                                                    \
        printf("@b %u %u " #array "\n", (uint)group_id(), local_id());                                       \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                        \
    } while (0)
#else
#define TRACE_ACTIVE()
#define TRACE(array, count)
#endif
