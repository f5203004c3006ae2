#pragma once

#include <optional>

#include "driftline/io/tpc/frames.hpp"

namespace driftline::io {

/// One sector of a frame that is still in its file. The feeds of a file may be read side by side, each by one thread.
class SectorFeed {
 public:
  virtual ~SectorFeed() = default;

  struct Reach {
    /// All before this time is there, and the sector has a digit then or later. None if all the rest is there.
    std::optional<int> time;
    double share = 1;  ///< Of the sector.
  };

  /// Gives `part` the digits or pages from the time `from` until `until` or a batch further. Neither may fall from call
  /// to call, and the last call's are then gone. Throws InputError if the sector is faulty or not in order of time.
  virtual Reach read(int from, int until, FramePart& part) = 0;
  /// Gives `part` the whole sector, in whatever order it is. Its errors are the ones to report.
  virtual void load(FramePart& part) = 0;
};

}  // namespace driftline::io
