// Reads a file through the components io and root.
#include <driftline/io/lst/events.hpp>
#include <driftline/io/root.hpp>
#include <iostream>

int main() {
  driftline::io::enable_root_files();
  std::cout << driftline::io::EventReader(std::filesystem::path("events.root"), false).size() << '\n';
}
