// SPDX-License-Identifier: LGPL-2.1-or-later
// From GLib's and GStreamer's bytes to std::string.
#pragma once

#include <gst/gst.h>

#include <string>

namespace spot::plugin {

/// With U+FFFD for each byte that is not UTF-8, as GStreamer demands of text in a message.
inline std::string validUtf8(const std::string& text) {
  g_autofree char* valid = g_utf8_make_valid(text.data(), gssize(text.size()));
  return valid;
}

inline std::string bytesOf(GstBuffer* buffer) {
  std::string bytes(gst_buffer_get_size(buffer), '\0');
  gst_buffer_extract(buffer, 0, bytes.data(), bytes.size());
  return bytes;
}

}  // namespace spot::plugin
