// Instructions across the lanes of a warp.

#include "issue.hpp"

namespace ptxsim {
namespace {

/// mma.m8n8k16: a lane holds four bytes of a row of A, four of a column of B, and two neighbouring sums.
void multiply_matrices(const Issue& issue) {
  if (issue.lanes.mask != ~0U) issue.fail("mma without a whole warp");
  u32 sums[32][2];
  for (int l = 0; l < 32; ++l) {
    for (int i = 0; i < 2; ++i) {
      const int row = l / 4;
      const int column = l % 4 * 2 + i;
      sums[l][i] = u32(issue.operand(3, i)[l]);
      for (int k = 0; k < 16; ++k) {
        const auto left = std::int8_t(issue.a[row * 4 + k / 4] >> k % 4 * 8);
        const auto right = u8(issue.b[column * 4 + k / 4] >> k % 4 * 8);
        sums[l][i] += left * (issue.in.mode == Mode::signed_bytes ? std::int8_t(right) : right);
      }
    }
  }
  for (int l = 0; l < 32; ++l)
    for (int i = 0; i < 2; ++i) issue.operand(0, i)[l] = sums[l][i];
}

}  // namespace

// The last operand names the lanes that must come. An mma needs them all.
bool all_have_arrived(const Issue& issue) {
  const u64* members = issue.operand(issue.in.operands.size() - 1);
  u32 needed = 0;
  for (const int l : issue.lanes) {
    const u32 named = issue.in.op == Op::mma ? ~0U : u32(members[l]);
    if (!(named >> l & 1)) issue.fail("a lane is not in its own mask");
    needed |= named;
  }
  return (needed & issue.warp.live & ~issue.lanes.mask) == 0;
}

void exchange(const Issue& issue) {
  const auto& [run, block, warp, in, lanes, d, a, b, c] = issue;
  u64 results[32] = {};
  switch (in.op) {
    case Op::match:
      for (const int l : lanes)
        for (const int other : Lanes{lanes.mask & u32(b[l])})
          results[l] |= u64(extend(a[other], in.type) == extend(a[l], in.type)) << other;
      break;
    case Op::redux:
      for (const int l : lanes)
        for (const int other : Lanes{lanes.mask & u32(b[l])}) results[l] += a[other];
      break;
    case Op::vote: {
      u32 ayes = 0;
      for (const int l : lanes) ayes |= u32(a[l] & 1) << l;
      for (const int l : lanes) {
        const u32 voters = lanes.mask & u32(b[l]);
        const u32 ballot = ayes & voters;
        results[l] = in.mode == Mode::all ? ballot == voters : in.mode == Mode::any ? ballot != 0 : ballot;
      }
      break;
    }
    case Op::shfl:
      for (const int l : lanes) {
        const int step = b[l] & 31;
        const int segment = c[l] >> 8 & 31;
        const int bound = (l & segment) | (c[l] & 31 & ~segment);
        int source = (l & segment) | (step & ~segment);
        if (in.mode == Mode::up) source = l - step;
        if (in.mode == Mode::down) source = l + step;
        if (in.mode == Mode::butterfly) source = l ^ step;
        const bool in_range = in.mode == Mode::up ? source >= bound : source <= bound;
        if (!in_range) source = l;
        if (!(lanes.mask >> source & 1)) issue.note("shuffle from an idle lane");
        results[l] = a[source];
        if (in.operands[0].size() > 1) issue.operand(0, 1)[l] = in_range;
      }
      break;
    case Op::mma: multiply_matrices(issue); return;
    default: ++warp.warp_barriers; return;
  }
  for (const int l : lanes) d[l] = results[l];
}

}  // namespace ptxsim
