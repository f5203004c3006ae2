#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <format>
#include <random>

#include "driftline/io/signals.hpp"
#include "io/file/file.hpp"

namespace driftline::io {
namespace {

// A signal handler may neither lock nor allocate. A command has up to ten outputs open at once.
std::array<std::atomic<const char*>, 16> unfinished_files;
std::atomic<bool> process_is_ending;

void replace_unfinished(const char* from, const char* to) {
  for (auto& slot : unfinished_files) {
    if (const char* expected = from; slot.compare_exchange_strong(expected, to)) return;
  }
}

void remove_unfinished_and_end(int signal) {
  process_is_ending = true;
  for (const auto& slot : unfinished_files) {
    if (const char* path = slot.load()) unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

std::filesystem::path nearest_folder_of(std::filesystem::path path) {
  std::error_code for_the_writer_to_meet;
  do path = path.parent_path();
  while (path.has_relative_path() && !exists(path, for_the_writer_to_meet));
  return path;
}

}  // namespace

void clean_up_on_signals() {
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int signal : {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXCPU}) {
    // What the parent ignores, as nohup does, stays ignored.
    if (std::signal(signal, SIG_IGN) != SIG_IGN) std::signal(signal, remove_unfinished_and_end);
  }
}

std::filesystem::path file_behind(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (fs::is_other(fs::status(path, error))) throw InputError("this is a pipe or a device; - is standard output");
  if (error == std::errc::too_many_symbolic_link_levels) throw InputError("its symbolic links form a loop");
  fs::path file = path;
  while (fs::is_symlink(fs::symlink_status(file, error))) file = file.parent_path() / fs::read_symlink(file);
  return file;
}

PendingFile::PendingFile(std::filesystem::path target)
    : target_(std::move(target)),
      place_(absolute(file_behind(target_))),
      temporary_(nearest_folder_of(place_) / std::format(".driftline-{:08x}.part", std::random_device{}())) {
  replace_unfinished(nullptr, temporary_.c_str());
}

PendingFile::~PendingFile() {
  unlink(temporary_.c_str());
  replace_unfinished(temporary_.c_str(), nullptr);
  while (process_is_ending) pause();  // The handler, on another thread, may still be reading the name.
}

void PendingFile::commit() { std::filesystem::rename(temporary_, place_); }

}  // namespace driftline::io
