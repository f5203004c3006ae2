#include "jobs/lst/batches.hpp"

#include <format>

#include "driftline/error.hpp"
#include "jobs/shared_progress.hpp"
#include "jobs/stream.hpp"

namespace driftline::jobs {
namespace {

// Tuned: making and writing a table costs little beside tracking so many hits, or reading so many events.
constexpr std::size_t hits_per_batch = 20'000;
constexpr std::size_t most_events_per_batch = 64;

class BatchReader {
 public:
  BatchReader(std::span<const io::EventInput> inputs, bool with_truth, int threads)
      : inputs_(inputs), with_truth_(with_truth), threads_(threads) {}

  bool read(EventBatch& batch) {
    if (!reader_ || !reader_->next_number()) {
      reader_.reset();
      if (opened_ == inputs_.size()) return false;
      reader_.emplace(inputs_[opened_++], with_truth_, threads_);
      events_read_ = 0;
    }
    batch.input = opened_ - 1;
    batch.first_number = reader_->next_number().value_or(0);
    for (std::size_t hits = 0; hits < hits_per_batch && batch.events.size() < most_events_per_batch;) {
      const bool follows = reader_->next_number() == batch.first_number + batch.events.size();
      std::optional<truth::LabelledEvent> event = follows ? reader_->next() : std::nullopt;
      if (!event) break;
      hits += batch.events.emplace_back(std::move(*event)).event.sensor.size();
      ++events_read_;
    }
    const double share =
        events_read_ == 0 ? 1 : static_cast<double>(events_read_) / static_cast<double>(reader_->chosen());
    batch.share_read = (static_cast<double>(batch.input) + share) / static_cast<double>(inputs_.size());
    return true;
  }

 private:
  std::span<const io::EventInput> inputs_;
  bool with_truth_;
  int threads_;
  std::optional<io::EventReader> reader_;
  std::size_t opened_ = 0;
  std::size_t events_read_ = 0;
};

void find_tracks(const lst::TrackFinder& finder, const std::string& file, const lst::Request& request,
                 EventBatch& batch) {
  for (std::size_t index = batch.results.size(); index < batch.events.size(); ++index) {
    const auto place = [&] {
      return std::format("{}{}event {}: ", file, file.empty() ? "" : ": ", batch.first_number + index);
    };
    try {
      batch.results.push_back(finder.find(batch.events[index].event.view(), request));
    } catch (const InputError& error) {
      throw InputError(place() + error.what());
    } catch (const DeviceMemoryError& error) {
      throw DeviceMemoryError(place() + error.what());
    }
  }
}

}  // namespace

lst::Summary track_in_batches(const LstJob& job, std::span<const io::EventInput> inputs, const Tracking& tracking) {
  // Twice the threads, so that they can go on past an event that takes longer than the others.
  std::vector<EventBatch> batches(2 * static_cast<std::size_t>(job.threads()));
  BatchReader reader(inputs, tracking.with_truth, job.threads());
  SharedProgress progress(tracking.progress);
  lst::Summary summary;
  std::exception_ptr unreadable;
  const auto read = [&](std::size_t slot) {
    if (unreadable) std::rethrow_exception(unreadable);
    try {
      return reader.read(batches[slot]);
    } catch (const InputError&) {
      // The events before it come first, since one of them may be bad too.
      if (batches[slot].events.empty()) throw;
      unreadable = std::current_exception();
      return true;
    }
  };
  const auto find = [&](std::size_t slot) {
    EventBatch& batch = batches[slot];
    find_tracks(job.finder(), inputs[batch.input].name(), tracking.request, batch);
    for (lst::Result& result : batch.results)
      std::ranges::copy(job.warnings(), std::back_inserter(result.summary.setup_warnings));
    if (tracking.tabulate) batch.tables = tracking.tabulate(batch);
    progress.reach(batch.share_read);
  };
  const auto write = [&](std::size_t slot) {
    const EventBatch batch = std::exchange(batches[slot], {});
    for (const lst::Result& result : batch.results) summary += result.summary;
    tracking.take(batch);
  };
  run({job.threads(), batches.size(), read, find, write});
  return summary;
}

}  // namespace driftline::jobs
