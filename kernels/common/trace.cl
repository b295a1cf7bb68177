// Macros that record a kernel's steps for the step-through view. They are empty unless TRACING is defined.
//
//   TRACE_ACTIVE()        Marks this work-item as active in the current step. Put it inside a branch.
//   TRACE(array, count)   Records an array in local memory. The whole group must call it, after a barrier.
//
// They use printf so that no trace buffer has to be passed through every function. TRACE ends with its own
// barrier, so that no work-item changes the array while another is still printing it.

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
