#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "commands.hpp"

namespace driftline::cli {

void train_networks(const std::string& engine, const std::vector<std::string>& arguments) {
  std::vector<std::string> words{"python3", "-m", "driftline.training." + engine};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t index = 0; index < words.size(); ++index) pointers[index] = words[index].data();
  execvp(pointers[0], pointers.data());
  throw std::system_error(errno, std::generic_category(),
                          "training needs python3 with the driftline package and PyTorch");
}

}  // namespace driftline::cli
