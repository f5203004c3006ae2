#pragma once

#include <span>
#include <vector>

#include "driftline/jobs/lst/job.hpp"
#include "io/lst/tables.hpp"
#include "jobs/outputs.hpp"

namespace driftline::jobs {

/// One large event, or enough consecutive small ones to be worth a table.
struct EventBatch {
  std::size_t input = 0;
  std::size_t first_number = 0;
  double share_read = 1;  ///< Of all inputs.
  std::vector<truth::LabelledEvent> events;
  std::vector<lst::Result> results;
  NamedTables tables;

  [[nodiscard]] io::TrackedEvents tracked() const { return {first_number, events, results}; }
};

struct Tracking {
  lst::Request request;
  bool with_truth = false;
  std::function<NamedTables(const EventBatch&)> tabulate;  ///< Optional. For several batches at once.
  std::function<void(const EventBatch&)> take;             ///< In order.
  Progress progress;
};

/// An input without events gives an empty batch, so that its tables have their columns.
lst::Summary track_in_batches(const LstJob& job, std::span<const io::EventInput> inputs, const Tracking& tracking);

/// The table "candidates", and with the results' features the stages too.
NamedTables tables_of(const EventBatch& batch, const LstJob& job, const io::EventInput& input, bool with_stages,
                      const LstExtras& extras);

}  // namespace driftline::jobs
