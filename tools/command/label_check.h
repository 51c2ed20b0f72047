// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

#include <list>
#include <set>
#include <string>
#include <vector>

namespace spot::command {

/// Makes it an error for an element of a chain to select a label that can never occur, which would
/// otherwise leave an output that looks finished. It must outlive the playing.
class LabelCheck {
 public:
  explicit LabelCheck(GstElement* chain);

 private:
  struct Probe {
    GstElement* element;
    std::vector<std::string> unproven;  ///< Not yet seen, nor searched for by name.
    std::set<std::string> possible = {};
    bool open = false;  ///< Something upstream, such as a track file, may give any label.

    void noteFrame(GstBuffer* buffer);
    void failIfUnproven() const;
  };

  std::list<Probe> probes_;
};

}  // namespace spot::command
