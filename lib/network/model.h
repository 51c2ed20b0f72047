// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "network/layer.h"
#include "network/openvino.h"

namespace spot::network {

inline constexpr char kHowToGetModels[] =
    "Run tools/fetch-models in gst-spotter's sources, and name their models folder in "
    "SPOTTER_MODEL_PATH.";

/// A convolutional network, read from an ONNX file or from OpenVINO's pair of files. Immutable, so
/// any threads may share it.
///
/// Its outputs become one head for each stride, the finest first. A head has the channels of all
/// outputs of its stride, in the file's order and with their sigmoids applied.
class Model {
 public:
  struct HeadShape {
    int stride = 0;
    int channels = 0;

    bool operator==(const HeadShape&) const = default;
  };

  /// Gives the same object for as long as anyone holds it and the file is unchanged. If `keep`
  /// lists channels, each head has only those, in that order. A path that ends in .xml is
  /// OpenVINO's, and its weights are in the .bin file beside it. Throws Error.
  static std::shared_ptr<const Model> load(const std::filesystem::path& path,
                                           const std::vector<int>& keep = {});

  /// From a file's content. `name` is for messages. Throws Error.
  Model(std::string_view onnx, const std::string& name, const std::vector<int>& keep = {});
  Model(openvino::Files files, const std::string& name, const std::vector<int>& keep = {});

  /// The only width and height of an input that it takes, or 0 if it is fully convolutional.
  int inputSide() const { return inputSide_; }
  const std::vector<HeadShape>& heads() const { return heads_; }
  /// The input first and the heads last.
  const std::vector<Layer>& layers() const { return layers_; }

 private:
  void build(const auto& read, const std::string& name, const std::vector<int>& keep);

  int inputSide_ = 0;
  std::vector<Layer> layers_;
  std::vector<HeadShape> heads_;
};

/// Looks in the folders of SPOTTER_MODEL_PATH, then in the build's and the installed one.
std::optional<std::filesystem::path> findModel(std::string_view fileName);

/// Finds and loads a model of the manifest. Throws Error if it is missing or has other heads.
std::shared_ptr<const Model> requireModel(std::string_view fileName,
                                          const std::vector<Model::HeadShape>& heads,
                                          const std::vector<int>& keep = {});

}  // namespace spot::network
