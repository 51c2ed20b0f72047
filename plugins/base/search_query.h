// SPDX-License-Identifier: LGPL-2.1-or-later
// Both ends of gst_spot_query_new_search(), in the library's values.
#pragma once

#include <gst/gst.h>

#include <functional>
#include <optional>

#include "base/video_buffer.h"

namespace spot::plugin {

/// Tells the detectors upstream what the frames that they may be asked about are like.
void announceSearches(GstPad* sinkPad, const VideoFormat& format);

/// What they find in the whole of `frame`, in its coordinates. It runs on the calling thread.
Scene searchUpstream(GstPad* sinkPad, const VideoBuffer& frame);

/// None for any other query.
std::optional<VideoFormat> formatOfSearch(GstQuery* query);

/// Has `search` add to the scene, in picture coordinates, of the query's frame if it has one.
void answerSearch(GstQuery* query, const std::function<void(const Picture&, Scene&)>& search);

}  // namespace spot::plugin
