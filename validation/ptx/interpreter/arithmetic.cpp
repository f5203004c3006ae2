// Instructions within each lane.

#include <algorithm>
#include <cmath>

#include "issue.hpp"

namespace ptxsim {
namespace {

float as_float(u64 bits) { return std::bit_cast<float>(u32(bits)); }

/// The GPU makes only one NaN.
u64 bits_of(float value) { return value != value ? 0x7fffffff : std::bit_cast<u32>(value); }

/// Also packs a vector into one register, or unpacks it.
void move(const Issue& issue) {
  const int bits = issue.in.type.bits;
  if (const int parts = int(issue.in.operands[0].size()); parts > 1) {
    for (const int l : issue.lanes) {
      const u64 whole = issue.a[l];
      for (int i = 0; i < parts; ++i) issue.operand(0, i)[l] = whole >> i * bits / parts;
    }
  } else if (const int pieces = int(issue.in.operands[1].size()); pieces > 1) {
    for (const int l : issue.lanes) {
      u64 whole = 0;
      for (int i = 0; i < pieces; ++i) whole |= extend(issue.operand(1, i)[l], {bits / pieces}) << i * bits / pieces;
      issue.d[l] = whole;
    }
  } else {
    for (const int l : issue.lanes) issue.d[l] = issue.a[l];
  }
}

u64 convert(const Issue& issue, u64 bits) {
  const Instruction& in = issue.in;
  if (!in.source_type.is_float) {
    const u64 value = extend(bits, in.source_type);
    if (!in.type.is_float) return extend(value, in.type);
    return bits_of(in.source_type.is_signed ? float(i64(value)) : float(value));
  }
  float value = as_float(bits);
  if (in.mode == Mode::toward_zero) value = std::trunc(value);
  if (in.mode == Mode::downward) value = std::floor(value);
  if (in.mode == Mode::upward) value = std::ceil(value);
  if (in.mode == Mode::nearest) value = std::rint(value);
  if (in.type.is_float) return bits_of(value);
  const long double highest = ~0ULL >> (64 - in.type.bits + in.type.is_signed);
  const long double lowest = in.type.is_signed ? -highest - 1 : 0;
  if (!(value >= lowest && value <= highest)) issue.note("float out of the integer's range");
  const long double held = value != value ? 0 : std::clamp<long double>(value, lowest, highest);
  return in.type.is_signed ? u64(i64(held)) : u64(held);
}

void compute_floats(const Issue& issue) {
  const Instruction& in = issue.in;
  const auto unary = [&](auto rule) {
    for (const int l : issue.lanes) issue.d[l] = bits_of(rule(as_float(issue.a[l])));
  };
  const auto binary = [&](auto rule) {
    for (const int l : issue.lanes) issue.d[l] = bits_of(rule(as_float(issue.a[l]), as_float(issue.b[l])));
  };
  switch (in.op) {
    case Op::add: return binary([](float x, float y) { return x + y; });
    case Op::sub: return binary([](float x, float y) { return x - y; });
    case Op::mul: return binary([](float x, float y) { return x * y; });
    case Op::div: return binary([](float x, float y) { return x / y; });
    case Op::copysign: return binary([](float x, float y) { return std::copysign(y, x); });
    // -0 counts as less than +0.
    case Op::min: return binary([](float x, float y) { return x == y ? (std::signbit(x) ? x : y) : std::fmin(x, y); });
    case Op::max: return binary([](float x, float y) { return x == y ? (std::signbit(x) ? y : x) : std::fmax(x, y); });
    case Op::abs: return unary([](float x) { return std::abs(x); });
    case Op::neg: return unary([](float x) { return -x; });
    case Op::sqrt: return unary([](float x) { return std::sqrt(x); });
    case Op::rcp: return unary([](float x) { return 1 / x; });
    case Op::fma:
      for (const int l : issue.lanes) {
        issue.note("fused multiply-add");
        issue.d[l] = bits_of(std::fma(as_float(issue.a[l]), as_float(issue.b[l]), as_float(issue.c[l])));
      }
      return;
    case Op::setp:
      for (const int l : issue.lanes) {
        const float x = as_float(issue.a[l]);
        const float y = as_float(issue.b[l]);
        issue.d[l] = (in.outcomes & (x < y ? less : x == y ? equal : x > y ? greater : unordered)) != 0;
      }
      return;
    default: issue.fail("unsupported: this instruction on floats");
  }
}

u64 high_product(u64 x, u64 y, Type type) {
  if (type.bits < 64) return x * y >> type.bits;
  return type.is_signed ? u64(static_cast<__int128>(i64(x)) * i64(y) >> 64)
                        : u64(static_cast<unsigned __int128>(x) * y >> 64);
}

void compute_integers(const Issue& issue) {
  const Instruction& in = issue.in;
  const Type type = in.type;
  u64* const d = issue.d;
  const u64* const a = issue.a;
  const u64* const b = issue.b;
  const u64* const c = issue.c;
  const auto each = [&](auto rule) {
    for (const int l : issue.lanes) d[l] = rule(l);
  };
  const auto x = [=](int l) { return extend(a[l], type); };
  const auto y = [=](int l) { return extend(b[l], type); };
  const auto x_is_less = [=](int l) { return type.is_signed ? i64(x(l)) < i64(y(l)) : x(l) < y(l); };
  const auto shifted_right = [=](int l, u32 by) -> u64 {
    if (type.is_signed) return i64(x(l)) >> std::min(by, 63U);
    return by > 63 ? 0 : x(l) >> by;
  };
  switch (in.op) {
    case Op::add: return each([=](int l) { return a[l] + b[l]; });
    case Op::sub: return each([=](int l) { return a[l] - b[l]; });
    case Op::neg: return each([=](int l) { return -a[l]; });
    case Op::abs: return each([=](int l) { return i64(x(l)) < 0 ? -x(l) : x(l); });
    case Op::min: return each([=](int l) { return x_is_less(l) ? x(l) : y(l); });
    case Op::max: return each([=](int l) { return x_is_less(l) ? y(l) : x(l); });
    case Op::bit_and: return each([=](int l) { return a[l] & b[l]; });
    case Op::bit_or: return each([=](int l) { return a[l] | b[l]; });
    case Op::bit_xor: return each([=](int l) { return a[l] ^ b[l]; });
    case Op::bit_not: return each([=](int l) { return ~a[l]; });
    case Op::shl: return each([=](int l) { return u32(b[l]) >= u32(type.bits) ? 0 : a[l] << u32(b[l]); });
    case Op::shr: return each([=](int l) { return shifted_right(l, u32(b[l])); });
    case Op::popc: return each([=](int l) { return std::popcount(x(l)); });
    case Op::clz: return each([=](int l) { return std::countl_zero(x(l)) - (64 - type.bits); });
    case Op::setp:
      return each([&](int l) { return (in.outcomes & (x_is_less(l) ? less : x(l) == y(l) ? equal : greater)) != 0; });
    case Op::mul:
    case Op::mad:
      return each(
          [&](int l) { return (in.mode == Mode::hi ? high_product(x(l), y(l), type) : x(l) * y(l)) + (c ? c[l] : 0); });
    case Op::div:
    case Op::rem:
      return each([&](int l) -> u64 {
        if (y(l) == 0) {
          issue.note("division by zero");
          return ~0ULL;
        }
        if (in.op == Op::div) return type.is_signed ? u64(i64(x(l)) / i64(y(l))) : x(l) / y(l);
        return type.is_signed ? u64(i64(x(l)) % i64(y(l))) : x(l) % y(l);
      });
    case Op::shf:
      return each([&](int l) {
        const u64 pair = b[l] << 32 | u32(a[l]);
        const bool clamps = in.mode == Mode::left_clamped || in.mode == Mode::right_clamped;
        const u32 by = clamps ? std::min(u32(c[l]), 32U) : c[l] & 31;
        return in.mode == Mode::left || in.mode == Mode::left_clamped ? pair << by >> 32 : pair >> by;
      });
    case Op::brev:
      return each([=](int l) {
        u64 reversed = 0;
        for (int bit = 0; bit < type.bits; ++bit) reversed |= (a[l] >> bit & 1) << (type.bits - 1 - bit);
        return reversed;
      });
    case Op::bfind:
      return each([&](int l) -> u32 {
        const int top = int(std::bit_width(type.is_signed && i64(x(l)) < 0 ? ~x(l) : x(l))) - 1;
        return top >= 0 && in.mode == Mode::shift_amount ? type.bits - 1 - top : top;
      });
    case Op::bfi:
      return each([&](int l) {
        const u32 start = c[l] & 255;
        const u32 length = issue.operand(4)[l] & 255;
        const u64 field = start > 63 ? 0 : (length > 63 ? ~0ULL : (1ULL << length) - 1) << start;
        return (b[l] & ~field) | (a[l] << (start & 63) & field);
      });
    case Op::bfe:
      return each([=](int l) {
        const u32 start = b[l] & 255;
        const int length = std::min(int(c[l] & 255), 64);
        return length == 0 || start > 63 ? 0 : extend(shifted_right(l, start), {length, type.is_signed});
      });
    case Op::prmt:
      return each([=](int l) {
        const u64 pair = b[l] << 32 | u32(a[l]);
        u64 picked = 0;
        for (int i = 0; i < 4; ++i) {
          const int choice = c[l] >> 4 * i & 15;
          u8 byte = pair >> 8 * (choice & 7);
          if (choice & 8) byte = byte & 128 ? 255 : 0;
          picked |= u64(byte) << 8 * i;
        }
        return picked;
      });
    default: issue.fail("unsupported: this instruction on integers");
  }
}

}  // namespace

void compute(const Issue& issue) {
  const auto& [run, block, warp, in, lanes, d, a, b, c] = issue;
  switch (in.op) {
    case Op::mov: move(issue); break;
    case Op::cvt:
      for (const int l : lanes) d[l] = convert(issue, a[l]);
      break;
    case Op::cvta: {
      const u64 tag = in.space == Space::global || in.mode == Mode::to_space ? 0 : u64(in.space) << space_shift;
      const u64 kept = in.space != Space::global && in.mode == Mode::to_space ? within_space : ~0ULL;
      for (const int l : lanes) d[l] = (a[l] & kept) + tag;
      break;
    }
    case Op::selp:
      for (const int l : lanes) d[l] = c[l] & 1 ? a[l] : b[l];
      break;
    case Op::activemask:
      for (const int l : lanes) d[l] = lanes.mask;
      break;
    default: in.type.is_float ? compute_floats(issue) : compute_integers(issue);
  }
}

}  // namespace ptxsim
