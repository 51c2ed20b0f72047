// SPDX-License-Identifier: LGPL-2.1-or-later
#include "accuracy/labelled_clips.h"

#include <fstream>

#include "support/face_clip.h"
#include "support/files.h"
#include "support/footage.h"
#include "support/pipeline.h"

namespace spot::test {
namespace {

/// An object's box on some frames. It moves straight between them.
using Path = std::map<int, BoxF>;

/// Model-labelled, from the forehead to the chin.
std::vector<Path> cartoonPaths() {
  return {
      // The woman.
      {{20, {268, 196, 136, 149}},
       {40, {219, 145, 134, 187}},
       {60, {210, 181, 152, 183}},
       {80, {271, 157, 154, 174}}},
      // The dim man behind her.
      {{20, {442, 184, 73, 82}},
       {40, {460, 179, 73, 85}},
       {60, {461, 162, 73, 91}},
       {80, {464, 160, 75, 92}}},
      // The man in glasses.
      {{100, {416, 89, 149, 201}}, {120, {394, 151, 165, 207}}, {140, {429, 132, 154, 217}}},
      // The woman again.
      {{160, {217, 110, 161, 195}}, {180, {233, 117, 164, 209}}},
      // The man, close up.
      {{200, {275, 56, 257, 351}}, {220, {274, 45, 258, 367}}, {240, {262, 67, 262, 347}}},
  };
}

/// Model-labelled.
std::vector<Path> pedestrianPaths() {
  return {
      // In a red and blue jacket.
      {{50, {506, 218, 35, 89}},
       {60, {468, 203, 33, 88}},
       {70, {445, 190, 30, 86}},
       {80, {445, 173, 30, 80}},
       {90, {461, 160, 29, 74}},
       {100, {492, 148, 27, 73}},
       {110, {525, 138, 27, 68}},
       {120, {560, 128, 24, 64}},
       {130, {591, 120, 23, 63}}},
      // Beside him.
      {{50, {554, 214, 31, 87}},
       {60, {506, 201, 27, 83}},
       {70, {479, 189, 28, 79}},
       {80, {475, 173, 25, 76}},
       {90, {490, 161, 28, 70}},
       {100, {516, 151, 24, 68}},
       {110, {550, 143, 23, 67}},
       {120, {587, 134, 22, 63}},
       {130, {616, 125, 23, 60}}},
      // Alone, on the right.
      {{50, {672, 258, 41, 112}},
       {60, {617, 235, 35, 105}},
       {70, {588, 209, 34, 98}},
       {80, {567, 189, 33, 93}},
       {90, {571, 172, 27, 87}},
       {100, {590, 155, 28, 79}},
       {110, {618, 140, 28, 76}},
       {120, {651, 131, 25, 73}},
       {130, {683, 120, 19, 68}}},
      // Standing by the sign.
      {{50, {374, 180, 27, 79}},
       {60, {379, 180, 22, 80}},
       {70, {370, 180, 30, 79}},
       {80, {374, 180, 24, 79}},
       {90, {374, 179, 31, 79}},
       {100, {376, 178, 33, 77}},
       {110, {373, 175, 30, 79}},
       {120, {376, 181, 25, 79}},
       {130, {381, 183, 27, 82}}},
      // Standing behind the sign.
      {{50, {410, 183, 25, 80}},
       {60, {402, 184, 25, 80}},
       {70, {408, 183, 25, 81}},
       {80, {409, 183, 25, 80}},
       {90, {409, 183, 25, 80}},
       {100, {425, 181, 25, 76}},
       {110, {418, 181, 27, 77}},
       {120, {415, 181, 27, 77}},
       {130, {417, 181, 27, 77}}},
      // In black; turns, and passes behind the sign.
      {{50, {433, 177, 24, 70}},
       {60, {364, 169, 21, 69}},
       {70, {293, 169, 34, 65}},
       {80, {259, 173, 27, 70}},
       {90, {291, 187, 27, 74}},
       {100, {348, 200, 31, 75}},
       {110, {426, 206, 28, 79}},
       {120, {510, 214, 30, 82}},
       {130, {594, 225, 42, 82}}},
      // Far away on the grass.
      {{80, {273, 52, 15, 33}},
       {90, {249, 56, 16, 34}},
       {100, {223, 60, 15, 34}},
       {110, {194, 65, 16, 34}},
       {120, {166, 70, 15, 35}},
       {130, {134, 76, 15, 37}}},
      // In white.
      {{120, {691, 210, 29, 92}}, {130, {599, 203, 30, 87}}},
  };
}

/// Ids count from 1 in the order of the paths, and frames from `first`.
Annotations interpolated(const std::vector<Path>& paths, int first = 0) {
  Annotations truth;
  int id = 0;
  for (const Path& path : paths) {
    ++id;
    for (int frame = path.begin()->first; frame <= path.rbegin()->first; ++frame) {
      const auto& [start, from] = *std::prev(path.upper_bound(frame));
      const auto& [end, to] = *path.lower_bound(frame);
      const float share = float(frame - start) / float(std::max(end - start, 1));
      const auto between = [&](float a, float b) { return std::lerp(a, b, share); };
      truth[frame - first].push_back(
          {{between(from.x, to.x), between(from.y, to.y), between(from.width, to.width),
            between(from.height, to.height)},
           id});
    }
  }
  return truth;
}

/// The start of a launch line that plays the frames.
std::string sourceOf(const std::vector<OwnedFrame>& frames, int rate, const std::string& name) {
  static const Scratch scratch;
  std::ofstream file(scratch.path(name), std::ios::binary);
  for (const OwnedFrame& frame : frames)
    writeI420(frame, file);
  const Size size = frames[0].size();
  return "filesrc location=" + quoted(scratch.path(name)) +
         " ! rawvideoparse format=i420 width=" + std::to_string(size.width) +
         " height=" + std::to_string(size.height) + " framerate=" + std::to_string(rate) + "/1";
}

struct Head {
  OwnedFrame picture;
  BoxF face;
};

/// Draws the head so that its face fills `place`.
void paste(const Head& head, const BoxF& place, OwnedFrame& frame) {
  const auto withHair = [](const BoxF& face, float scale) {
    return boxAround({scale * face.center().x, scale * face.center().y}, 1.5F * scale * face.width,
                     1.5F * scale * face.height);
  };
  for (int c = 0; c < 3; ++c) {
    const float scale = c == 0 ? 1 : 0.5F;
    const Box to = rounded(withHair(place, scale));
    Image<std::uint8_t> patch({to.width, to.height});
    Picture(head.picture.plane(c)).sampleLuma(withHair(head.face, scale), patch);
    const Box shown = intersection(to, Box::of(frame.plane(c).size()));
    for (int y = shown.y; y < shown.bottom(); ++y) {
      std::copy_n(patch.row(y - to.y) + shown.x - to.x, shown.width,
                  &frame.plane(c).at(shown.x, y));
    }
  }
}

LabelledClip makePastedFaces() {
  constexpr int kLast = 74;
  const Clip cartoon = readClip(samplePath("Megamind.avi"), {.frames = 9, .every = 20});
  const auto cartoonHead = [&](int path, int frame) {
    return Head{cartoon.frames[frame / 20], cartoonPaths()[path].at(frame)};
  };
  const Head footballer{readClip(samplePath("messi5.jpg")).frames[0], {227, 92, 34, 42}};
  const std::vector heads{cartoonHead(0, 40), cartoonHead(2, 140), footballer, cartoonHead(3, 160),
                          cartoonHead(2, 100)};
  const Annotations truth = interpolated({
      {{0, {40, 400, 80, 110}}, {kLast, {200, 370, 110, 150}}},
      {{8, {680, 420, 60, 84}}, {40, {520, 450, 60, 84}}, {kLast, {660, 400, 60, 84}}},
      {{17, {100, 60, 48, 60}}, {kLast, {260, 50, 56, 70}}},
      {{26, {420, 40, 42, 50}}, {kLast, {640, 60, 42, 50}}},
      {{35, {60, 230, 42, 56}}, {kLast, {70, 226, 42, 56}}},
  });
  Clip street = readClip(samplePath("vtest.avi"), {.frames = kLast + 1});
  for (const auto& [frame, faces] : truth) {
    for (const Annotation& face : faces)
      paste(heads[face.id - 1], face.box, street.frames[frame]);
  }
  return {sourceOf(street.frames, 25, "pasted"), truth};
}

LabelledClip makePedestrians() {
  constexpr int kFirst = 50;
  const Annotations truth = interpolated(pedestrianPaths(), kFirst);
  const Clip street =
      readClip(samplePath("vtest.avi"), {.frames = int(truth.size()), .first = kFirst});
  return {sourceOf(street.frames, 10, "pedestrians"), truth};
}

}  // namespace

const LabelledClip& cartoonFaces() {
  static const LabelledClip clip{decoded(samplePath("Megamind.avi")), interpolated(cartoonPaths())};
  return clip;
}

const LabelledClip& pastedFaces() {
  static const LabelledClip clip = makePastedFaces();
  return clip;
}

const LabelledClip& pedestrians() {
  static const LabelledClip clip = makePedestrians();
  return clip;
}

}  // namespace spot::test
