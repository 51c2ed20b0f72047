// SPDX-License-Identifier: LGPL-2.1-or-later
#include "spotterpresets.h"

namespace spot::plugin {

std::vector<PresetValue> presetFor(TargetClass targetClass) {
  switch (targetClass) {
    case TargetClass::Faces:
      // 39 px is the level just under 40. A cycle of 0.32 s leaves two frames of the 0.4 s in which
      // a new face is to be confirmed.
      return {{"detect::cascades",
               "frontalface_alt2,profileface:both,"
               "frontalface_alt:mirrored:opinion,lbpcascade_frontalface_improved:opinion"},
              {"detect::close-look", "true"},
              {"detect::min-size", "39"},
              {"detect::size-reference", "1080"},
              {"detect::search-period", "320000000"}};
    case TargetClass::People:
      // Silhouettes place people on every frame, so the cascade can take its time.
      return {{"background::mode", "foreground"}, {"background::objects", "true"},
              {"detect::cascades", "fullbody"},   {"detect::scale-factor", "1.15"},
              {"detect::min-neighbors", "2"},     {"detect::min-size", "50"},
              {"detect::size-reference", "1080"}, {"detect::search-period", "200000000"},
              {"track::fuse-people", "true"}};
    case TargetClass::Motion:
      return {{"background::mode", "foreground"},
              {"background::objects", "true"},
              {"detect::cascades", ""}};
  }
  return {};
}

}  // namespace spot::plugin
