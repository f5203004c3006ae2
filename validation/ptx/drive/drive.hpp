#pragma once

// Each workload goes to the back ends cuda and cpu, through the public interface only. For each pass it marks a section
// of the interpreter's log, and prints a line of JSON. It returns whether the results are equal.

#include <cstdio>
#include <string>

#include "driftline/execution.hpp"

extern "C" void ptxsim_mark(const char* section);
extern "C" bool ptxsim_has_context(int gpu);

namespace driftline::drive {

inline const Execution on_cpu{.threads = 1};
inline const Execution on_gpu{.backend = Backend::cuda, .threads = 1};

/// Only what happens within `work` is counted.
template <class Work>
void count_as(const char* pass, const Work& work) {
  ptxsim_mark(pass);
  work();
  ptxsim_mark("end");
}

inline bool report(const char* pass, bool equal, const char* inputs, std::size_t given, const char* outputs,
                   std::size_t found) {
  std::printf("{\"pass\": \"%s\", \"equal\": %s, \"%s\": %zu, \"%s\": %zu}\n", pass, equal ? "true" : "false", inputs,
              given, outputs, found);
  return equal;
}

bool find_tracks(const std::string& pileup, const std::string& cleaning);
bool find_clusters(int time_bins, const std::string& pass);
/// These throw if a promise of the interface is broken.
bool check_cluster_interface(int time_bins);
bool check_track_interface(float pileup);

}  // namespace driftline::drive
