// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/elements.h"

#include <filesystem>

#include "base/error.h"
#include "command/properties.h"

namespace spot::command {
namespace {

namespace fs = std::filesystem;

void loadOwnPlugin() {
  std::error_code ignored;
  const fs::path folder = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  for (const char* place : {"../plugins", SPOT_PLUGINS_FROM_PROGRAMS}) {
    const fs::path file = (folder / place / "libgstspotter.so").lexically_normal();
    if (!fs::exists(file, ignored))
      continue;
    g_autoptr(GError) error = nullptr;
    if (!ObjectPtr<GstPlugin>(gst_plugin_load_file(file.c_str(), &error)))
      throw Error(Error::Kind::File, error ? error->message : "Cannot load " + file.string());
    return;
  }
  if (!ObjectPtr<GstPlugin>(gst_registry_find_plugin(gst_registry_get(), "spotter"))) {
    throw Error(Error::Kind::NotFound,
                "The plugin libgstspotter.so is missing. Name its folder in GST_PLUGIN_PATH.");
  }
}

/// The launch parser lets a value that is out of range pass, with only a line in GObject's log.
class LoggedFault {
 public:
  LoggedFault()
      : handler_(g_log_set_handler(
            kDomain, GLogLevelFlags(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL | G_LOG_FLAG_FATAL),
            [](const char*, GLogLevelFlags, const char* text, gpointer) { last = text; },
            nullptr)) {
    last.clear();
  }
  ~LoggedFault() { g_log_remove_handler(kDomain, handler_); }

  static inline thread_local std::string last;

 private:
  static constexpr const char* kDomain = "GLib-GObject";
  guint handler_;
};

}  // namespace

void startGStreamer() {
  g_autoptr(GError) error = nullptr;
  if (!gst_init_check(nullptr, nullptr, &error))
    throw Error(Error::Kind::Stream, std::string("GStreamer does not start: ") + error->message);
  loadOwnPlugin();
}

ElementPtr makeElement(const std::string& factory) {
  GstElement* element = gst_element_factory_make(factory.c_str(), nullptr);
  if (!element) {
    throw Error(Error::Kind::NotFound, "GStreamer's element " + factory +
                                           " is missing. Install its base, good, bad, ugly and "
                                           "libav plugins.");
  }
  return ElementPtr(GST_ELEMENT(gst_object_ref_sink(element)));
}

ElementPtr makePictureQueue() {
  ElementPtr queue = makeElement("queue");
  setProperties(queue.get(), {"max-size-buffers=3", "max-size-bytes=0", "max-size-time=0"});
  return queue;
}

ElementPtr makeChain(const std::string& description) {
  const LoggedFault fault;
  g_autoptr(GError) error = nullptr;
  GstElement* bin = gst_parse_bin_from_description_full(description.c_str(), TRUE, nullptr,
                                                        GST_PARSE_FLAG_FATAL_ERRORS, &error);
  ElementPtr chain(bin ? GST_ELEMENT(gst_object_ref_sink(bin)) : nullptr);
  if (!chain || !LoggedFault::last.empty()) {
    throw Error(Error::Kind::Setting,
                "Cannot make the chain: " + (error ? error->message : LoggedFault::last) +
                    ". 'gst-inspect-1.0 ELEMENT' lists an element's properties.");
  }
  return chain;
}

GstElement* childOf(GstElement* bin, const char* name) {
  const ElementPtr child(gst_bin_get_by_name(GST_BIN(bin), name));
  if (!child)
    throw Error(Error::Kind::Setting, std::string("No element is called ") + name + ".");
  return child.get();
}

std::vector<GstElement*> childrenOf(GstElement* bin) {
  std::vector<GstElement*> children;
  for (GList* item = GST_BIN_CHILDREN(bin); item; item = item->next)
    children.push_back(GST_ELEMENT(item->data));
  return children;
}

std::string factoryOf(GstElement* element) {
  GstElementFactory* factory = gst_element_get_factory(element);
  return factory ? GST_OBJECT_NAME(factory) : "";
}

}  // namespace spot::command
