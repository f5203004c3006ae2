#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "driftline/io/selection.hpp"
#include "driftline/io/tpc/input.hpp"
#include "driftline/tpc/page_view.hpp"

// Reads the time frames of a file a sector at a time, where its format and order allow that.

namespace driftline::io {

class SectorFeed;

/// Gives a fault the file and the byte at which its page lies, for pages that were gathered from among other data.
using PageLocator = std::function<tpc::raw::PageFault(tpc::raw::PageFault)>;

/// Some sectors of one frame, in memory.
struct FramePart {
  LoadedDigits digits;                 ///< Also owns the pages.
  std::optional<tpc::PageView> pages;  ///< Instead of digits. It has no channel map.
  std::optional<std::int64_t> entry;   ///< If the file has several frames.
  bool ends_frame = true;
  int latest_time = 0;  ///< For tpc::Request.
  double share_read = 1;
  std::string place;  ///< For messages: where the count of its digits starts, unless at the start of the file.
  std::vector<std::string> warnings;
  std::optional<std::string> file;   ///< What a table's column of that name says.
  std::shared_ptr<SectorFeed> feed;  ///< Only with FrameOptions::feeds, instead of digits or pages.
  PageLocator locate;
};

struct FrameOptions {
  std::string axes;
  bool labels = true;
  bool latest_time = true;  ///< Whether it is needed, since it may cost a pass over the file.
  bool whole = false;       ///< Every frame as one part.
  tpc::raw::Settings pages;
  Selection entries;  ///< A file of one frame has the entry 0.
  Selection sectors;  ///< Their clusters are those that the whole frame would give.
  /// Lets a sector stay in its file, for jobs::TpcJob::cluster to read it batch by batch.
  bool feeds = false;
  int threads = 1;  ///< That may share the reading, as in Execution.
  /// The names to read in a folder of .raw files. One that is not listed here is read whole.
  std::map<std::filesystem::path, std::set<std::filesystem::path>> raw_files;
};

/// Gives at least one part, and then nothing. Errors come without the file's name.
using PartReader = std::function<std::optional<FramePart>()>;

/// For tables, dense arrays, raw pages (.zs, .raw, a folder of .raw files or .tf) and O2's tpcdigits.root.
PartReader read_in_parts(const std::filesystem::path& path, const FrameOptions& options);

/// The same for a file or for what is in memory.
PartReader read_parts_of(const DigitSource& source, const FrameOptions& options);

/// Calls `take` with each part. Errors name the file. Returns the warnings.
std::vector<std::string> for_each_part(const DigitSource& source, const FrameOptions& options,
                                       const std::function<void(const FramePart&)>& take);

/// Hands `take` the packed clusters of each entry of a tpc-native-clusters.root. False for any other file.
bool read_native_clusters(const std::filesystem::path& path, const std::function<void(const Table&)>& take);
/// The same for the entries and sectors that `options` choose.
bool read_chosen_native_clusters(const std::filesystem::path& path, const FrameOptions& options,
                                 const std::function<void(const Table&)>& take);

/// Whether the name ends in .zs or .zs.gz, in any letter case.
bool is_page_file(const std::filesystem::path& path);
/// The same for .raw, and for .tf.
bool is_raw_file(const std::filesystem::path& path);
bool is_tf_file(const std::filesystem::path& path);
/// Sorted. None unless it is a folder.
std::vector<std::filesystem::path> raw_files_in(const std::filesystem::path& folder);

}  // namespace driftline::io
