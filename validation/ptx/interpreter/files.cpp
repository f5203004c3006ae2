// Finds the kernels in files of PTX, and names them.

#include <cxxabi.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "kernel.hpp"

namespace ptxsim {
namespace {

using std::string;
constexpr std::size_t none = string::npos;

/// Without namespaces, arguments, and the templates that only launch a functor.
string short_name(const string& mangled, bool is_ours) {
  char* demangled = abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr);
  string full = demangled ? demangled : mangled;
  std::free(demangled);
  for (const string noise : {"(anonymous namespace)::", "void "})
    for (std::size_t at; (at = full.find(noise)) != none;) full.erase(at, noise.size());
  if (!is_ours) {
    full = full.substr(0, full.find_first_of("<("));
    return "cub::" + full.substr(full.rfind(':') + 1);
  }
  string name;
  int depth = 0;
  for (std::size_t i = 0; i < full.size(); ++i) {
    depth += full[i] == '(';
    if (depth == 0) {
      const std::size_t word = name.find_last_of("<,: ") + 1;
      if (full.compare(i, 2, "::") == 0 && full[i - 1] != ')' && std::islower(name[word])) {
        name.erase(word);
        ++i;
      } else if (full[i] != ' ' || full[i + 1] != '>') {
        name += full[i];
      }
    }
    depth -= full[i] == ')';
  }
  for (const string wrapper : {"run_items<", "run_blocks<", "WhileRunning<"})
    if (name.starts_with(wrapper) && name.ends_with('>'))
      name = name.substr(wrapper.size(), name.size() - wrapper.size() - 1);
  return name;
}

void read_file_variables(const string& text, FileVariables& variables) {
  std::istringstream lines(text);
  for (string line; std::getline(lines, line);) {
    if (!line.starts_with('.') || line.find(".shared ") == none) continue;
    line = line.substr(0, line.find(';'));
    const string name = line.substr(line.rfind(' ') + 1);
    variables[name.substr(0, name.find('['))] = line;
  }
}

}  // namespace

std::map<string, Kernel> read_kernels(const string& folder) {
  std::map<string, Kernel> kernels;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() != ".ptx") continue;
    std::stringstream content;
    content << std::ifstream(file.path()).rdbuf();
    const string text = content.str();
    const auto variables = std::make_shared<FileVariables>();
    for (std::size_t end = 0, entry; (entry = text.find(".entry ", end)) != none;) {
      read_file_variables(text.substr(end, entry - end), *variables);
      const std::size_t start = text.find('(', entry);
      end = text.find("\n{", start) + 2;
      for (int depth = 1; depth > 0; ++end) depth += (text.at(end) == '{') - (text[end] == '}');
      const string mangled = text.substr(entry + 7, start - entry - 7);
      Kernel& kernel = kernels[mangled];
      kernel.is_ours = !mangled.starts_with("_ZN3cub");
      kernel.name = short_name(mangled, kernel.is_ours);
      kernel.source = text.substr(start, end - start);
      kernel.file_variables = variables;
    }
  }
  return kernels;
}

}  // namespace ptxsim
