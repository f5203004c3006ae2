#pragma once

#include <map>

#include "commands.hpp"

namespace driftline::cli {

/// The tables that a finder makes of each input, kept until all inputs have succeeded.
class Outputs {
 public:
  /// Throws InputError at once if the output cannot be written or would replace a file that is read.
  Outputs(Path output, std::optional<Path> dump, std::string dump_extension, std::vector<Path> inputs,
          std::vector<Path> also_read);

  void add(const io::Table& result, const std::map<std::string, io::Table>& stages);
  [[nodiscard]] std::size_t size() const { return results_.size(); }
  void write() const;

 private:
  Path output_;
  std::optional<Path> dump_;
  std::string dump_extension_;
  std::vector<Path> inputs_;
  std::vector<Path> files_read_;
  std::vector<io::Table> results_;
  std::map<std::string, std::vector<io::Table>> stages_;
};

}  // namespace driftline::cli
