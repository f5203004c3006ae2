// A vector of lanes with the operations of scalar_lane.hpp, so that rules can be instantiated on it.
// Highway's include guard: this file is compiled once per instruction set.
#if defined(DRIFTLINE_CORE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_CORE_LANES_INL
#undef DRIFTLINE_CORE_LANES_INL
#else
#define DRIFTLINE_CORE_LANES_INL
#endif

#include <hwy/highway.h>

#include <concepts>
#include <cstdint>

#ifdef __NO_INLINE__
#error "Vector kernels are only right if they are flattened. Do not compile them with -O0 or -fno-inline."
#endif

// Not always_inline: that cannot be honoured inside a rule, which has no instruction set. Kernels are flattened
// instead, which inlines these once the rule is inside the kernel.
#define DRIFTLINE_LANE_OP HWY_ATTR inline

HWY_BEFORE_NAMESPACE();
namespace driftline::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The outcome of a comparison. Lane types of one size share a mask type, that of the signed integer.
template <class T>
struct LaneMask {
  hn::Mask<hn::ScalableTag<T>> raw;

  friend DRIFTLINE_LANE_OP LaneMask operator&&(const LaneMask& a, const LaneMask& b) { return {hn::And(a.raw, b.raw)}; }
  friend DRIFTLINE_LANE_OP LaneMask operator||(const LaneMask& a, const LaneMask& b) { return {hn::Or(a.raw, b.raw)}; }
  friend DRIFTLINE_LANE_OP LaneMask operator!(const LaneMask& a) { return {hn::Not(a.raw)}; }
};

template <class T>
struct Lanes {
  using Tag = hn::ScalableTag<T>;
  using Signed = hwy::MakeSigned<T>;
  using Mask = LaneMask<Signed>;
  using Scalar = decltype(+T{});
  using In = const Lanes&;
  static constexpr std::size_t count = hn::MaxLanes(Tag{});

  hn::Vec<Tag> raw;

#if HWY_ARCH_X86
  Lanes() = default;
#else
  /// Rules count on `F{}` being zero, and NEON's vectors have a constructor that leaves them undefined.
  DRIFTLINE_LANE_OP Lanes() : raw(hn::Zero(Tag{})) {}
#endif
  DRIFTLINE_LANE_OP Lanes(hn::Vec<Tag> vector) : raw(vector) {}
  DRIFTLINE_LANE_OP Lanes(Scalar value) : raw(hn::Set(Tag{}, static_cast<T>(value))) {}

  static DRIFTLINE_LANE_OP Lanes load(const T* from) { return hn::LoadU(Tag{}, from); }
  DRIFTLINE_LANE_OP void store(T* to) const { hn::StoreU(raw, Tag{}, to); }
  /// These two touch nothing beyond the first `lanes`, which may be more than there are.
  static DRIFTLINE_LANE_OP Lanes load_first(const T* from, std::size_t lanes) { return hn::LoadN(Tag{}, from, lanes); }
  DRIFTLINE_LANE_OP void store_first(T* to, std::size_t lanes) const { hn::StoreN(raw, Tag{}, to, lanes); }
  /// Writes the chosen lanes side by side, and garbage up to a whole vector. Returns the end of the chosen ones.
  DRIFTLINE_LANE_OP T* append(const Mask& chosen, T* to) const {
    const auto mask = hn::RebindMask(Tag{}, chosen.raw);
    // Not CompressStore: compressing straight to memory is microcoded on Zen 4.
    hn::StoreU(hn::Compress(raw, mask), Tag{}, to);
    return to + hn::CountTrue(Tag{}, mask);
  }
  static DRIFTLINE_LANE_OP Lanes counting_from(Scalar value) { return hn::Iota(Tag{}, value); }
  static DRIFTLINE_LANE_OP Mask first(std::size_t lanes) { return mask_of(hn::FirstN(Tag{}, lanes)); }

  friend DRIFTLINE_LANE_OP Lanes operator+(In a, In b) { return hn::Add(a.raw, b.raw); }
  friend DRIFTLINE_LANE_OP Lanes operator-(In a, In b) { return hn::Sub(a.raw, b.raw); }
  friend DRIFTLINE_LANE_OP Lanes operator-(In a) { return hn::Neg(a.raw); }
  friend DRIFTLINE_LANE_OP Lanes operator*(In a, In b) { return hn::Mul(a.raw, b.raw); }
  friend DRIFTLINE_LANE_OP Lanes operator/(In a, In b) { return hn::Div(a.raw, b.raw); }
  friend DRIFTLINE_LANE_OP Lanes operator&(In a, In b) { return hn::And(a.raw, b.raw); }
  friend DRIFTLINE_LANE_OP Lanes operator|(In a, In b) { return hn::Or(a.raw, b.raw); }
  friend DRIFTLINE_LANE_OP Lanes operator<<(In a, int bits) { return hn::ShiftLeftSame(a.raw, bits); }
  friend DRIFTLINE_LANE_OP Lanes operator>>(In a, int bits) { return hn::ShiftRightSame(a.raw, bits); }
  /// Shifts zeros in, whatever the sign.
  friend DRIFTLINE_LANE_OP Lanes bits_above(In a, int bits) {
    return hn::BitCast(Tag{}, hn::ShiftRightSame(hn::BitCast(hn::RebindToUnsigned<Tag>{}, a.raw), bits));
  }

  friend DRIFTLINE_LANE_OP Mask operator==(In a, In b) { return mask_of(hn::Eq(a.raw, b.raw)); }
  friend DRIFTLINE_LANE_OP Mask operator!=(In a, In b) { return mask_of(hn::Ne(a.raw, b.raw)); }
  friend DRIFTLINE_LANE_OP Mask operator<(In a, In b) { return mask_of(hn::Lt(a.raw, b.raw)); }
  friend DRIFTLINE_LANE_OP Mask operator<=(In a, In b) { return mask_of(hn::Le(a.raw, b.raw)); }
  friend DRIFTLINE_LANE_OP Mask operator>(In a, In b) { return mask_of(hn::Gt(a.raw, b.raw)); }
  friend DRIFTLINE_LANE_OP Mask operator>=(In a, In b) { return mask_of(hn::Ge(a.raw, b.raw)); }
  friend DRIFTLINE_LANE_OP Mask has_bit(In a, In bit) { return mask_of(hn::TestBit(a.raw, bit.raw)); }

  friend DRIFTLINE_LANE_OP Lanes minimum(In a, In b) { return hn::Min(a.raw, b.raw); }
  friend DRIFTLINE_LANE_OP Lanes maximum(In a, In b) { return hn::Max(a.raw, b.raw); }
  friend DRIFTLINE_LANE_OP Lanes where(const Mask& condition, In yes, In no) {
    return hn::IfThenElse(hn::RebindMask(Tag{}, condition.raw), yes.raw, no.raw);
  }

 private:
  static DRIFTLINE_LANE_OP Mask mask_of(hn::Mask<Tag> mask) {
    return {hn::RebindMask(hn::ScalableTag<Signed>{}, mask)};
  }
};

using Shorts = Lanes<std::int16_t>;
using Ints = Lanes<std::int32_t>;
using Words = Lanes<std::uint32_t>;
using Floats = Lanes<float>;

template <class T>
DRIFTLINE_LANE_OP bool any(const LaneMask<T>& mask) {
  return !hn::AllFalse(hn::ScalableTag<T>{}, mask.raw);
}
template <class T>
DRIFTLINE_LANE_OP std::size_t count_true(const LaneMask<T>& mask) {
  return hn::CountTrue(hn::ScalableTag<T>{}, mask.raw);
}

template <class To, class From>
DRIFTLINE_LANE_OP To same_bits(const From& lanes) {
  return hn::BitCast(typename To::Tag{}, lanes.raw);
}
template <std::unsigned_integral Narrow>
DRIFTLINE_LANE_OP Ints load_widened(const Narrow* from) {
  return hn::PromoteTo(Ints::Tag{}, hn::LoadU(hn::Rebind<Narrow, Ints::Tag>{}, from));
}

DRIFTLINE_LANE_OP Floats to_float(const Ints& value) { return hn::ConvertTo(Floats::Tag{}, value.raw); }
DRIFTLINE_LANE_OP Ints truncate_to_int(const Floats& value) { return hn::ConvertInRangeTo(Ints::Tag{}, value.raw); }
DRIFTLINE_LANE_OP Ints bits_in(const Floats& value) { return same_bits<Ints>(value); }
DRIFTLINE_LANE_OP Floats float_with(const Ints& bits) { return same_bits<Floats>(bits); }
/// Ties go to the even side. The result must fit.
DRIFTLINE_LANE_OP Ints nearest_int(const Floats& value) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_EMU128
  return hn::NearestIntInRange(Ints::Tag{}, value.raw);
#else
  return hn::NearestInt(value.raw);
#endif
}
DRIFTLINE_LANE_OP Floats round_down(const Floats& value) { return hn::Floor(value.raw); }
DRIFTLINE_LANE_OP Floats magnitude(const Floats& value) { return hn::Abs(value.raw); }
DRIFTLINE_LANE_OP Floats square_root(const Floats& value) { return hn::Sqrt(value.raw); }

DRIFTLINE_LANE_OP Shorts magnitude(const Shorts& value) { return hn::Abs(value.raw); }
DRIFTLINE_LANE_OP Shorts wrapped_to_short(const Shorts& value) { return value; }
DRIFTLINE_LANE_OP Shorts short_sum(const Shorts& a, const Shorts& b) { return hn::SaturatedAdd(a.raw, b.raw); }
DRIFTLINE_LANE_OP Shorts fixed_product(const Shorts& a, const Shorts& b) { return hn::MulFixedPoint15(a.raw, b.raw); }
/// The values must fit.
DRIFTLINE_LANE_OP void store_narrowed(const Ints& values, std::int16_t* to) {
  const hn::Rebind<std::int16_t, Ints::Tag> tag;
  hn::StoreU(hn::DemoteTo(tag, values.raw), tag, to);
}

/// The upper 16 bits of the product, both taken as unsigned.
DRIFTLINE_LANE_OP Shorts upper_product(const Shorts& a, const Shorts& b) {
  const hn::RebindToUnsigned<Shorts::Tag> tag;
  return hn::BitCast(Shorts::Tag{}, hn::MulHigh(hn::BitCast(tag, a.raw), hn::BitCast(tag, b.raw)));
}

DRIFTLINE_LANE_OP Shorts times_255ths(const Shorts& value, int parts) {
  constexpr int reciprocal = 0x8081;  // 2^23 / 255, rounded up: exact for every 16-bit dividend.
  const Shorts whole = bits_above(upper_product(value, reciprocal), 7);
  return whole * parts + bits_above(upper_product((value - whole * 255) * parts, reciprocal), 7);
}

DRIFTLINE_LANE_OP Shorts divide_among(const Shorts& value, const Shorts& parts) {
  // 2^16 / parts to the nearest, for 1 to 8 parts. Dividing value + 1/2 absorbs their rounding either way.
  const hn::RebindToUnsigned<Shorts::Tag> tag;
  static constexpr std::uint16_t reciprocals[32] = {65535, 65535, 32768, 21845, 16384, 13107, 10923, 9362, 8192};
#if HWY_TARGET <= HWY_AVX3
  const auto found = hn::TableLookupLanes(hn::LoadU(tag, reciprocals), hn::IndicesFromVec(tag, parts.raw));
#else
  const Shorts byte_pair = maximum(parts, 1) * 0x0202 - 0x0102;
  const auto found = hn::TableLookupBytes(hn::LoadDup128(tag, reciprocals + 1), hn::BitCast(tag, byte_pair.raw));
#endif
  const Shorts reciprocal = hn::BitCast(Shorts::Tag{}, found);
  return bits_above(upper_product((value << 2) | 2, reciprocal), 2);
}

}  // namespace driftline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
