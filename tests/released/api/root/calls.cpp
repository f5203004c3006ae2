#include "checks.hpp"
#include "driftline/io/root.hpp"

namespace released {
namespace {

#ifndef DRIFTLINE_ROOT
#error "the target defines DRIFTLINE_ROOT for its users"
#endif

[[gnu::used]] void use() { io::enable_root_files(); }

}  // namespace
}  // namespace released
