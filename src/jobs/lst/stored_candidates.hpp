#pragma once

#include <functional>
#include <map>

#include "driftline/io/lst/events.hpp"
#include "driftline/jobs/files.hpp"
#include "io/lst/ntuple.hpp"

namespace driftline::jobs {

struct EventCandidates {
  std::vector<truth::ScoredCandidate> candidates;
  std::vector<std::int64_t> rows;  ///< Of each, in the table of all.
};

/// A table of candidates or LST's ntuple, to be held against the events that it came from.
class StoredCandidates {
 public:
  using Take = std::function<void(std::size_t number, const truth::LabelledEvent&, const EventCandidates&)>;

  /// `events` must outlive it.
  StoredCandidates(const io::EventInput& events, const io::TableSource& candidates);

  [[nodiscard]] const std::optional<io::Ntuple>& ntuple() const { return ntuple_; }

  /// Calls `take` with each chosen event in turn. An error of its own is given the place.
  void for_each_event(const Listener& listener, const Take& take) const;

 private:
  const io::EventInput& events_;
  std::string name_;
  std::optional<io::Ntuple> ntuple_;
  std::map<std::int32_t, EventCandidates> by_event_;  ///< Without an ntuple.
};

}  // namespace driftline::jobs
