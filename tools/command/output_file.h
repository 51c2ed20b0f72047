// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "command/subcommand.h"

namespace spot::command {

inline constexpr Option kForceOption{"force", nullptr, "Replace files that exist"};

/// A file that is written under a temporary name beside its own, and gets that only once it is
/// whole. One that was not committed is removed.
class OutputFile {
 public:
  /// Throws Error if it is one of `inputs`, exists and `force` is not set, or cannot be written.
  OutputFile(std::filesystem::path path, bool force,
             const std::vector<std::filesystem::path>& inputs);
  /// A track file in the temporary folder, for only this user to read, and never to be committed.
  static OutputFile scratch();
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  const std::filesystem::path& path() const { return path_; }
  /// Where to write. It exists, and has the same extension.
  const std::filesystem::path& temporary() const { return temporary_; }

  /// Does nothing a second time. Throws Error.
  void commit();

 private:
  explicit OutputFile(const std::filesystem::path& scratch) : path_(scratch), temporary_(scratch) {}

  std::filesystem::path path_;
  std::filesystem::path temporary_;
  bool force_ = false;
};

/// The same for every way to name one file, whether it exists or not.
std::filesystem::path resolved(const std::filesystem::path& path);

/// Throws Error if two of the outputs that are given are one file.
void requireDistinct(const std::vector<std::optional<std::string>>& outputs);

}  // namespace spot::command
