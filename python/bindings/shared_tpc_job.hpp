#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "driftline/io/tpc_job.hpp"

namespace driftline::python {

/// A TpcJob that threads may share. Each call borrows a copy, and the copies have their finder in common.
class SharedTpcJob {
 public:
  explicit SharedTpcJob(const io::TpcOptions& options) : original_(options) {}

  [[nodiscard]] io::FrameOptions frame_options(std::string axes, bool labels) const {
    return original_.frame_options(std::move(axes), labels);
  }

  tpc::ClusterFinder finder_for(const io::LoadedDigits& digits) {
    const std::scoped_lock lock(mutex_);
    return original_.finder_for(digits);
  }

  void cluster(const io::FramePart& part, const tpc::Request& request, io::FoundClusters& found) {
    std::unique_ptr<io::TpcJob> job = borrow(part.digits);
    job->cluster(part, request, found);
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(job));
  }

 private:
  std::unique_ptr<io::TpcJob> borrow(const io::LoadedDigits& digits) {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) {
      original_.finder_for(digits);
      return std::make_unique<io::TpcJob>(original_);
    }
    std::unique_ptr<io::TpcJob> job = std::move(idle_.back());
    idle_.pop_back();
    return job;
  }

  std::mutex mutex_;
  io::TpcJob original_;
  std::vector<std::unique_ptr<io::TpcJob>> idle_;
};

}  // namespace driftline::python
