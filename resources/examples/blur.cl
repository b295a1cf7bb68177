// A box blur of an image. The sampler repeats the edge, so the kernel needs no bounds checks for its reads.

kernel void blur(read_only image2d_t picture, write_only image2d_t blurred, sampler_t sampler, int radius) {
    const int2 own = (int2)(get_global_id(0), get_global_id(1));
    if (any(own >= get_image_dim(blurred))) {
        return;
    }
    float4 sum = 0;
    for (int y = -radius; y <= radius; ++y) {
        for (int x = -radius; x <= radius; ++x) {
            sum += read_imagef(picture, sampler, own + (int2)(x, y));
        }
    }
    const float side = 2 * radius + 1;
    write_imagef(blurred, own, sum / (side * side));
}
