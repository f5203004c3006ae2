#pragma once

#include <cstdint>

#include "gpu/vendor.hpp"

namespace driftline::gpu {

/// A team of threads multiplies two matrices of bytes, and each thread gets two of the sums. The layout is that of
/// mma.m8n8k16 in the PTX manual, which every card from Turing on has. Elsewhere each thread works alone, so a team
/// need not be a warp.
struct TensorCore {
  static constexpr int team = 32;
  static constexpr int rows = 8;  ///< Of either matrix.
  static constexpr int depth = 16;
  static constexpr int sums = 2;

  DRIFTLINE_RULE static int left_row(int member) { return member / 4; }
  DRIFTLINE_RULE static int right_row(int member, int sum) { return member % 4 * sums + sum; }

  /// Adds the products of rows of `left` with rows of `right`. Rows are aligned to four bytes. The whole team must
  /// call it together, with the same matrices.
  template <class Byte>
  DRIFTLINE_RULE static void multiply(std::int32_t (&sum)[sums], int member, const std::int8_t* left, int left_stride,
                                      const Byte* right, int right_stride) {
#ifdef DRIFTLINE_TENSOR_CORES
    const auto a = *reinterpret_cast<const std::uint32_t*>(left + member / 4 * left_stride + member % 4 * 4);
    const auto b = *reinterpret_cast<const std::uint32_t*>(right + member / 4 * right_stride + member % 4 * 4);
    vendor::multiply_bytes<Byte>(sum, a, b);
#else
    for (int own = 0; own < sums; ++own) {
      const std::int8_t* a = left + std::ptrdiff_t{left_row(member)} * left_stride;
      const Byte* b = right + std::ptrdiff_t{right_row(member, own)} * right_stride;
      std::int32_t product = 0;
      for (int k = 0; k < depth; ++k) product += a[k] * b[k];
      sum[own] += product;
    }
#endif
  }
};

}  // namespace driftline::gpu
