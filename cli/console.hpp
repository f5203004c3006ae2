#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "driftline/jobs/files.hpp"
#include "driftline/truth/tracker/score.hpp"

namespace indicators {
class ProgressBar;
}

namespace driftline::cli {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// A line on standard error. `kind` is "error", "warning" or "summary".
void say(std::string_view kind, std::string_view text);
/// From now on each such line is {"kind": ..., "text": ...}, for a program to read.
void say_in_json();

/// What a command tells the person running it, on standard error. The bar appears only on a terminal.
class Console {
 public:
  explicit Console(bool quiet);
  ~Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  /// Shows `activity`, and returns what moves the bar and prints the warnings.
  jobs::Listener listener(const std::string& activity);
  /// Printed even when quiet.
  void warn(std::string_view warning);
  void warn_all(const std::vector<std::string>& warnings);
  void clear_bar();
  /// The closing line, with the time taken.
  void summarise(std::string_view summary);

 private:
  bool quiet_;
  bool bar_is_shown_ = false;
  std::mutex mutex_;
  Stopwatch stopwatch_;
  std::unique_ptr<indicators::ProgressBar> bar_;
};

using Figures = std::vector<std::pair<std::string_view, double>>;

/// The members of a JSON object, without its braces. NaN becomes null.
std::string json_members(const Figures& figures);
/// A name and a value per line, on standard output.
void print_figures(const Figures& figures);
/// The same with the number of things behind each. As text, those of none are left out.
void print_counted_figures(const std::vector<truth::LstScore::Figure>& figures, bool as_json);

/// Throws unless all that was printed there has been written.
void flush_standard_output();

}  // namespace driftline::cli
