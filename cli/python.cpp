#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <format>
#include <system_error>

#include "commands.hpp"

namespace driftline::cli {
namespace {

/// A virtual environment keeps its Python beside its commands, which may be called without activating it.
std::string interpreter() {
  // The command of a wheel names its own.
  if (const char* named = std::getenv("DRIFTLINE_PYTHON")) return named;  // NOLINT(concurrency-mt-unsafe)
  std::error_code unknown;
  const Path beside = std::filesystem::read_symlink("/proc/self/exe", unknown).replace_filename("python3");
  return !unknown && access(beside.c_str(), X_OK) == 0 ? beside.string() : "python3";
}

}  // namespace

void hand_over_to_python(std::vector<std::string> command, const std::vector<std::string>& arguments) {
  command.insert(command.begin(), {interpreter(), "-m"});
  command.insert(command.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers(command.size() + 1);
  for (std::size_t index = 0; index < command.size(); ++index) pointers[index] = command[index].data();
  // Otherwise -m looks in the current folder first, where a user's driftline.py or numpy.py would win.
  setenv("PYTHONSAFEPATH", "1", 0);  // NOLINT(concurrency-mt-unsafe): no other thread is at work.
  flush_standard_output();
  execvp(pointers[0], pointers.data());
  const std::error_code cause(errno, std::generic_category());
  throw std::system_error(cause, std::format("this command needs {} with the driftline package", command[0]));
}

void plot_scores(const std::string& engine, const Path& truth, const std::vector<Path>& results,
                 const PlotArguments& plots) {
  if (!plots.file) return;
  std::vector<std::string> arguments = plots.options;
  arguments.insert(arguments.end(), {"--plots=" + plots.file->string(), "--", truth.string()});
  arguments.insert(arguments.end(), results.begin(), results.end());
  hand_over_to_python({"driftline._draw", engine, "score"}, arguments);
}

}  // namespace driftline::cli
