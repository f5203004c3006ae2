#pragma once

#include <compare>
#include <cstdint>
#include <vector>

namespace driftline::tpc {

inline constexpr int max_sectors = 256;
inline constexpr int max_rows = 4096;
inline constexpr int max_pads_per_row = 8192;
inline constexpr int max_pads_per_sector = 1 << 20;

/// The classical finder needs only `pads`. The lengths, in cm, serve the simulation; 0 means unknown.
struct PadRow {
  int pads = 0;
  int region = 0;
  double x = 0;  ///< From the beam line to the row's centre.
  double pad_width = 0;
  double pad_height = 0;
  int chamber = 0;  ///< A network's window does not see the rows of another chamber.

  friend bool operator==(const PadRow&, const PadRow&) = default;
};

/// A pad plane: identical sectors, each a stack of rows.
class Geometry {
 public:
  /// Throws InputError past the limits above.
  explicit Geometry(std::vector<PadRow> rows, int sectors = max_sectors);

  /// ALICE's 36 sectors of 152 rows.
  static Geometry alice();
  static Geometry rectangular(int rows, int pads);

  [[nodiscard]] int sectors() const { return sectors_; }
  [[nodiscard]] int rows() const { return static_cast<int>(rows_.size()); }
  [[nodiscard]] const PadRow& row(int index) const { return rows_[index]; }
  [[nodiscard]] int pads(int row) const { return rows_[row].pads; }
  /// The number of pads in the rows before `row`, which may be rows().
  [[nodiscard]] int first_pad(int row) const { return first_pads_[row]; }
  [[nodiscard]] int pads_per_sector() const { return first_pads_.back(); }
  [[nodiscard]] int longest_row() const { return longest_row_; }

  /// Whether ALICE's raw pages and ROOT files fit it.
  [[nodiscard]] bool has_pads_of_alice() const;

  friend bool operator==(const Geometry&, const Geometry&) = default;

 private:
  std::vector<PadRow> rows_;
  std::vector<int> first_pads_;
  int sectors_;
  int longest_row_ = 0;
};

struct Pad {
  std::uint8_t sector;
  std::uint16_t row;
  std::uint16_t pad;

  friend auto operator<=>(const Pad&, const Pad&) = default;
};

/// One pad at one time bin. Cells sort by sector, row, pad and time.
struct Cell {
  std::uint8_t sector;
  std::uint16_t row;
  std::uint16_t pad;
  std::int32_t time;

  friend auto operator<=>(const Cell&, const Cell&) = default;
};

}  // namespace driftline::tpc
