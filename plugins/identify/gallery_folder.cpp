// SPDX-License-Identifier: LGPL-2.1-or-later
#include "identify/gallery_folder.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/error.h"
#include "base/names_query.h"
#include "picture_files/picture_file.h"

namespace spot::plugin {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostPictures = 2000;
constexpr char kLayout[] = "Give a folder with NAME.jpg or NAME/*.jpg for each person.";

struct Subject {
  std::string name;
  std::vector<fs::path> pictures;
};

[[noreturn]] void refuse(const fs::path& path, const std::string& cause,
                         Error::Kind kind = Error::Kind::File) {
  throw Error(kind, "gallery: \"" + shownPath(path) + "\" " + cause);
}

/// Also of formats that may have no loader, so that a person is never left out in silence.
bool isPicture(const fs::path& path) {
  constexpr std::array kExtensions{".jpg",  ".jpeg", ".jpe", ".jfif", ".png",  ".webp", ".heic",
                                   ".heif", ".avif", ".bmp", ".tif",  ".tiff", ".gif"};
  return std::ranges::count(kExtensions, lowered(path.extension().string())) > 0;
}

/// Sorted, and without what is hidden.
std::vector<fs::path> entriesOf(const fs::path& folder) {
  std::vector<fs::path> entries;
  try {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (!entry.path().filename().string().starts_with('.'))
        entries.push_back(entry.path());
    }
  } catch (const fs::filesystem_error& error) {
    const bool missing = error.code() == std::errc::no_such_file_or_directory;
    refuse(folder, "cannot be read: " + error.code().message() + ". " + kLayout,
           missing ? Error::Kind::NotFound : Error::Kind::File);
  }
  std::ranges::sort(entries);
  return entries;
}

/// By folded name, since selections cannot tell "Ann" from "ann".
std::map<std::string, Subject> listSubjects(const fs::path& folder) {
  std::map<std::string, Subject> subjects;
  std::size_t count = 0;
  for (const fs::path& entry : entriesOf(folder)) {
    std::error_code ignored;
    const bool several = fs::is_directory(entry, ignored);
    std::string name = shownPath(several ? entry.filename() : entry.stem());
    name = g_strstrip(name.data());
    for (const fs::path& picture : several ? entriesOf(entry) : std::vector{entry}) {
      if (!isPicture(picture))
        continue;
      if (name.empty())
        refuse(picture, std::string("has a blank name. ") + kLayout);
      if (++count > kMostPictures)
        refuse(folder, "has more than " + std::to_string(kMostPictures) +
                           " pictures. A few of each person are enough.");
      subjects.try_emplace(foldName(name), Subject{name, {}})
          .first->second.pictures.push_back(picture);
    }
  }
  if (subjects.empty())
    refuse(folder, std::string("has no pictures. ") + kLayout);
  return subjects;
}

}  // namespace

identity::Gallery readGallery(const std::string& folder) {
  const std::map<std::string, Subject> subjects = listSubjects(folder);
  identity::LandmarkDetector landmarks;
  identity::Embedder embedder;
  identity::Gallery gallery;
  for (const auto& [key, subject] : subjects) {
    identity::Embedding sum;
    for (const fs::path& path : subject.pictures) {
      visitPhotograph(path, [&](const Picture& picture) {
        sum.add(identity::embedPhotograph(picture, "gallery: \"" + shownPath(path) + '"', landmarks,
                                          embedder));
      });
    }
    gallery.add(subject.name, sum);
  }
  return gallery;
}

}  // namespace spot::plugin
