#include <cstdlib>
#include <iostream>

#include "tpc/raw_invariants.hpp"

// A libFuzzer target. README.md says how to build and run it.

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace raw = driftline::tpc::raw;
  static const auto map = raw::ChannelMap::stand_in();
  if (const auto broken = raw::broken_invariant({data, size}, map)) {
    std::cerr << *broken << '\n';
    std::abort();
  }
  return 0;
}
