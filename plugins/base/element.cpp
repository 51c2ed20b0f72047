// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/element.h"

#include <exception>

#include "base/error.h"

namespace spot::plugin {
namespace {

std::pair<GQuark, int> errorCode(Error::Kind kind) {
  switch (kind) {
    case Error::Kind::Setting:
      return {GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS};
    case Error::Kind::NotFound:
      return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND};
    case Error::Kind::File:
      return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ};
    case Error::Kind::Stream:
      break;
  }
  return {GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT};
}

void postText(GstElement* element, GstMessageType type, std::pair<GQuark, int> code,
              const char* text) {
  // The text may quote a file's bytes.
  gst_element_message_full(element, type, code.first, code.second, g_utf8_make_valid(text, -1),
                           nullptr, __FILE__, GST_FUNCTION, __LINE__);
}

}  // namespace

GQuark Element::key() {
  static const GQuark key = g_quark_from_static_string("spot-element");
  return key;
}

Element::Element(GstElement* owner)
    : owner_(owner),
      category_(static_cast<GstDebugCategory*>(g_type_get_qdata(G_OBJECT_TYPE(owner), key()))) {}

void Element::setCategory(GType type, GstDebugCategory* category) {
  g_type_set_qdata(type, key(), category);
}

void Element::attach(Element* state) {
  g_object_set_qdata_full(G_OBJECT(state->owner_), key(), state,
                          [](gpointer data) { delete static_cast<Element*>(data); });
}

void Element::post(GstStructure* structure) const {
  gst_element_post_message(owner_, gst_message_new_element(GST_OBJECT(owner_), structure));
}

void Element::warn(const std::string& text) const {
  postText(owner_, GST_MESSAGE_WARNING, {GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED}, text.c_str());
}

void Element::postCurrentException() const noexcept {
  const std::pair<GQuark, int> failed{GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED};
  try {
    throw;
  } catch (const Error& error) {
    postText(owner_, GST_MESSAGE_ERROR, errorCode(error.kind()), error.what());
  } catch (const std::bad_alloc&) {
    postText(owner_, GST_MESSAGE_ERROR, failed,
             "Out of memory. Scale the video down, or allow the process more.");
  } catch (const std::exception& error) {
    postText(owner_, GST_MESSAGE_ERROR, failed, error.what());
  } catch (...) {
    postText(owner_, GST_MESSAGE_ERROR, failed, "An unknown fault.");
  }
}

}  // namespace spot::plugin
