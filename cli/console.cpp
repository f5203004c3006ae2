#include "console.hpp"

#include <unistd.h>

#include <cmath>
#include <cstdint>
#include <format>
#include <indicators/progress_bar.hpp>
#include <iostream>

namespace driftline::cli {

namespace option = indicators::option;

Console::Console(bool quiet) : quiet_(quiet) {
  if (quiet || isatty(STDERR_FILENO) == 0) return;
  bar_ = std::make_unique<indicators::ProgressBar>(option::BarWidth{30}, option::ShowPercentage{true},
                                                   option::Stream{std::cerr});
}

Console::~Console() { clear_bar(); }

Progress Console::stage(const std::string& activity, double from, double to) {
  if (!bar_) return {};
  // At 100 the bar would end its line and stay on the screen.
  const auto percent_at = [=](double share) { return static_cast<std::size_t>(99 * std::lerp(from, to, share)); };
  bar_->set_option(option::PostfixText{activity});
  bar_->set_progress(percent_at(0));
  return [this, percent_at](double share) {
    if (percent_at(share) > bar_->current()) bar_->set_progress(percent_at(share));
  };
}

void Console::warn(std::string_view warning) {
  clear_bar();
  std::cerr << "driftline: warning: " << warning << '\n';
}

void Console::summarise(std::string_view summary) {
  clear_bar();
  bar_.reset();
  if (!quiet_) std::cerr << std::format("{} ({:.2f} s)\n", summary, stopwatch_.seconds());
}

void Console::clear_bar() {
  if (bar_) std::cerr << "\r\033[K";
}

std::string json_members(const Figures& figures) {
  std::string members;
  for (const auto& [name, value] : figures) {
    members += std::format("{}\"{}\": {}", members.empty() ? "" : ", ", name,
                           std::isfinite(value) ? std::format("{:.12g}", value) : "null");
  }
  return members;
}

void print_figures(const Figures& figures) {
  for (const auto& [name, value] : figures) {
    std::cout << std::format("{:<24}{:>12.{}f}\n", name, value, value >= 2 && value == std::floor(value) ? 0 : 4);
  }
}

}  // namespace driftline::cli
