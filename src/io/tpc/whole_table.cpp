#include <algorithm>
#include <format>
#include <utility>

#include "io/tpc/digit_columns.hpp"
#include "io/tpc/part_readers.hpp"

namespace driftline::io {
namespace {

struct ChosenFrame {
  FrameId id;
  std::vector<std::size_t> digits;
  int latest_time = 0;
};

LoadedDigits gathered(const LoadedDigits& all, std::span<const std::size_t> chosen) {
  const tpc::DigitView& from = all.view;
  const auto digits = std::make_shared<tpc::Digits>();
  digits->reserve(chosen.size());
  if (from.has_labels()) digits->labels.offsets = {0};
  for (const std::size_t digit : chosen) {
    digits->add(from.cell(digit), from.charge[digit]);
    if (!from.has_labels()) continue;
    std::vector<tpc::Label>& labels = digits->labels.values;
    labels.insert(labels.end(), from.labels.begin() + from.label_offsets[digit],
                  from.labels.begin() + from.label_offsets[digit + 1]);
    digits->labels.offsets.push_back(std::ssize(labels));
  }
  return {digits->view(), all.geometry, digits};
}

std::vector<ChosenFrame> chosen_frames(FramedDigits& loaded, const FrameOptions& options) {
  const tpc::DigitView& digits = loaded.digits.view;
  const std::vector<FrameId>& ids = loaded.frames.ids();
  std::vector<ChosenFrame> frames(std::max<std::size_t>(ids.size(), 1));
  for (std::size_t frame = 0; frame < ids.size(); ++frame) frames[frame].id = ids[frame];
  std::set<std::size_t> sectors;
  for (std::size_t digit = 0; digit < digits.size(); ++digit) {
    ChosenFrame& frame = frames[loaded.frame_of_digit.empty() ? 0 : loaded.frame_of_digit[digit]];
    if (!is_chosen(frame.id, options)) continue;
    sectors.insert(digits.sector[digit]);
    frame.latest_time = std::max(frame.latest_time, digits.time[digit]);
    if (options.sectors.contains(digits.sector[digit])) frame.digits.push_back(digit);
  }
  std::ranges::copy(check_selection(options, ids, sectors), std::back_inserter(loaded.warnings));
  std::erase_if(frames, [&](const ChosenFrame& frame) { return !is_chosen(frame.id, options); });
  return frames;
}

}  // namespace

PartReader read_whole_table(const DigitSource& source, const FrameOptions& options) {
  FramedDigits loaded = load_framed_digits(source, options.axes);
  if (!options.labels) loaded.digits.view.label_offsets = {};
  const bool as_it_is =
      loaded.frames.ids().size() < 2 && options.sectors.is_everything() && options.entries.is_everything();
  std::vector<ChosenFrame> frames =
      as_it_is ? std::vector<ChosenFrame>{{loaded.frames.ids().empty() ? FrameId{} : loaded.frames.ids().front()}}
               : chosen_frames(loaded, options);
  return [all = loaded.digits, warnings = loaded.warnings, frames = std::move(frames), as_it_is,
          next = std::size_t{0}]() mutable -> std::optional<FramePart> {
    if (next == frames.size()) return std::nullopt;
    const ChosenFrame frame = std::move(frames[next++]);
    const std::string name = frame.id.text();
    return FramePart{
        .digits = as_it_is ? std::move(all) : gathered(all, frame.digits),
        .entry = frame.id.entry,
        .latest_time = frame.latest_time,
        .share_read = static_cast<double>(next) / static_cast<double>(frames.size()),
        .place = as_it_is ? "" : std::format("counting the digits of {}", name.empty() ? "the chosen sectors" : name),
        .warnings = std::exchange(warnings, {}),
        .file = frame.id.file};
  };
}

}  // namespace driftline::io
