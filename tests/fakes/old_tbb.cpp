// Has the name of oneTBB's library, but is too old for the worker: it has only what broken_driver.cpp needs.

// NOLINTNEXTLINE(readability-identifier-naming): the name is oneTBB's
extern "C" const char* TBB_runtime_version() {
    return "2020.0";
}
