// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade/cascade.h"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <vector>

#include "base/error.h"
#include "cascade/model.h"
#include "cascade/program.h"

namespace spot::cascade {
namespace {

namespace fs = std::filesystem;

/// The largest cascade that OpenCV has shipped is under 4 MiB.
constexpr std::uintmax_t kLargestFile = 16 << 20;

[[noreturn]] void refuse(const std::string& path, const std::string& reason) {
  throw Error(Error::Kind::File, "Cannot use the cascade \"" + path + "\": " + reason + ".");
}

std::string searchPath() {
  const char* own = std::getenv("SPOTTER_CASCADE_PATH");
  return (own && *own ? std::string(own) + ":" : "") + SPOT_SYSTEM_CASCADE_PATH;
}

fs::path locate(const std::string& name) {
  std::error_code error;
  if (fs::is_regular_file(name, error))
    return name;
  std::istringstream folders(searchPath());
  for (std::string folder; std::getline(folders, folder, ':');)
    for (const char* prefix : {"", "haarcascade_", "lbpcascade_"})
      for (const char* suffix : {"", ".xml"})
        if (fs::path path = fs::path(folder) / (prefix + name + suffix);
            fs::is_regular_file(path, error))
          return path;
  if (fs::exists(name, error))
    refuse(name, "it is a folder, a pipe or a device; name an .xml file");
  throw Error(Error::Kind::NotFound,
              "There is no cascade \"" + name + "\", as a file or in " + searchPath() +
                  ". Check the name, install OpenCV's cascades (Debian's opencv-data), or add "
                  "its folder to SPOTTER_CASCADE_PATH.");
}

std::string contentOf(const fs::path& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file)
    refuse(path, std::generic_category().message(errno));
  const auto size = std::uintmax_t(file.tellg());
  if (size > kLargestFile)
    refuse(path, "it is larger than " + std::to_string(kLargestFile >> 20) +
                     " MiB, which no cascade is; name a cascade's .xml file");
  std::string content(size, '\0');
  file.seekg(0).read(content.data(), std::streamsize(size));
  content.resize(file.gcount());
  return content;
}

}  // namespace

Cascade::Cascade(Model model, std::string path)
    : path_(std::move(path)),
      model_(std::make_shared<Model>(std::move(model))),
      program_(std::make_shared<Program>(compile(*model_))) {}

Cascade Cascade::load(const std::string& nameOrPath) {
  const fs::path path = locate(nameOrPath);
  return parse(contentOf(path), path);
}

Cascade Cascade::parse(std::string_view xml, const std::string& path) {
  try {
    return {readModel(xml), path};
  } catch (const Error& error) {
    refuse(path, error.what());
  }
}

Cascade Cascade::mirrored() const { return {mirror(*model_), path_}; }

Size Cascade::window() const { return model_->window; }

int Cascade::stageCount() const { return int(model_->stages.size()); }

}  // namespace spot::cascade
