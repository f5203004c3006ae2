#pragma once

#include <filesystem>
#include <vector>

#include "driftline/tpc/result.hpp"
#include "io/file/spill.hpp"

namespace driftline::jobs {

/// The clusters of all but a sector's last stretch. They are found in the order of time, and written in that of rows.
class ClusterBacklog {
 public:
  /// Lets them wait on disk if they are many: beside this output, or for standard output in TMPDIR.
  void keep_beside(const std::filesystem::path& output) { spill_.keep_beside(output); }
  void clear();
  template <class AnyCluster>
  void add(const tpc::BasicResult<AnyCluster>& stretch);

  [[nodiscard]] std::size_t clusters_in(std::size_t row) const;
  /// Gives `joined` a row as the whole sector has it. Several threads may call this at once.
  template <class AnyCluster>
  void join(const tpc::BasicResult<AnyCluster>& last, std::size_t row, tpc::ClusterRow<AnyCluster>& joined) const;

 private:
  struct Kept {
    std::size_t number;  ///< In the spill.
    std::size_t size;
  };
  /// What one stretch has in one row.
  struct Segment {
    Kept clusters;
    Kept label_offsets;
    Kept labels;
    Kept tails;
    Kept scores;
  };

  io::Spill spill_;
  std::vector<std::vector<Segment>> rows_;
};

}  // namespace driftline::jobs
