// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/redact/first_pass.h"

#include <fstream>

#include "command/job.h"
#include "command/output_file.h"
#include "command/pads.h"
#include "command/properties.h"
#include "meta/spot.h"

namespace spot::command {
namespace {

/// Answers the hiding query at `pad`, ahead of spotexport, which would give spoteffect's defaults.
void askFor(const plugin::HidingNeeds& needs, GstPad* pad) {
  const auto answer = [](GstPad*, GstPadProbeInfo* info, gpointer data) {
    GstClockTime hold = 0;
    gboolean thorough = FALSE;
    if (!gst_spot_query_parse_hiding(GST_PAD_PROBE_INFO_QUERY(info), &hold, &thorough))
      return GST_PAD_PROBE_OK;
    addHidingNeeds(GST_PAD_PROBE_INFO_QUERY(info), *static_cast<const plugin::HidingNeeds*>(data));
    return GST_PAD_PROBE_HANDLED;
  };
  gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, answer,
                    const_cast<plugin::HidingNeeds*>(&needs), nullptr);
}

/// `play` runs a chain that begins with `start`.
two_pass::Analysis exported(const std::string& start, const Search& search,
                            const std::function<void(GstElement*)>& play) {
  const OutputFile file = OutputFile::scratch();
  const ElementPtr chain = makeChain(
      start + search.finder + " ! spotexport name=export unconfirmed=true ! filesink location=" +
      launchValue(file.temporary()));
  askFor(search.needs, padOf(childOf(chain.get(), "export"), "sink"));
  play(chain.get());
  return two_pass::Analysis(std::make_unique<std::ifstream>(file.temporary()));
}

}  // namespace

two_pass::Analysis firstPass(const Media& media, const Search& search) {
  return exported("", search, [&](GstElement* chain) { analyse(media, chain, {"Searching"}); });
}

std::set<std::string> labelsOf(const Search& search) {
  const auto play = [](GstElement* chain) {
    Pipeline pipeline;
    pipeline.add(chain);
    pipeline.play({.showWarnings = false});
  };
  return exported("videotestsrc num-buffers=1 pattern=black ! ", search, play).labels();
}

}  // namespace spot::command
