#include "jobs/tpc/parts.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "driftline/error.hpp"
#include "driftline/jobs/provenance.hpp"
#include "jobs/shared_progress.hpp"
#include "jobs/stream.hpp"

namespace driftline::jobs {
namespace {

template <class Action>
auto naming_input(const io::DigitSource& input, Action action) {
  const auto* path = std::get_if<std::filesystem::path>(&input);
  return path != nullptr ? naming(path->string(), action) : action();
}

/// The parts of one input after another.
class PartsOfInputs {
 public:
  PartsOfInputs(std::span<const io::DigitSource> inputs, const io::FrameOptions& reading)
      : inputs_(inputs), reading_(reading) {}

  bool read(PartInHand& held) {
    for (; input_ < inputs_.size(); ++input_, reader_ = nullptr) {
      std::optional<io::FramePart> part = naming_input(inputs_[input_], [&] {
        if (!reader_) reader_ = io::read_parts_of(inputs_[input_], reading_);
        return reader_();
      });
      if (!part) continue;
      held.input = input_;
      held.part = std::move(*part);
      return true;
    }
    return false;
  }

 private:
  std::span<const io::DigitSource> inputs_;
  const io::FrameOptions& reading_;
  std::size_t input_ = 0;
  io::PartReader reader_;
};

}  // namespace

void stream_parts(const TpcJob& job, std::span<const io::DigitSource> inputs, const io::FrameOptions& reading,
                  const PartSteps& steps, const Listener& listener) {
  struct Slot {
    PartInHand held;
    double share_before = 0;
    double share_after = 0;
  };
  // One to read, one to work on and one to write: a part is large, and is itself spread over the threads.
  std::array<Slot, 3> slots;
  PartsOfInputs parts(inputs, reading);
  SharedProgress progress(listener.progress);
  double share_read = 0;
  const auto read = [&](std::size_t index) {
    auto& [held, share_before, share_after] = slots[index];
    if (!parts.read(held)) return false;
    share_after = (static_cast<double>(held.input) + held.part.share_read) / static_cast<double>(inputs.size());
    share_before = std::exchange(share_read, share_after);
    return true;
  };
  const auto work = [&](std::size_t index) {
    Slot& slot = slots[index];
    PartInHand& held = slot.held;
    const Progress reach = [&](double share) { progress.reach(std::lerp(slot.share_before, slot.share_after, share)); };
    job.finder_for(held.part.digits);  // A fault in the options is not this file's.
    naming_input(inputs[held.input], [&] {
      try {
        steps.work(held, listener.progress ? reach : Progress());
      } catch (const tpc::raw::PageError& error) {
        if (!held.part.locate) throw;
        throw tpc::raw::PageError(held.part.locate(error.fault));
      }
    });
    held.part.digits = {};
    held.part.pages.reset();
    held.part.feed.reset();
    reach(1);
  };
  const auto write = [&](std::size_t index) {
    PartInHand& held = slots[index].held;
    const auto* path = std::get_if<std::filesystem::path>(&inputs[held.input]);
    for (const std::string& warning : held.part.warnings)
      listener.warn({path != nullptr ? path->string() + ": " + warning : warning});
    steps.take(held);
    held.tables.clear();
    held.earlier.clear();
  };
  const bool is_in_memory = inputs.size() == 1 && !std::holds_alternative<std::filesystem::path>(inputs.front());
  run({job.execution().threads, is_in_memory ? 1 : slots.size(), read, work, write, steps.writes_root});
}

io::FrameOptions with_feeds(io::FrameOptions reading, const TpcJob& job) {
  reading.feeds = true;
  reading.threads = job.execution().threads;
  return reading;
}

std::string notes_on(const io::FrameOptions& reading) {
  return note("axes", reading.axes) + note("events", reading.entries.text()) + note("sectors", reading.sectors.text());
}

void find_clusters(const TpcJob& job, const io::FrameOptions& reading, bool packed, const tpc::Request& request,
                   PartInHand& held) {
  if (packed != std::holds_alternative<tpc::PackedResult>(held.found.result)) held.found = FoundClusters(packed);
  job.cluster(held.part, request, held.found, &held.earlier);
  held.found.settings += notes_on(reading);
  if (request.digit_states) held.tables = held.found.stages();
}

}  // namespace driftline::jobs
