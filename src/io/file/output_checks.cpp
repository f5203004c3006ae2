#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "driftline/error.hpp"
#include "driftline/io/table.hpp"
#include "io/file/file.hpp"
#include "io/lst/cms/tracker.hpp"

namespace driftline::io {
namespace {

namespace fs = std::filesystem;

/// An input that cannot be reached is for its reader to report.
bool would_replace(const fs::path& output, const fs::path& input) {
  std::error_code unreachable;
  const fs::path read = fs::weakly_canonical(fs::absolute(input, unreachable), unreachable);
  const fs::path written = fs::weakly_canonical(fs::absolute(file_behind(output)));
  if (written == read) return true;
  // Of the files that are read from a folder, only tkLayout's have an extension that an output may have.
  return written.parent_path() == read && cms::is_tklayout_file(written.filename().string());
}

}  // namespace

void require_usable_output(const fs::path& path, std::span<const fs::path> inputs) {
  if (path == "-") {
    if (std::ranges::count(inputs, path) > 0) throw InputError("standard output can take only one table");
    return;
  }
  naming(path.string(), [&] { format_of(path); });
  require_usable_place(path, inputs);
}

void require_usable_place(const fs::path& path, std::span<const fs::path> inputs) {
  naming(path.string(), [&] {
    const fs::path file = file_behind(path);
    const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
    if (access(folder.c_str(), W_OK | X_OK) != 0 && errno != ENOENT && errno != ENOTDIR)
      throw InputError("its folder cannot be written to: " + std::generic_category().message(errno));
    if (!fs::is_directory(folder)) throw InputError("its folder does not exist");
    if (fs::is_directory(path)) throw InputError("this is a folder");
    if (std::ranges::any_of(inputs, [&](const fs::path& input) { return would_replace(path, input); }))
      throw InputError("the output would overwrite another file of this command, or its input");
  });
}

}  // namespace driftline::io
