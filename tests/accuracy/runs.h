// SPDX-License-Identifier: LGPL-2.1-or-later
// Runs the plugin through launch lines and reads only what a user sees, pixels and exported text,
// so that any build of it can be measured. Each function throws if its pipeline fails.
#pragma once

#include <functional>
#include <string>

#include "accuracy/scores.h"

namespace spot::test {

/// The start of a launch line that holds a picture for `kHeldFrames`, at 25 a second.
inline constexpr int kHeldFrames = 13;
std::string heldPicture(const std::string& path);

/// The confirmed objects on each frame that leaves `line`, which has no sink.
Annotations objectsOf(const std::string& line);

/// What spottrack, with these properties, makes of the first box of `truth`.
Annotations followTarget(const std::string& source, const Annotations& truth,
                         const std::string& properties);

/// What spottrack, with these properties, makes of the detections of every `every`th frame.
Annotations trackDetections(const std::string& source, const Annotations& detections, int every,
                            const std::string& properties);

/// Calls `visit` with what is hidden on each frame that `labels` lists, and throws if one is
/// missing. `line` ends with spoteffect and any of its properties.
void forEachHiddenArea(const std::string& line, const Annotations& labels,
                       const std::function<void(int frame, LumaPlane hidden)>& visit);

RedactionScore measureRedaction(const std::string& line, const Annotations& labels);

/// Scores spotbackground's silhouettes against the masks of the video at `truthPath`.
ForegroundScore measureForeground(const std::string& source, const std::string& truthPath,
                                  int firstFrame);

}  // namespace spot::test
