#pragma once

// What a caller on GPU 0 may expect of any finder on GPU 1. Each check throws if it is not so.

#include <cuda_runtime_api.h>

#include <span>
#include <stdexcept>

#include "driftline/after.hpp"
#include "driftline/error.hpp"
#include "drive.hpp"

namespace driftline::drive {

inline const Execution on_second{.backend = Backend::cuda, .threads = 2, .device = 1};

inline void require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

inline void require_current(int expected, const std::string& after) {
  int current = -1;
  cudaGetDevice(&current);
  require(current == expected, "the current GPU has changed after " + after);
}

inline cudaStream_t stream_on(int gpu) {
  cudaStream_t stream = nullptr;
  cudaSetDevice(gpu);
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

template <class Call>
void require_refusal(const Call& call, const std::string& words) {
  try {
    call();
  } catch (const InputError& error) {
    require(std::string(error.what()).find(words) != std::string::npos, error.what());
    require_current(0, "a refusal");
    return;
  }
  throw std::runtime_error("there was no refusal with the words: " + words);
}

/// finds(after) reads the column `late`, and says whether the result is that of `values`.
template <class Finds>
void require_waits(std::span<float> late, std::span<const float> values, const Finds& finds) {
  cudaStream_t stream = stream_on(1);
  cudaEvent_t written = nullptr;
  cudaEventCreateWithFlags(&written, cudaEventDisableTiming);
  cudaSetDevice(0);
  // The interpreter runs a stream only once something waits for it.
  const auto write_late = [&] {
    cudaMemsetAsync(late.data(), 0, late.size_bytes(), stream);
    cudaStreamSynchronize(stream);
    cudaMemcpyAsync(late.data(), values.data(), late.size_bytes(), cudaMemcpyDefault, stream);
    cudaEventRecord(written, stream);
  };
  write_late();
  require(finds(After::stream(stream)), "the caller's stream was not waited for");
  write_late();
  require(finds(After::event(written)), "the caller's event was not waited for");
  write_late();
  require(!finds(After::nothing()), "the column came in time without a wait, so the waits were not put to the test");
  cudaStreamDestroy(stream);
}

}  // namespace driftline::drive
