#pragma once

#include <cstdint>

#include "driftline/tpc/raw/bytes.hpp"
#include "driftline/tpc/raw/layout.hpp"

// Where the headers keep what, for reading and for writing.

namespace driftline::tpc::raw {

template <class T>
struct Field {
  int offset;

  [[nodiscard]] T in(const std::uint8_t* header) const { return load<T>(header + offset); }
  void set(std::uint8_t* header, std::int64_t value) const { store(header + offset, static_cast<T>(value)); }
};

namespace rdh {
inline constexpr Field<std::uint8_t> version{0};
inline constexpr Field<std::uint8_t> size{1};
inline constexpr Field<std::uint16_t> front_end{2};  ///< From the lowest bit: link id, endpoint, CRU.
inline constexpr Field<std::uint16_t> stride{8};
inline constexpr Field<std::uint16_t> used{10};
inline constexpr Field<std::uint8_t> link_id{12};
inline constexpr Field<std::uint8_t> packet_counter{13};
inline constexpr Field<std::uint32_t> orbit{20};
inline constexpr Field<std::uint16_t> page_counter{36};
inline constexpr Field<std::uint32_t> detector{48};

inline constexpr int oldest_version = 6;
inline constexpr int newest_version = 7;
inline constexpr int endpoint_shift = 6;
inline constexpr int cru_shift = 7;
inline constexpr int zero_suppressed = 2;  ///< The value of `detector`.
}  // namespace rdh

/// Row-based pages have the fields up to `samples`. Dense pages have this header at their end.
namespace header {
inline constexpr Field<std::uint8_t> version{0};
inline constexpr Field<std::uint8_t> span{1};
inline constexpr Field<std::uint16_t> cru{2};
inline constexpr Field<std::uint16_t> first_crossing{4};
inline constexpr Field<std::uint16_t> samples{6};
inline constexpr Field<std::uint16_t> start{8};
inline constexpr Field<std::uint16_t> blocks{10};
inline constexpr Field<std::uint8_t> flags{12};
inline constexpr Field<std::uint8_t> marker{15};

inline constexpr int marker_value = 0xFD;
inline constexpr int trigger_flag = 1;
inline constexpr int long_span_flag = 2;  ///< Bit 8 of `span`.
inline constexpr int spill_flag = 4;
inline constexpr int max_span = 255;
}  // namespace header

namespace trigger_entry {
inline constexpr int type_shift = 12;
inline constexpr int max_type = 7;
inline constexpr int valid = 1 << 15;
}  // namespace trigger_entry

inline constexpr int word_bytes = 16;  ///< The readout's word: the size of the long header and of the trigger word.

constexpr int header_bytes(Format format) { return is_link_based(format) ? word_bytes : 8; }

constexpr int link_id_of(Format format) {
  if (format == Format::link_dense) return 22;
  return format == Format::link_improved ? 21 : 15;
}

}  // namespace driftline::tpc::raw
