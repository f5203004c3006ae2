#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "driftline/tpc/raw/encoder.hpp"

namespace driftline::tpc::raw {

/// Fills the pages of one endpoint with finished blocks, and gives them their headers. Orbits count from the frame's
/// first.
class PageWriter {
 public:
  PageWriter(const Encoding& encoding, int cru, int endpoint);

  [[nodiscard]] const Page& page() const { return page_; }
  [[nodiscard]] int place() const { return place_; }
  /// The bytes that the page can still take.
  [[nodiscard]] int room() const;
  /// From the start of the orbit to the start of a time bin.
  [[nodiscard]] int crossing_of(std::int32_t time) const;

  void begin_orbit(std::int64_t orbit);
  void end_orbit(const TriggerWord& triggers);

  /// Counts a block in the page's header. Its bytes follow by append().
  void begin_block(std::int32_t time, int samples);
  /// What does not fit spills into the next page.
  void append(Bytes bytes);
  void turn_page();
  /// A page of only an RDH.
  void write_empty_page();

  [[nodiscard]] const std::vector<std::uint8_t>& bytes() const { return written_; }

 private:
  void clear_page();
  void write_page_header(std::uint8_t* fields) const;
  void emit(int used);

  Encoding encoding_;
  Page page_;
  int place_ = 0;
  std::uint8_t packets_ = 0;
  std::array<std::uint8_t, page_bytes> buffer_{};
  std::vector<std::uint8_t> written_;
};

}  // namespace driftline::tpc::raw
