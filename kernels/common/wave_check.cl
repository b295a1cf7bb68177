// A self-test of the PTX and sub-group back ends, which the host runs before the job's own kernels. wave.cl
// assumes that consecutive work-items form a wave, but a driver may assign them differently. If the test
// fails, the host rebuilds with the local-memory back end.

KERNEL void check_waves(global uint* failed) {
    local WaveScratch scratch;
    const uint lane = lane_id();
    const uint base = wave_id() + 1;
    Sum total;
    uint odd_lanes;
    const Sum before = wave_exclusive_sum(base + lane, &total, &scratch);
    const Sum sum = wave_sum(base + lane, &scratch);
    const uint rank = wave_rank(lane % 2 == 1, &odd_lanes, &scratch);
    const uint whole = WAVE_SIZE * base + WAVE_SIZE * (WAVE_SIZE - 1) / 2;
    if (before != lane * base + lane * (lane - 1) / 2 || total != whole || sum != whole || rank != lane / 2 ||
        odd_lanes != WAVE_SIZE / 2) {
        *failed = 1;
    }
}
