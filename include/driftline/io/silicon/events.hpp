#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "driftline/io/selection.hpp"
#include "driftline/io/table.hpp"
#include "driftline/silicon/event.hpp"
#include "driftline/silicon/geometry.hpp"
#include "driftline/truth/silicon/particles.hpp"

// Hits as TrackML's files, ACTS's measurements, ColliderML's rows of lists, or a neutral table. docs/files.md lists
// the columns.

namespace driftline::io {

inline constexpr std::int64_t max_cells_per_event = 20'000'000;

struct SiliconInput {
  /// A path may also be a folder of events, or the stem of an event's files: data/event000021000.
  std::vector<TableSource> hits;
  Selection events;  ///< By their own numbers.
  bool with_cells = true;
  /// These take the place of the files that lie beside the hits.
  std::optional<TableSource> cells;
  std::optional<TableSource> truth;
  std::optional<TableSource> particles;
};

struct SiliconEvent {
  std::size_t number = 0;
  std::vector<std::int64_t> hit_id;  ///< The input's own, or else the rows from 0.
  silicon::Event hits;
  truth::SiliconTruth truth;
  std::string name;  ///< For messages.
  std::vector<std::string> warnings;
};

/// A file of hits, and those beside it that have its stem.
struct EventFiles {
  std::filesystem::path hits;
  std::optional<std::size_t> number;  ///< If its name gives one.
  std::optional<std::filesystem::path> cells;
  std::optional<std::filesystem::path> truth;
  std::optional<std::filesystem::path> particles;
};

/// What a file, a stem or a folder stands for, by event number. It opens none of them.
std::vector<EventFiles> event_files(const std::filesystem::path& path);

/// Hands out events one by one. Throws InputError, naming the file, the event and the row.
class SiliconReader {
 public:
  struct Pending {
    std::size_t input;                   ///< Its place in SiliconInput::hits.
    double share_read;                   ///< Of all inputs.
    std::function<SiliconEvent()> load;  ///< Call it once, on any thread. It reads an event that has its own files.
  };

  /// Without a geometry, hits have only their positions, and nothing checks those.
  SiliconReader(SiliconInput input, std::optional<silicon::Geometry> geometry, bool with_truth);
  SiliconReader(SiliconReader&&) noexcept;
  SiliconReader& operator=(SiliconReader&&) noexcept;
  ~SiliconReader();

  /// Empty after the last chosen event.
  std::optional<Pending> next();
  /// Of the selection, once the last has been reached.
  [[nodiscard]] const std::vector<std::string>& warnings() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace driftline::io
