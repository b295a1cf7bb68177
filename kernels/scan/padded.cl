// Blelloch's scan with one unused slot after every 32. Local memory has 32 banks, so addresses that were a
// power of two apart, and queued for one bank, now fall into different ones.
// What remains wrong: the data still makes four trips through global memory.

#define SLOT(i) ((i) + (i) / 32)

#include "scan/blelloch.cl"
