// SPDX-License-Identifier: LGPL-2.1-or-later
#include "accuracy/anonymity.h"

#include <stdexcept>

#include "base/video_buffer.h"
#include "identity/roster.h"
#include "support/harness.h"

namespace spot::test {

std::vector<identity::View> Attacker::facesIn(const OwnedFrame& frame) {
  std::vector<identity::View> faces = finder_.findAll(frame.picture());
  std::erase_if(faces, [](const identity::View& face) { return !face.good(); });
  return faces;
}

std::vector<AttackedFace> Attacker::attack(const OwnedFrame& frame,
                                           const std::vector<identity::View>& faces,
                                           const std::string& line) {
  Scene scene;
  scene.size = frame.size();
  scene.coverage = searchedUpTo(Duration::zero());
  for (const identity::View& face : faces)
    scene.objects.push_back({.box = face.box, .label = "face"});
  const std::string caps = videoCaps(frame.size());
  Harness harness(line, caps);
  harness.push(toBuffer(frame), scene);
  harness.end();
  BufferPtr output = harness.pull();
  if (!output)
    throw std::runtime_error("no frame came out: " + harness.error());

  VideoFormat format;
  gst_video_info_from_caps(&format.info, CapsPtr(gst_caps_from_string(caps.c_str())).get());
  BufferContext context;
  VideoBuffer clear(toBuffer(frame), format, {}, Pace::OnTime, context);
  VideoBuffer hidden(std::move(output), format, {}, Pace::OnTime, context);
  std::vector<AttackedFace> attacked;
  attacked.reserve(faces.size());
  for (const identity::View& face : faces) {
    attacked.push_back({embedder_.embed(clear.picture(), face.landmarks),
                        embedder_.embed(hidden.picture(), face.landmarks),
                        finder_.find(hidden.picture(), face.box).has_value()});
  }
  return attacked;
}

AnonymityScore scoreAnonymity(const std::vector<AttackedFace>& faces) {
  constexpr float kStrangerBelow = 0.35F;
  const double share = 1.0 / double(faces.size());
  AnonymityScore score;
  for (const AttackedFace& face : faces) {
    const float owner = similarity(face.hidden, face.clear);
    double strangers = 0, sum = 0, beaten = 0;
    float nearest = -1;
    for (const AttackedFace& other : faces) {
      if (similarity(face.clear, other.clear) >= kStrangerBelow)
        continue;
      const float stranger = similarity(face.hidden, other.clear);
      ++strangers;
      sum += stranger;
      beaten += owner > stranger;
      nearest = std::max(nearest, stranger);
    }
    if (strangers == 0)
      throw std::runtime_error("the faces are all of one person");
    score.located += share * face.located;
    score.named += share * (owner >= identity::Thresholds().name);
    score.misnamed += share * (nearest >= identity::Thresholds().name);
    score.owner += share * owner;
    score.stranger += share * sum / strangers;
    score.auc += share * beaten / strangers;
    score.first += share * (owner > nearest);
  }
  return score;
}

}  // namespace spot::test
