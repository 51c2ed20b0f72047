// SPDX-License-Identifier: LGPL-2.1-or-later
// What the detector must know of each model in the manifest, and the `networks` property.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/duration.h"
#include "network/runner.h"
#include "scene/scene.h"

namespace spot::network_detector {

/// Lengths are in pixels of the model's input.
struct Traits {
  const char* file;
  std::uint8_t padding;  ///< The grey that it was trained to see outside a picture.
  float leastSide;       ///< Of an object that it finds reliably.
  /// Of one that a thorough search expects it to find. 0 if smaller and turned objects are not
  /// worth hiding.
  float leastThoroughSide;
  int longestSide;  ///< In a picture with a longer shorter side it misses the largest objects.
  int context;      ///< What it needs to see around a change.
  /// Objects are verified on patches of a fixed size. Otherwise the passes have the last word.
  bool verifiesUpClose;
  Duration refreshPeriod;
  float boxError;  ///< As in Object.

  // Scores.
  float faintest;  ///< Worth a second view in a thorough search of a photograph.
  float faint;     ///< Worth a second view.
  float neutral;   ///< Enough to keep a track going.
  float likely;    ///< Enough to confirm one, when it is repeated.
  float sure;      ///< Needs no second view.
};

/// A model, loaded for some of its labels.
class Network {
 public:
  virtual ~Network() = default;

  const Traits& traits() const { return traits_; }
  const std::vector<std::string>& labels() const { return labels_; }
  const std::shared_ptr<const network::Model>& model() const { return model_; }

  /// The objects with a score of `least` or more in a pass over `window`, resampled to `input` and
  /// then turned. They are in picture coordinates, the best first and each once.
  std::vector<Object> find(network::Runner& runner, const Picture& picture, const BoxF& window,
                           Size input, Orientation turn, float least) const;

 protected:
  Network(const Traits& traits, std::vector<std::string> labels,
          std::shared_ptr<const network::Model> model)
      : traits_(traits), labels_(std::move(labels)), model_(std::move(model)) {}

  /// Appends the objects of one head, with its cells as the unit.
  virtual void decodeHead(const network::Head& head, float least,
                          std::vector<Object>& objects) const = 0;
  /// Leaves only objects with one of labels().
  virtual void relabel(std::vector<Object>& /*objects*/) const {}

 private:
  std::vector<Object> decode(std::span<const network::Head> heads, const BoxF& window,
                             float least) const;

  const Traits& traits_;
  std::vector<std::string> labels_;
  std::shared_ptr<const network::Model> model_;
};

using Networks = std::vector<std::shared_ptr<const Network>>;

/// Loads the models for a list of labels, that of people before that of faces. Throws Error.
Networks loadNetworks(std::string_view labels);

/// Whether each model that the list needs is there. Throws Error for an unknown label.
bool modelsPresent(std::string_view labels);

}  // namespace spot::network_detector
