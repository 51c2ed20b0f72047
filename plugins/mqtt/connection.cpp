// SPDX-License-Identifier: LGPL-2.1-or-later
#include "mqtt/connection.h"

#include <mosquitto.h>
#include <netdb.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <system_error>
#include <utility>

#include "base/error.h"

namespace spot::plugin::mqtt {
namespace {

using namespace std::chrono_literals;

constexpr int kKeepAliveSeconds = 10;
constexpr auto kLongestHandshake = 10s;

const char* orNull(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

/// mosquitto_new() ignores SIGPIPE for the whole process, which is not ours to decide.
mosquitto* newClient(const std::string& id, void* owner) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  [[maybe_unused]] static const int initialized = mosquitto_lib_init();
  struct sigaction before {};
  sigaction(SIGPIPE, nullptr, &before);
  mosquitto* client = mosquitto_new(orNull(id), true, owner);
  sigaction(SIGPIPE, &before, nullptr);
  return client;
}

bool isMqttText(const std::string& text) {
  return mosquitto_validate_utf8(text.c_str(), int(text.size())) == MOSQ_ERR_SUCCESS;
}

void require(bool met, const char* text) {
  if (!met)
    throw Error(Error::Kind::Setting, text);
}

}  // namespace

void checkBroker(const Broker& broker) {
  // The host is not quoted, since a URL may hold a password.
  const std::string& host = broker.host;
  require(
      !host.empty() && host.find_first_of("/@ ") == host.npos && std::ranges::count(host, ':') != 1,
      "host: give only a name or an address. Set port, username and password by themselves.");
  require(isMqttText(broker.username) && isMqttText(broker.clientId),
          "username and client-id must be UTF-8.");
  require(broker.password.empty() || !broker.username.empty(), "A password needs a username.");
  require(broker.certificateFile.empty() == broker.keyFile.empty(),
          "Set both cert-file and key-file, or neither.");
  for (const std::string& file : {broker.caFile, broker.certificateFile, broker.keyFile}) {
    if (!file.empty() && access(file.c_str(), R_OK) != 0)
      throw Error(Error::Kind::NotFound, file + " cannot be read. Check its path and permissions.");
  }
}

void checkTopic(const std::string& topic) {
  require(!topic.empty() && isMqttText(topic) &&
              mosquitto_pub_topic_check(topic.c_str()) == MOSQ_ERR_SUCCESS,
          "topic: give a topic in UTF-8, without the wildcards + and #.");
}

std::vector<std::string> addressesOf(const std::string& host) {
  addrinfo wanted{};
  wanted.ai_socktype = SOCK_STREAM;
  addrinfo* first = nullptr;
  if (const int fault = getaddrinfo(host.c_str(), nullptr, &wanted, &first); fault != 0)
    throw ConnectionLost(std::string(gai_strerror(fault)) + '.', false);
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(first, freeaddrinfo);
  std::vector<std::string> addresses;
  for (const addrinfo* entry = first; entry; entry = entry->ai_next) {
    char text[NI_MAXHOST] = "";
    getnameinfo(entry->ai_addr, entry->ai_addrlen, text, sizeof text, nullptr, 0, NI_NUMERICHOST);
    addresses.emplace_back(text);
  }
  return addresses;
}

void Connection::Destroy::operator()(mosquitto* client) const { mosquitto_destroy(client); }

Connection::Connection(const Broker& broker, const std::string& address)
    : broker_(broker), client_(newClient(broker.clientId, this)) {
  if (!client_)
    check(MOSQ_ERR_ERRNO);
  mosquitto_connect_callback_set(client_.get(), [](mosquitto*, void* self, int answer) {
    static_cast<Connection*>(self)->answer_ = answer;
  });
  mosquitto_publish_callback_set(client_.get(), [](mosquitto*, void* self, int id) {
    static_cast<Connection*>(self)->delivered_.push_back(id);
  });
  mosquitto_int_option(client_.get(), MOSQ_OPT_TCP_NODELAY, 1);
  check(mosquitto_username_pw_set(client_.get(), orNull(broker.username), orNull(broker.password)));
  if (const std::optional<Message>& will = broker.will) {
    check(mosquitto_will_set(client_.get(), will->topic.c_str(), int(will->payload.size()),
                             will->payload.data(), broker.qos, will->retain));
  }
  if (broker.encrypted())
    secure();
  connect(address);
}

Connection::~Connection() {
  // A goodbye would cancel the will.
  if (ready() && !broker_.will)
    mosquitto_disconnect(client_.get());
}

/// Unless it may block, the library tries only the first address of a name. TLS must have the name,
/// to verify it, so there the choice is that of a family, made by binding to it.
void Connection::connect(const std::string& address) {
  const bool byName = broker_.encrypted();
  const char* family = address.find(':') == address.npos ? "0.0.0.0" : "::";
  check(mosquitto_connect_bind_async(client_.get(), (byName ? broker_.host : address).c_str(),
                                     broker_.port, kKeepAliveSeconds, byName ? family : nullptr));
}

/// The broker's chain and name are always verified.
void Connection::secure() {
  mosquitto_log_callback_set(client_.get(),
                             [](mosquitto*, void* self, int level, const char* text) {
                               std::string& fault = static_cast<Connection*>(self)->tlsFault_;
                               if (level == MOSQ_LOG_ERR && fault.empty())
                                 fault = text;
                             });
  const bool systemAuthorities = broker_.caFile.empty();
  mosquitto_int_option(client_.get(), MOSQ_OPT_TLS_USE_OS_CERTS, systemAuthorities);
  // Without this, OpenSSL would ask for a key's passphrase on the terminal.
  const auto noPassphrase = [](char*, int, int, void*) { return 0; };
  // The library wants a file or a folder even when it uses the system's. This one holds nothing.
  check(mosquitto_tls_set(client_.get(), orNull(broker_.caFile),
                          systemAuthorities ? "/dev/null" : nullptr,
                          orNull(broker_.certificateFile), orNull(broker_.keyFile), noPassphrase));
}

void Connection::check(int result) const {
  constexpr int kServerUnavailable = 3;
  if (answer_ > 0) {
    throw ConnectionLost(
        std::string(mosquitto_connack_string(answer_)) + " Check username, password and client-id.",
        answer_ != kServerUnavailable);
  }
  if (result == MOSQ_ERR_SUCCESS)
    return;
  if (result == MOSQ_ERR_ERRNO && tlsFault_.empty())
    throw ConnectionLost(std::generic_category().message(errno) + '.', false);
  if (tlsFault_.empty())
    throw ConnectionLost(mosquitto_strerror(result), false);
  throw ConnectionLost("TLS failed (" + tlsFault_ +
                           "). Check that ca-file signed the broker's certificate, that host is a "
                           "name in it, and cert-file and key-file.",
                       tlsFault_.find("unexpected eof") == tlsFault_.npos);
}

int Connection::publish(const Message& message) {
  int id = 0;
  check(mosquitto_publish(client_.get(), &id, message.topic.c_str(), int(message.payload.size()),
                          message.payload.data(), broker_.qos, message.retain));
  return id;
}

std::vector<int> Connection::takeDelivered() { return std::exchange(delivered_, {}); }

// Not mosquitto_loop(), which cannot be woken, and fails in a process with over 1024 open files.
void Connection::serve(int wakeFd) {
  const int socket = mosquitto_socket(client_.get());
  if (socket < 0)
    check(MOSQ_ERR_CONN_LOST);
  // During a TLS handshake the library always wants to write, which would spin.
  const bool handshaking = broker_.encrypted() && !ready();
  const bool writing = mosquitto_want_write(client_.get());
  pollfd waits[] = {{socket, short(POLLIN | (writing && !handshaking ? POLLOUT : 0)), 0},
                    {wakeFd, POLLIN, 0}};
  poll(waits, std::size(waits), handshaking ? 20 : 500);

  if (writing)
    check(mosquitto_loop_write(client_.get(), 1));
  check(mosquitto_loop_read(client_.get(), 1));
  check(mosquitto_loop_misc(client_.get()));
  if (!ready() && (waits[0].revents & (POLLERR | POLLHUP)) != 0)
    throw ConnectionLost("It does not take the connection.", false);
  if (!ready() && std::chrono::steady_clock::now() - started_ > kLongestHandshake)
    throw ConnectionLost("It does not answer.", false);
}

}  // namespace spot::plugin::mqtt
