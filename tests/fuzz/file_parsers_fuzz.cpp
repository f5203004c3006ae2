#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "fuzz/file_parsers.hpp"

// A libFuzzer target for the parser that the variable PARSER names. README.md says how to build and run it.

namespace {

using driftline::fuzz::Parser;
using driftline::fuzz::Trial;

Parser chosen_parser() {
  const char* name = std::getenv("PARSER");
  std::string known;
  for (const Parser& parser : driftline::fuzz::file_parsers()) {
    if (name != nullptr && parser.name == name) return parser;
    known.append(" ").append(parser.name);
  }
  std::cerr << "set PARSER to one of:" << known << '\n';
  std::_Exit(2);
}

const Trial& trial() {
  static const Trial instance(chosen_parser());
  return instance;
}

}  // namespace

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

/// Goes back to the sound file now and then, so that no corpus is needed.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  if (const std::string& sample = trial().sample(); seed % 16 == 0 && sample.size() <= max_size) {
    std::ranges::copy(sample, data);
    size = sample.size();
  }
  return LLVMFuzzerMutate(data, size, max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static_cast<void>(trial().accepts({reinterpret_cast<const char*>(data), size}));
  return 0;
}
