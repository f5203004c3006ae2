#pragma once

// A physics rule is a template over a lane type: a plain number here, or a vector of them in lanes-inl.hpp.
// These are the operations that rules use beside the arithmetic, comparison and logical operators.

#include <bit>
#include <cmath>
#include <cstdint>

#if defined(__CUDACC__) || defined(__HIP__)  // These can order a lambda's captures differently.
#define DRIFTLINE_GPU_COMPILER               // The tag keeps the linker from mixing their rules with the others.
#define DRIFTLINE_HOST_DEVICE __host__ __device__
#define DRIFTLINE_RULE __attribute__((abi_tag("gpu"), always_inline)) __host__ __device__ inline
#else  // A rule has no instruction set of its own: it takes that of the kernel into which it is inlined.
#define DRIFTLINE_HOST_DEVICE
#define DRIFTLINE_RULE [[gnu::always_inline]] inline
#endif
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define DRIFTLINE_DEVICE_CODE
#define DRIFTLINE_UNROLL _Pragma("unroll")
#elif defined(DRIFTLINE_GPU_COMPILER)
#define DRIFTLINE_UNROLL
#else
#define DRIFTLINE_UNROLL _Pragma("GCC unroll 32")
#endif

namespace driftline {

/// What a comparison gives.
template <class F>
using MaskOf = decltype(F(0.0F) < F(0.0F));

DRIFTLINE_RULE bool any(bool mask) { return mask; }
template <class T>
DRIFTLINE_RULE T where(bool condition, T yes, T no) {
  return condition ? yes : no;
}
template <class T>
DRIFTLINE_RULE T minimum(T a, T b) {
  return b < a ? b : a;
}
template <class T>
DRIFTLINE_RULE T maximum(T a, T b) {
  return a < b ? b : a;
}

DRIFTLINE_RULE float to_float(int value) { return static_cast<float>(value); }
DRIFTLINE_RULE int truncate_to_int(float value) { return static_cast<int>(value); }
DRIFTLINE_RULE std::int32_t bits_in(float value) { return std::bit_cast<std::int32_t>(value); }
DRIFTLINE_RULE float float_with(std::int32_t bits) { return std::bit_cast<float>(bits); }
DRIFTLINE_RULE float round_down(float value) { return floorf(value); }
DRIFTLINE_RULE float magnitude(float value) { return fabsf(value); }
DRIFTLINE_RULE float square_root(float value) { return sqrtf(value); }

// As 16-bit integers.
DRIFTLINE_RULE int magnitude(int value) { return value < 0 ? -value : value; }
DRIFTLINE_RULE int wrapped_to_short(int value) { return static_cast<std::int16_t>(value); }
/// It stops at the ends of their range.
DRIFTLINE_RULE int short_sum(int a, int b) { return minimum(maximum(a + b, -32768), 32767); }
/// Over 2^15, to the nearest and else upwards. They are not both the least.
DRIFTLINE_RULE int fixed_product(int a, int b) { return (a * b + (1 << 14)) >> 15; }

DRIFTLINE_RULE int count_bits(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return std::popcount(bits);
#endif
}
/// The place of the lowest bit that is set.
DRIFTLINE_RULE int lowest_bit(std::uint64_t bits) { return count_bits(~bits & (bits - 1)); }

/// For a 14-bit `value` and 0 to 255 `parts`, rounded down.
DRIFTLINE_RULE int times_255ths(int value, int parts) { return value * parts / 255; }
/// For a 14-bit `value` and 0 to 8 `parts`, rounded down. No parts is the same as one.
DRIFTLINE_RULE int divide_among(int value, int parts) { return parts > 1 ? value / parts : value; }

DRIFTLINE_RULE void prefetch([[maybe_unused]] const void* address) {
#ifndef DRIFTLINE_DEVICE_CODE
  __builtin_prefetch(address);
#endif
}

}  // namespace driftline
