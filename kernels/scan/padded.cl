// Blelloch's scan with padding against bank conflicts. Local memory typically has 32 banks, so addresses a
// power of two apart tend to share a bank. One unused slot after every 32 spreads them over different banks.
//
// The remaining problem is global memory traffic: every element is still read twice and written twice.

#define SLOT(i) ((i) + (i) / 32)

#include "scan/blelloch.cl"
