#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "driftline/execution.hpp"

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

/// What a command tells the person running it, on standard error. The bar appears only on a terminal.
class Console {
 public:
  explicit Console(bool quiet);
  ~Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  /// Shows `activity`, and returns a callback that moves the bar from `from` to `to`, both shares of the whole.
  Progress stage(const std::string& activity, double from, double to);
  /// Printed even when quiet.
  void warn(std::string_view warning);
  /// The closing line, with the time taken.
  void summarise(std::string_view summary);

 private:
  void clear_bar();

  bool quiet_;
  Stopwatch stopwatch_;
  std::unique_ptr<indicators::ProgressBar> bar_;
};

using Figures = std::vector<std::pair<std::string_view, double>>;

/// The members of a JSON object, without its braces. NaN becomes null.
std::string json_members(const Figures& figures);
/// A name and a value per line, on standard output.
void print_figures(const Figures& figures);

}  // namespace driftline::cli
