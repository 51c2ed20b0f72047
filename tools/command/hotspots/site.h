// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "command/hotspots/cards.h"
#include "command/output_file.h"

namespace spot::command {

/// The page's files, but for its video, in a folder whose other files are left alone. Nothing stays
/// of a site that was not committed.
class Site {
 public:
  /// Throws Error if any of its files may not be written.
  Site(const std::filesystem::path& folder, bool force,
       const std::vector<std::filesystem::path>& inputs);

  /// Under temporary names. Both throw Error.
  void write(const std::string& title, const std::vector<Card>& cards, const std::string& webVtt);
  void commit();

 private:
  /// Made if it is missing, and then removed again if it stays empty.
  class Folder {
   public:
    explicit Folder(const std::filesystem::path& path);
    ~Folder();
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;

   private:
    std::filesystem::path made_;
  };

  void writeFile(const std::string& name, std::string_view bytes) const;

  Folder folder_;
  std::map<std::string, OutputFile> files_;
};

}  // namespace spot::command
