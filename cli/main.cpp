#include <iostream>
#include <new>

#include "commands.hpp"
#include "driftline/error.hpp"
#include "driftline/io/root.hpp"
#include "driftline/io/signals.hpp"

int main(int count, char** arguments) {
  try {
#ifdef DRIFTLINE_ROOT
    driftline::io::enable_root_files();
#endif
    driftline::io::clean_up_on_signals();
    return driftline::cli::dispatch(count, arguments);
  } catch (const driftline::InputError& error) {
    std::cerr << "driftline: error: " << error.what() << '\n';
    return 2;
  } catch (const std::bad_alloc&) {
    std::cerr << "driftline: error: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "driftline: error: " << error.what() << '\n';
  }
  return 1;
}
