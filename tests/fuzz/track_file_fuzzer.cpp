// SPDX-License-Identifier: LGPL-2.1-or-later
// JSON Lines and MOT: a file that opens must play, and what it gives must export and open again.
#include <cstdint>
#include <cstdlib>
#include <sstream>

#include "base/error.h"
#include "formats/exporter.h"
#include "formats/track_file.h"

namespace {

using namespace spot;
using namespace spot::formats;

std::unique_ptr<TrackFile> open(const std::string& text) {
  return TrackFile::open(std::make_unique<std::istringstream>(text), "input", Match::Auto);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  std::unique_ptr<TrackFile> file;
  try {
    file = open({reinterpret_cast<const char*>(data), size});
  } catch (const Error&) {
    return 0;  // Refusing is a right answer.
  }

  for (const int frame : {0, 1, 2, 4, 1, 1000}) {
    const Playhead playhead{frame,
                            frame * kNominalFramePeriod,
                            kNominalFramePeriod,
                            "10:00:00:0" + std::to_string(frame % 10),
                            {333, 111},
                            frame % 2 == 0};
    const std::optional<Scene> scene = file->sceneAt(playhead);
    if (!scene)
      continue;
    Record record;
    record.time = playhead.time;
    record.scene = *scene;
    ExportOptions options;
    options.unconfirmed = true;
    const std::optional<Scene> again =
        open(Exporter().write(record, options).at(0))->sceneAt(playhead);
    if (!again || again->objects.size() != scene->objects.size())
      std::abort();
    for (const ExportFormat format :
         {ExportFormat::Mot, ExportFormat::WebVtt, ExportFormat::Onvif}) {
      options.format = format;
      Exporter().write(record, options);
    }
  }
  return 0;
}
