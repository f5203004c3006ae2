#include "console.hpp"

#include <unistd.h>

#include <cmath>
#include <cstdint>
#include <format>
#include <indicators/progress_bar.hpp>
#include <iostream>

namespace driftline::cli {

namespace {

namespace option = indicators::option;

bool speaks_json = false;

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char letter : text) {
    const bool needs_escape = letter < ' ' || letter == '"' || letter == '\\';
    quoted += needs_escape ? std::format("\\u{:04x}", letter) : std::string(1, static_cast<char>(letter));
  }
  return quoted + '"';
}

}  // namespace

void say_in_json() { speaks_json = true; }

void say(std::string_view kind, std::string_view text) {
  if (speaks_json) {
    std::cerr << std::format("{{\"kind\": \"{}\", \"text\": {}}}\n", kind, json_string(text));
  } else {
    std::cerr << (kind == "summary" ? std::format("{}\n", text) : std::format("driftline: {}: {}\n", kind, text));
  }
}

Console::Console(bool quiet) : quiet_(quiet) {
  if (quiet || speaks_json || isatty(STDERR_FILENO) == 0) return;
  bar_ = std::make_unique<indicators::ProgressBar>(option::BarWidth{30}, option::ShowPercentage{true},
                                                   option::Stream{std::cerr});
}

Console::~Console() { clear_bar(); }

jobs::Listener Console::listener(const std::string& activity) {
  jobs::Listener listener{.on_warning = [this](const std::string& warning) { warn(warning); }};
  if (!bar_) return listener;
  bar_->set_option(option::PostfixText{activity});
  bar_->set_progress(0);
  bar_is_shown_ = true;
  listener.progress = [this](double share) {
    const std::scoped_lock lock(mutex_);
    // At 100 the bar would end its line and stay on the screen.
    if (const auto percent = static_cast<std::size_t>(99 * share); percent > bar_->current()) {
      bar_->set_progress(percent);
      bar_is_shown_ = true;
    }
  };
  return listener;
}

void Console::warn(std::string_view warning) {
  const std::scoped_lock lock(mutex_);
  clear_bar();
  say("warning", warning);
}

void Console::warn_all(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) warn(warning);
}

void Console::summarise(std::string_view summary) {
  clear_bar();
  bar_.reset();
  if (!quiet_) say("summary", std::format("{} ({:.2f} s)", summary, stopwatch_.seconds()));
}

void Console::clear_bar() {
  if (std::exchange(bar_is_shown_, false)) std::cerr << "\r\033[K";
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

void print_counted_figures(const std::vector<truth::LstScore::Figure>& figures, bool as_json) {
  std::string json;
  for (const auto& [name, value, count] : figures) {
    if (as_json) {
      json += std::format("{}\"{}\": {{{}}}", json.empty() ? "" : ", ", name,
                          json_members({{"value", value}, {"n", static_cast<double>(count)}}));
    } else if (count > 0) {
      std::cout << std::format("{:<38}{:>10.4f}  of {}\n", name, value, count);
    }
  }
  if (as_json) std::cout << '{' << json << "}\n";
}

void flush_standard_output() {
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
}

}  // namespace driftline::cli
