#include <ios>

// Since GCC 13 the runtime sets up the standard streams, and <iostream> asks for it by this name. Older ones leave that
// to their users.
extern "C" void set_up_streams() asm("_ZSt21ios_base_library_initv");
extern "C" void set_up_streams() {}

namespace {
const std::ios_base::Init streams;
}
