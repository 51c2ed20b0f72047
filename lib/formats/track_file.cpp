// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/track_file.h"

#include <sys/stat.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/error.h"
#include "formats/indexed_file.h"
#include "formats/mot_reader.h"

namespace spot::formats {
namespace {

enum class Kind { Json, Mot };

/// Looks for the first frame, past any title or header.
Kind kindOf(std::istream& input, const std::string& name) {
  constexpr int kMostTitleLines = 1000;
  LineReader lines(input);
  MotLayout layout;
  try {
    while (lines.number() < kMostTitleLines) {
      const std::optional<Line> line = lines.next();
      if (!line)
        break;
      if (looksLikeJson(line->text))
        return Kind::Json;
      if (line->text.starts_with("WEBVTT") || line->text.starts_with("<?xml"))
        break;
      if (layout.learn(line->text))
        return Kind::Mot;
    }
  } catch (const ParseError& error) {
    throw error.in(name, lines.number());
  }
  throw Error(Error::Kind::File,
              name + (lines.number() == 0 ? " is empty" : " holds no frames") +
                  ". A track file is JSON Lines from spotexport, or MOTChallenge rows of "
                  "frame,id,left,top,width,height.");
}

}  // namespace

std::unique_ptr<TrackFile> TrackFile::open(const std::string& path, Match match,
                                           const ImportOptions& options) {
  // Opening a pipe would wait for its writer.
  struct stat status {};
  if (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode))
    throw Error(Error::Kind::File, path + " is not a plain file. Save the tracks to one first.");
  auto input = std::make_unique<std::ifstream>(path, std::ios::binary);
  if (!*input) {
    const int cause = errno;
    throw Error(cause == ENOENT ? Error::Kind::NotFound : Error::Kind::File,
                path + " cannot be opened: " + std::generic_category().message(cause) +
                    ". Check the location property.");
  }
  return open(std::move(input), path, match, options);
}

std::unique_ptr<TrackFile> TrackFile::open(std::unique_ptr<std::istream> input,
                                           const std::string& name, Match match,
                                           const ImportOptions& options) {
  const Kind kind = kindOf(*input, name);
  if (kind == Kind::Mot && match != Match::Auto && match != Match::Frame)
    throw Error(Error::Kind::Setting,
                name + " is a MOT file, which has no times. Set match=frame.");
  input->clear();
  input->seekg(0);
  std::unique_ptr<IndexedFile> file = kind == Kind::Json ? jsonFile(std::move(input), name, match)
                                                         : motFile(std::move(input), name);
  file->load(options);
  return file;
}

}  // namespace spot::formats
