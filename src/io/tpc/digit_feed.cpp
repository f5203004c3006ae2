#include "io/tpc/digit_feed.hpp"

#include <algorithm>
#include <utility>

#include "io/table/formats.hpp"
#include "io/tpc/digit_columns.hpp"

namespace driftline::io {
namespace {

class DigitFeed final : public SectorFeed {
 public:
  DigitFeed(std::shared_ptr<DigitFile> file, const SectorRows& rows) : file_(std::move(file)), rows_(rows) {}

  Reach read(int from, int until, FramePart& part) override {
    constexpr std::int64_t batch = 1 << 19;  // Tuned: enough for threads to share, and little to move at a seam.
    const bool is_first = !window_;
    std::optional<DigitWindow>& window = *(window_ ? *window_ : window_.emplace(file_->windows.borrow()));
    if (!window) window.emplace(*file_->source, file_->numbers, file_->names);
    if (is_first) window->start(rows_.first, rows_.sector);
    window->drop_before(from);
    do {
      window->extend(std::min(batch, rows_.end - window->end()), file_->executor);
    } while (window->end() < rows_.end && window->latest_time() < until);
    part.digits = {window->view()};
    if (window->end() == rows_.end) return {};
    return {window->latest_time(),
            static_cast<double>(window->end() - rows_.first) / static_cast<double>(rows_.end - rows_.first)};
  }

  void load(FramePart& part) override {
    if (window_) (*window_)->reset();
    if (rows_.end - rows_.first == file_->source->rows()) {
      part.digits = load_framed_digits(file_->path, {}).digits;
      if (!file_->names.contains("labels")) part.digits.view.label_offsets = {};
      return;
    }
    const auto lease = file_->cursors.borrow();
    RowCursor& cursor = *lease ? **lease : lease->emplace(*file_->source, file_->names);
    part.digits =
        counting_from(rows_.first, [&] { return load_digits(cursor.read(rows_.first, rows_.end - rows_.first)); });
  }

 private:
  std::shared_ptr<DigitFile> file_;
  SectorRows rows_;
  std::optional<Pool<std::optional<DigitWindow>>::Lease> window_;
};

}  // namespace

DigitFile::DigitFile(std::filesystem::path file, int threads)
    : path(std::move(file)), source(open_parquet(path)), numbers(path), executor(threads) {}

std::shared_ptr<SectorFeed> feed_of_digits(std::shared_ptr<DigitFile> file, const SectorRows& rows) {
  return std::make_shared<DigitFeed>(std::move(file), rows);
}

}  // namespace driftline::io
