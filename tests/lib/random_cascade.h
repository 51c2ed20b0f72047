// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <opencv2/core.hpp>
#include <sstream>
#include <string>

#include "base/geometry.h"

namespace spot::test {

/// A valid cascade with all that no stock one has: large and tiny windows, deep trees, LBP trees,
/// empty boxes, odd weights, and sums that come within a rounding error of their thresholds.
class RandomCascade {
 public:
  /// Haar weights and thresholds are multiplied by `magnitude`.
  explicit RandomCascade(int seed, double magnitude = 1)
      : random_(seed), lbp_(seed % 3 == 0), magnitude_(magnitude) {
    const int longest = seed % 4 == 0 ? 256 : seed % 4 == 1 ? 70 : 24;
    window_ = {between(3, longest), between(3, longest)};
    out_.precision(9);
    out_ << "<?xml version=\"1.0\"?>\n<opencv_storage><cascade><stageType>BOOST</stageType>"
         << "<featureType>" << (lbp_ ? "LBP" : "HAAR") << "</featureType><height>" << window_.height
         << "</height><width>" << window_.width << "</width><featureParams><maxCatCount>"
         << (lbp_ ? 256 : 0) << "</maxCatCount></featureParams>\n<stages>";
    for (int stage = 0; stage < 6; ++stage)
      writeStage(seed % 5 < 2 ? 6 : 1);
    out_ << "</stages><features>";
    for (int feature = 0; feature < kFeatures; ++feature)
      lbp_ ? writeLbpFeature() : writeHaarFeature();
    out_ << "</features></cascade></opencv_storage>\n";
  }

  Size window() const { return window_; }
  std::string xml() const { return out_.str(); }

 private:
  static constexpr int kFeatures = 60;

  int between(int least, int most) { return random_.uniform(least, most + 1); }

  /// Leaves are tenths and the threshold is 0 once OpenCV has lowered it, so whether a sum of
  /// nought tenths passes is down to how each leaf was rounded to a float.
  void writeStage(int mostSplits) {
    out_ << "<_><stageThreshold>1e-5</stageThreshold><weakClassifiers>\n";
    for (int trees = between(3, 14); trees > 0; --trees) {
      const int splits = between(1, mostSplits);
      out_ << "<_><internalNodes>";
      for (int split = 0, nextSplit = 1, nextLeaf = 0; split < splits; ++split) {
        for (int side = 0; side < 2; ++side) {
          const bool lastChance = side == 1 && nextSplit == split + 1;
          const bool forks = nextSplit < splits && (lastChance || between(0, 1));
          out_ << (forks ? nextSplit++ : -nextLeaf++) << ' ';
        }
        out_ << between(0, kFeatures - 1) << ' ';
        for (int word = 0; lbp_ && word < 8; ++word)
          out_ << int(random_.next()) << ' ';
        if (!lbp_)
          out_ << random_.gaussian(0.02) * magnitude_ << ' ';
      }
      out_ << "</internalNodes><leafValues>";
      for (int leaf = 0; leaf <= splits; ++leaf)
        out_ << between(-7, 9) / 10.0 << ' ';
      out_ << "</leafValues></_>\n";
    }
    out_ << "</weakClassifiers></_>\n";
  }

  void writeBox(const Box& box) {
    out_ << box.x << ' ' << box.y << ' ' << box.width << ' ' << box.height << ' ';
  }

  void writeLbpFeature() {
    const int width = between(1, window_.width / 3);
    const int height = between(1, window_.height / 3);
    out_ << "<_><rect>";
    writeBox({between(0, window_.width - 3 * width), between(0, window_.height - 3 * height), width,
              height});
    out_ << "</rect></_>\n";
  }

  Box haarBox(bool tilted) {
    if (tilted) {
      const int side = between(2, std::min(window_.width, window_.height));
      const int height = between(1, side - 1);
      return {between(0, window_.width - side) + height, between(0, window_.height - side),
              side - height, height};
    }
    const int x = between(0, window_.width - 1);
    const int y = between(0, window_.height - 1);
    return {x, y, between(0, window_.width - x), between(1, window_.height - y)};
  }

  /// Mostly a box less its halves, thirds or quarters, as the trainers make them.
  void writeHaarFeature() {
    const bool tilted = between(0, 2) == 0;
    const auto add = [&](const Box& box, double weight) {
      out_ << "<_>";
      writeBox(box);
      out_ << weight * magnitude_ << "</_>";
    };
    const Box whole = haarBox(tilted);
    const auto part = [&](int x, int y, int across, int down) {
      const int dx = x * (whole.width / across);
      const int dy = y * (whole.height / down);
      return Box{whole.x + dx - (tilted ? dy : 0), whole.y + dy + (tilted ? dx : 0),
                 whole.width / across, whole.height / down};
    };
    out_ << "<_><rects>";
    const int kind = between(0, 5);
    add(whole, kind == 5 ? random_.uniform(-3.0, 3.0) : -1);
    if (kind == 0) {
      add(part(0, 0, 2, 1), 2);
    } else if (kind == 1) {
      add(part(0, 1, 1, 3), 3);
    } else if (kind == 2) {
      add(part(1, 1, 3, 3), 9);
    } else if (kind == 3) {
      add(part(1, 0, 2, 2), 2);
      add(part(0, 1, 2, 2), 2);
    } else {
      for (int more = between(0, 2); more > 0; --more)
        add(haarBox(tilted), between(-4, 20));
    }
    out_ << "</rects><tilted>" << tilted << "</tilted></_>\n";
  }

  cv::RNG random_;
  bool lbp_;
  double magnitude_;
  Size window_;
  std::ostringstream out_;
};

}  // namespace spot::test
