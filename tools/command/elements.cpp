// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/elements.h"

#include <filesystem>

#include "base/error.h"
#include "base/words.h"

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

std::string allowedValues(GParamSpec* spec) {
  std::string names;
  const auto list = [&](const auto* type) {
    for (guint i = 0; i < type->n_values; ++i)
      names.append(i ? ", " : " It takes ").append(type->values[i].value_nick);
    names += '.';
  };
  if (G_IS_PARAM_SPEC_ENUM(spec))
    list(G_PARAM_SPEC_ENUM(spec)->enum_class);
  else if (G_IS_PARAM_SPEC_FLAGS(spec))
    list(G_PARAM_SPEC_FLAGS(spec)->flags_class);
  return names;
}

std::string whereToLook(GObject* element) {
  return " See 'gst-inspect-1.0 " + factoryOf(GST_ELEMENT(element)) + "'.";
}

std::string serialized(const std::string& text) {
  g_auto(GValue) value = G_VALUE_INIT;
  g_value_set_string(g_value_init(&value, G_TYPE_STRING), text.c_str());
  g_autofree char* escaped = gst_value_serialize(&value);
  return escaped;
}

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

std::string launchValue(const std::string& text) {
  // What the parser has unquoted it then deserializes, and that gives these a meaning too.
  const bool special = text.starts_with('"') || text == "NULL";
  std::string value = "\"";
  for (const char c : special ? serialized(text) : text)
    value.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
  return value + '"';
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

std::optional<GstSegment> segmentOn(GstPad* pad) {
  g_autoptr(GstEvent) event = gst_pad_get_sticky_event(pad, GST_EVENT_SEGMENT, 0);
  GstSegment segment{};
  if (event)
    gst_event_copy_segment(event, &segment);
  return segment.format == GST_FORMAT_TIME ? std::optional(segment) : std::nullopt;
}

GstPad* padOf(GstElement* element, const char* name) {
  return ObjectPtr<GstPad>(gst_element_get_static_pad(element, name)).get();
}

void watchBuffers(GstPad* pad, std::function<void(GstPad*, GstBuffer*)> see) {
  using See = decltype(see);
  gst_pad_add_probe(
      pad, GST_PAD_PROBE_TYPE_BUFFER,
      [](GstPad* watched, GstPadProbeInfo* info, gpointer call) {
        (*static_cast<See*>(call))(watched, GST_PAD_PROBE_INFO_BUFFER(info));
        return GST_PAD_PROBE_OK;
      },
      new See(std::move(see)), [](gpointer call) { delete static_cast<See*>(call); });
}

void changeEvents(GstPad* pad, GstEventType type, std::function<GstEvent*(GstEvent*)> change) {
  using Rule = std::pair<GstEventType, decltype(change)>;
  gst_pad_add_probe(
      pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM,
      [](GstPad*, GstPadProbeInfo* info, gpointer data) {
        const Rule& rule = *static_cast<Rule*>(data);
        GstEvent* event = GST_PAD_PROBE_INFO_EVENT(info);
        GstEvent* changed =
            GST_EVENT_TYPE(event) == rule.first ? rule.second(event) : gst_event_ref(event);
        if (!changed)
          return GST_PAD_PROBE_DROP;
        gst_event_unref(event);
        info->data = changed;
        return GST_PAD_PROBE_OK;
      },
      new Rule(type, std::move(change)), [](gpointer rule) { delete static_cast<Rule*>(rule); });
}

void changeCaps(GstPad* pad, std::function<void(GstCaps*)> change) {
  changeEvents(pad, GST_EVENT_CAPS, [change = std::move(change)](GstEvent* event) {
    GstCaps* caps = nullptr;
    gst_event_parse_caps(event, &caps);
    const CapsPtr copy(gst_caps_copy(caps));
    change(copy.get());
    return gst_event_new_caps(copy.get());
  });
}

void setProperty(GstElement* element, const std::string& name, const std::string& value) {
  g_autoptr(GObject) owner = nullptr;
  GParamSpec* spec = nullptr;
  if (GST_IS_CHILD_PROXY(element)) {
    gst_child_proxy_lookup(GST_CHILD_PROXY(element), name.c_str(), &owner, &spec);
  } else {
    owner = G_OBJECT(gst_object_ref(element));
    spec = g_object_class_find_property(G_OBJECT_GET_CLASS(element), name.c_str());
  }
  if (!spec || !(spec->flags & G_PARAM_WRITABLE)) {
    throw Error(Error::Kind::Setting, "There is no property " + spot::quoted(name) + " to set." +
                                          whereToLook(G_OBJECT(element)));
  }
  g_auto(GValue) parsed = G_VALUE_INIT;
  g_value_init(&parsed, spec->value_type);
  if (G_VALUE_HOLDS_STRING(&parsed)) {
    g_value_set_string(&parsed, value.c_str());
  } else if (!gst_value_deserialize_with_pspec(&parsed, value.c_str(), spec) ||
             g_param_value_validate(spec, &parsed)) {
    throw Error(Error::Kind::Setting, std::string(spec->name) + " cannot be " +
                                          spot::quoted(value) + "." + allowedValues(spec) +
                                          whereToLook(owner));
  }
  g_object_set_property(owner, spec->name, &parsed);
}

std::string propertyText(GstElement* element, const char* name) {
  g_auto(GValue) value = G_VALUE_INIT;
  g_object_get_property(G_OBJECT(element), name, &value);
  g_autofree char* text =
      G_VALUE_HOLDS_STRING(&value) ? g_value_dup_string(&value) : gst_value_serialize(&value);
  return text ? text : "";
}

void setProperties(GstElement* element, const std::vector<std::string>& settings) {
  for (const std::string& setting : settings) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos) {
      throw Error(
          Error::Kind::Setting,
          spot::quoted(setting) + " is not PROPERTY=VALUE. Put a name with spaces in quotes.");
    }
    setProperty(element, setting.substr(0, equals), setting.substr(equals + 1));
  }
}

}  // namespace spot::command
