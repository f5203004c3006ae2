// Records of floats to and from records of vectors, one record per lane.
#if defined(DRIFTLINE_CORE_TRANSPOSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_CORE_TRANSPOSE_INL
#undef DRIFTLINE_CORE_TRANSPOSE_INL
#else
#define DRIFTLINE_CORE_TRANSPOSE_INL
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/lane_set.hpp"
#include "core/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::HWY_NAMESPACE {

template <template <class> class Record>
inline constexpr std::size_t field_count = sizeof(Record<float>) / sizeof(float);

template <template <class> class Record>
using LanePointers = std::array<const Record<float>*, Floats::count>;

/// Block b holds four fields of record 4 b + `record`.
template <class Pointers>
HWY_INLINE Floats four_fields(const Pointers& records, std::size_t record, std::size_t first_field) {
  Floats all = hn::LoadDup128(Floats::Tag{}, reinterpret_cast<const float*>(records[record]) + first_field);
  DRIFTLINE_UNROLL
  for (std::size_t block = 1; block < Floats::count / 4; ++block) {
    const Floats next =
        hn::LoadDup128(Floats::Tag{}, reinterpret_cast<const float*>(records[4 * block + record]) + first_field);
    all = where(!Floats::first(4 * block), next, all);
  }
  return all;
}

/// Four fields of each lane's record by loads and shuffles, which is several times quicker than gather instructions.
template <class Pointers>
HWY_INLINE void gather_four(const Pointers& records, std::size_t first_field, Floats* fields) {
  constexpr Floats::Tag tag;
  const Floats from[4] = {four_fields(records, 0, first_field), four_fields(records, 1, first_field),
                          four_fields(records, 2, first_field), four_fields(records, 3, first_field)};
  const auto even_low = hn::InterleaveLower(tag, from[0].raw, from[2].raw);
  const auto odd_low = hn::InterleaveLower(tag, from[1].raw, from[3].raw);
  const auto even_high = hn::InterleaveUpper(tag, from[0].raw, from[2].raw);
  const auto odd_high = hn::InterleaveUpper(tag, from[1].raw, from[3].raw);
  fields[0] = hn::InterleaveLower(tag, even_low, odd_low);
  fields[1] = hn::InterleaveUpper(tag, even_low, odd_low);
  fields[2] = hn::InterleaveLower(tag, even_high, odd_high);
  fields[3] = hn::InterleaveUpper(tag, even_high, odd_high);
}

template <template <class> class Record>
HWY_INLINE Record<Floats> gather(const LanePointers<Record>& records) {
  std::array<Floats, field_count<Record>> fields;
  DRIFTLINE_UNROLL
  for (std::size_t group = 0; group < fields.size(); group += 4) {
    const std::size_t first = std::min(group, fields.size() - 4);
    gather_four(records, first, &fields[first]);
  }
  return __builtin_bit_cast(Record<Floats>, fields);
}

template <template <class> class Record>
HWY_INLINE Record<Floats> broadcast(const Record<float>& record) {
  const auto values = std::bit_cast<std::array<float, field_count<Record>>>(record);
  std::array<Floats, field_count<Record>> fields;
  DRIFTLINE_UNROLL
  for (std::size_t field = 0; field < fields.size(); ++field) fields[field] = values[field];
  return __builtin_bit_cast(Record<Floats>, fields);
}

/// A record of vectors in memory, from which single lanes can be taken.
template <template <class> class Record>
class Unpacked {
 public:
  DRIFTLINE_LANE_OP explicit Unpacked(const Record<Floats>& vectors) {
    std::memcpy(fields_.data(), &vectors, sizeof vectors);
  }

  DRIFTLINE_LANE_OP Record<float> operator[](std::size_t lane) const {
    std::array<float, field_count<Record>> values;
    DRIFTLINE_UNROLL
    for (std::size_t field = 0; field < values.size(); ++field) values[field] = fields_[field * Floats::count + lane];
    return std::bit_cast<Record<float>>(values);
  }

 private:
  std::array<float, field_count<Record> * Floats::count> fields_;
};

HWY_INLINE std::array<float, Floats::count> values_of(const Floats& lanes) {
  std::array<float, Floats::count> values;
  lanes.store(values.data());
  return values;
}

template <class T>
HWY_INLINE std::uint64_t bits_of(const LaneMask<T>& mask) {
  return hn::BitsFromMask(hn::ScalableTag<T>{}, mask.raw);
}

/// As OneLane.
struct AllLanes {
  static constexpr int count = Floats::count;

  using F = Floats;
  using Set = LaneSet<count>;
  template <class T>
  using Each = std::array<T, count>;

  static DRIFTLINE_LANE_OP Set set_of(const F::Mask& mask) { return {static_cast<std::uint32_t>(bits_of(mask))}; }
  static DRIFTLINE_LANE_OP F::Mask mask_of(Set lanes) {
    const std::uint64_t bits = lanes.bits;
    return {hn::LoadMaskBits(Ints::Tag{}, reinterpret_cast<const std::uint8_t*>(&bits))};
  }
  static DRIFTLINE_LANE_OP F load(const float* values) { return F::load(values); }
  static DRIFTLINE_LANE_OP Each<float> each(const F& values) { return values_of(values); }
  static DRIFTLINE_LANE_OP float lane_of(const F& values, int lane) {
    float value = 0;
    std::memcpy(&value, reinterpret_cast<const char*>(&values) + lane * sizeof value, sizeof value);
    return value;
  }
  static DRIFTLINE_LANE_OP int append(Set lanes, const std::int32_t* values, std::int32_t* to) {
    return static_cast<int>(Ints::load(values).append(mask_of(lanes), to) - to);
  }

  template <template <class> class Record>
  static DRIFTLINE_LANE_OP Record<F> gather(const Each<const Record<float>*>& records) {
    return HWY_NAMESPACE::gather<Record>(records);
  }
  template <template <class> class Record>
  static DRIFTLINE_LANE_OP Record<F> broadcast(const Record<float>& record) {
    return HWY_NAMESPACE::broadcast<Record>(record);
  }
  template <template <class> class Record>
  static DRIFTLINE_LANE_OP Unpacked<Record> unpack(const Record<F>& record) {
    return Unpacked<Record>(record);
  }
  template <class T>
  static DRIFTLINE_LANE_OP void assign(Set lanes, T& to, const T& from) {
    const F::Mask chosen = mask_of(lanes);
    auto* fields = reinterpret_cast<F*>(&to);
    DRIFTLINE_UNROLL
    for (std::size_t field = 0; field * sizeof(F) < sizeof(T); ++field)
      fields[field] = where(chosen, reinterpret_cast<const F*>(&from)[field], fields[field]);
  }
};

}  // namespace driftline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
