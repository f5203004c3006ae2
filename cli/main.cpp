#include "driftline/io/root.hpp"
#include "program.hpp"

int main(int count, char** arguments) {
#ifdef DRIFTLINE_ROOT
  driftline::io::enable_root_files();
#endif
  return driftline::cli::run_program(count, arguments);
}
