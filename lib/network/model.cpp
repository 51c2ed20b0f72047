// SPDX-License-Identifier: LGPL-2.1-or-later
#include "network/model.h"

#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>

#include "base/error.h"
#include "network/heads.h"
#include "network/onnx.h"
#include "network/quantize.h"

namespace spot::network {
namespace {

namespace fs = std::filesystem;

constexpr off_t kLargestFile = 16 << 20;

[[noreturn]] void refuseFile(const std::string& path, const std::string& cause,
                             Error::Kind kind = Error::Kind::File) {
  throw Error(kind, "Cannot use the model \"" + path + "\": " + cause + ". " + kHowToGetModels);
}

struct stat statusOf(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    const int error = errno;
    refuseFile(path, std::generic_category().message(error),
               error == ENOENT ? Error::Kind::NotFound : Error::Kind::File);
  }
  if (!S_ISREG(status.st_mode))
    refuseFile(path, "it is a folder, a pipe or a device");
  if (status.st_size > kLargestFile)
    refuseFile(path, "it is larger than " + std::to_string(kLargestFile >> 20) + " MiB");
  return status;
}

auto versionOf(const struct stat& file) {
  return std::tuple(file.st_dev, file.st_ino, file.st_size, file.st_ctim.tv_sec,
                    file.st_ctim.tv_nsec);
}

std::string contentOf(const fs::path& path, off_t size) {
  std::ifstream file(path, std::ios::binary);
  if (!file)
    refuseFile(path, std::generic_category().message(errno));
  std::string content(size, '\0');
  content.resize(file.read(content.data(), size).gcount());
  return content;
}

}  // namespace

std::shared_ptr<const Model> Model::load(const fs::path& path, const std::vector<int>& keep) {
  const struct stat file = statusOf(path);
  const bool pair = path.extension() == ".xml";
  const fs::path weightsPath = pair ? fs::path(path).replace_extension(".bin") : path;
  const struct stat weights = statusOf(weightsPath);
  auto key = std::tuple(versionOf(file), versionOf(weights), keep);
  static std::mutex mutex;
  static std::map<decltype(key), std::weak_ptr<const Model>> loaded;

  const std::lock_guard lock(mutex);
  std::erase_if(loaded, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<const Model>& entry = loaded[std::move(key)];
  std::shared_ptr<const Model> model = entry.lock();
  if (model)
    return model;
  std::string content = contentOf(path, file.st_size);
  entry = model =
      pair ? std::make_shared<const Model>(
                 openvino::Files{std::move(content), contentOf(weightsPath, weights.st_size)}, path,
                 keep)
           : std::make_shared<const Model>(content, path, keep);
  return model;
}

void Model::build(const auto& read, const std::string& name, const std::vector<int>& keep) {
  try {
    Lowered lowered = lower(read());
    inputSide_ = lowered.inputSide;
    layers_ = withHeads(std::move(lowered), keep);
  } catch (const Error& error) {
    refuseFile(name, error.what());
  }
  for (Layer& layer : layers_) {
    quantize(layer);
    if (layer.kind == Layer::Kind::Head)
      heads_.push_back({layer.stride, layer.channels});
  }
}

Model::Model(std::string_view onnx, const std::string& name, const std::vector<int>& keep) {
  build([&] { return onnx::read(onnx); }, name, keep);
}

Model::Model(openvino::Files files, const std::string& name, const std::vector<int>& keep) {
  build([&] { return openvino::read(files); }, name, keep);
}

std::optional<fs::path> findModel(std::string_view fileName) {
  const char* own = std::getenv("SPOTTER_MODEL_PATH");
  std::istringstream folders(std::string(own ? own : "") + ":" + SPOT_MODEL_FOLDERS);
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::error_code error;
    if (fs::path path = fs::path(folder) / fileName; !folder.empty() && fs::exists(path, error))
      return path;
  }
  return std::nullopt;
}

std::shared_ptr<const Model> requireModel(std::string_view fileName,
                                          const std::vector<Model::HeadShape>& heads,
                                          const std::vector<int>& keep) {
  const std::optional<fs::path> path = findModel(fileName);
  if (!path)
    throw Error(Error::Kind::NotFound,
                "The model " + std::string(fileName) + " is missing. " + kHowToGetModels);
  std::shared_ptr<const Model> model = Model::load(*path, keep);
  if (model->heads() != heads)
    throw Error(Error::Kind::File,
                path->string() + " is another model than its name says. " + kHowToGetModels);
  return model;
}

}  // namespace spot::network
