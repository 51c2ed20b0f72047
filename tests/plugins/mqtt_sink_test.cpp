// SPDX-License-Identifier: LGPL-2.1-or-later
// spotmqttsink against a real mosquitto, which each test starts on a port of its own on 127.0.0.1.
#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <gst/app/gstappsrc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "support/files.h"
#include "support/harness.h"

namespace spot::test {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

/// Returns what the command printed.
std::string shell(const std::string& command, const Scratch& scratch) {
  const char* words[] = {"/bin/sh", "-ec", command.c_str(), nullptr};
  g_autofree char* output = nullptr;
  g_autofree char* errors = nullptr;
  int status = -1;
  g_spawn_sync(scratch.folder().c_str(), const_cast<char**>(words), nullptr, G_SPAWN_DEFAULT,
               nullptr, nullptr, &output, &errors, &status, nullptr);
  EXPECT_EQ(status, 0) << command << ": " << errors;
  return output ? output : "";
}

/// Gives up after a minute, which only a fault takes.
bool eventually(const std::function<bool()>& met) {
  for (int tries = 0; tries < 12'000 && !met(); ++tries)
    std::this_thread::sleep_for(5ms);
  return met();
}

std::string freePort() {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  EXPECT_EQ(bind(probe, reinterpret_cast<sockaddr*>(&address), size), 0);
  getsockname(probe, reinterpret_cast<sockaddr*>(&address), &size);
  close(probe);
  return std::to_string(ntohs(address.sin_port));
}

std::string numbers(int first, int end) {
  std::string lines;
  for (int i = first; i < end; ++i)
    lines += std::to_string(i) + '\n';
  return lines;
}

class MqttSink : public testing::Test {
 protected:
  ~MqttSink() override { stopBroker(); }

  /// `rules` are for the sink's listener. The reader has an open one, and a session that lasts.
  void startBroker(const std::string& rules = "allow_anonymous true") {
    const std::string log = scratch_.write("log", "");
    const std::string configuration = scratch_.write(
        "mosquitto.conf", "per_listener_settings true\nuser " + std::string(g_get_user_name()) +
                              "\npersistence true\nmax_queued_messages 0\nlog_dest file " + log +
                              "\nlistener " + readerPort_ + " 127.0.0.1\nallow_anonymous true" +
                              "\nlistener " + port_ + " 127.0.0.1\n" + rules + '\n');
    const char* words[] = {SPOT_MOSQUITTO, "-c", configuration.c_str(), nullptr};
    ASSERT_TRUE(g_spawn_async(scratch_.folder().c_str(), const_cast<char**>(words), nullptr,
                              GSpawnFlags(G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL),
                              nullptr, nullptr, &broker_, nullptr));
    ASSERT_TRUE(eventually([&] { return readFile(log).find(" running") != std::string::npos; }));
    if (!std::exchange(subscribed_, true))
      subscribe("-E");
  }

  void stopBroker() {
    if (broker_ == 0)
      return;
    kill(broker_, SIGTERM);
    kill(broker_, SIGCONT);
    waitpid(std::exchange(broker_, 0), nullptr, 0);
  }

  std::string subscribe(const std::string& options) {
    return shell("mosquitto_sub -h 127.0.0.1 -p " + readerPort_ + " -c -i reader" +
                     std::to_string(reader_) + " -q 1 -t 'tv/#' -W 60 " + options,
                 scratch_);
  }

  /// A session is read once: mosquitto_sub may leave before its last acknowledgements arrive, and
  /// the broker would then send those messages again.
  std::string received(int count) {
    std::string messages = subscribe("-C " + std::to_string(count));
    ++reader_;
    subscribe("-E");
    return messages;
  }

  void play(const std::string& properties = "",
            const std::string& source = "appsrc name=source caps=text/x-raw") {
    pipeline_.emplace(source + " ! spotmqttsink name=sink host=127.0.0.1 port=" + port_ +
                      " topic=tv/faces eos-timeout=60000000000 " + properties);
    pipeline_->play();
  }

  void push(int first, int end) {
    for (int i = first; i < end; ++i) {
      const std::string line = numbers(i, i + 1);
      gst_app_src_push_buffer(source(), gst_buffer_new_memdup(line.data(), line.size()));
    }
  }

  bool finish() {
    gst_app_src_end_of_stream(source());
    return pipeline_->run();
  }

  guint64 count(const char* field) {
    g_autoptr(GstStructure) delivery = nullptr;
    g_object_get((*pipeline_)["sink"], "delivery", &delivery, nullptr);
    guint64 value = 0;
    gst_structure_get_uint64(delivery, field, &value);
    return value;
  }

  bool warned(const char* text) {
    return testing::Matches(Contains(HasSubstr(text)))(pipeline_->catchUp().warnings());
  }

  /// The error that publishing one message ends in.
  std::string errorWith(const std::string& properties) {
    play(properties);
    push(0, 1);
    finish();
    return pipeline_->error();
  }

  GstAppSrc* source() { return GST_APP_SRC((*pipeline_)["source"]); }

  Scratch scratch_;
  std::string port_ = freePort();
  std::string readerPort_ = freePort();
  GPid broker_ = 0;
  bool subscribed_ = false;
  int reader_ = 0;
  std::optional<Pipeline> pipeline_;
};

TEST_F(MqttSink, PublishesEachFrameOnItsTopic) {
  startBroker();
  play("", "videotestsrc num-buffers=3 ! spotexport source=cam1");
  ASSERT_TRUE(pipeline_->run()) << pipeline_->error();
  EXPECT_THAT(subscribe("-v -C 3"),
              testing::MatchesRegex(R"((tv/faces \{"version":1,[^{]*"source":"cam1"[^{]*\}.){3})"));
}

TEST_F(MqttSink, DeliversAllInOrderAtEachQos) {
  startBroker("allow_anonymous true\nupgrade_outgoing_qos true\nqueue_qos0_messages true");
  for (const char* level : {"qos-level=0", "qos-level=1", "qos-level=2"}) {
    play(level);
    push(0, 200);
    ASSERT_TRUE(finish()) << pipeline_->error();
    EXPECT_EQ(count("published"), 200);
    EXPECT_EQ(received(200), numbers(0, 200)) << level;
    EXPECT_THAT(pipeline_->warnings(), testing::IsEmpty());
  }
}

TEST_F(MqttSink, LosesNothingWhenTheBrokerRestarts) {
  startBroker();
  play();
  push(0, 50);
  ASSERT_TRUE(eventually([&] { return count("published") == 50; }));
  stopBroker();
  push(50, 100);
  ASSERT_TRUE(eventually([&] { return warned("out of reach"); }));
  startBroker();
  push(100, 150);
  ASSERT_TRUE(finish()) << pipeline_->error();
  EXPECT_EQ(received(150), numbers(0, 150));
  EXPECT_EQ(count("dropped"), 0);
}

TEST_F(MqttSink, DropsTheOldestWhenFullAndSaysHowMany) {
  play("max-queued-bytes=670");  // Ten messages of three digits.
  push(100, 200);
  ASSERT_TRUE(eventually([&] { return count("dropped") == 90; }));
  startBroker();
  ASSERT_TRUE(eventually([&] { return count("published") == 10; }));
  ASSERT_TRUE(finish()) << pipeline_->error();
  EXPECT_TRUE(warned("did not take them: 90."));
  EXPECT_FALSE(pipeline_->messages("spot-mqtt-dropped").empty());
}

TEST_F(MqttSink, NeverWaitsForABrokerThatHangs) {
  startBroker();
  play("eos-timeout=1000000 max-queued-bytes=10000");
  push(0, 1);
  ASSERT_TRUE(eventually([&] { return count("published") == 1; }));
  kill(broker_, SIGSTOP);
  waitpid(broker_, nullptr, WUNTRACED);
  push(1, 5001);
  ASSERT_TRUE(finish()) << pipeline_->error();
  EXPECT_TRUE(warned("did not take them: 5000."));
}

TEST_F(MqttSink, GivesUpOnAMessageThatTheBrokerHangsUpOn) {
  startBroker("allow_anonymous true\nmax_packet_size 200");
  play();
  gst_app_src_push_buffer(source(), gst_buffer_new_wrapped(g_strnfill(500, 'x'), 500));
  push(0, 3);
  ASSERT_TRUE(finish()) << pipeline_->error();
  EXPECT_EQ(received(3), numbers(0, 3));
  EXPECT_EQ(count("dropped"), 1);
}

TEST_F(MqttSink, FailsIfNothingEverReachedTheBroker) {
  EXPECT_THAT(errorWith("eos-timeout=1000000"), HasSubstr("Nothing was published"));
}

TEST_F(MqttSink, LogsInWithoutShowingThePassword) {
  shell("touch users; mosquitto_passwd -b users ann s3cret", scratch_);
  startBroker("password_file users");
  const std::string file = test::quoted(scratch_.write("password", "s3cret\r\n"));
  EXPECT_EQ(errorWith("username=ann password-file=" + file), "");
  EXPECT_EQ(errorWith("username=ann password=s3cret"), "");
  EXPECT_EQ(received(2), "0\n0\n");
  g_autofree char* graph =
      gst_debug_bin_to_dot_data(GST_BIN(pipeline_->get()), GST_DEBUG_GRAPH_SHOW_VERBOSE);
  EXPECT_THAT(graph, testing::AllOf(HasSubstr("ann"), Not(HasSubstr("s3cret"))));

  EXPECT_THAT(errorWith("username=ann password=s3cret-not"),
              testing::AllOf(HasSubstr("Check username, password"), Not(HasSubstr("s3cret"))));
  EXPECT_THAT(errorWith("host=mqtt://ann:s3cret@127.0.0.1"),
              testing::AllOf(HasSubstr("host:"), Not(HasSubstr("s3cret"))));
}

TEST_F(MqttSink, VerifiesTheBrokersCertificateAndName) {
  shell(R"(make() {
             openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 \
               -subj /CN=$1 -addext subjectAltName=$2 -keyout $1.key -out $1.pem
           }
           make broker IP:127.0.0.1; make other DNS:other.invalid)",
        scratch_);
  const auto file = [&](const char* name) { return test::quoted(scratch_.path(name)); };
  const std::string trusting = "ca-file=" + file("broker.pem");

  startBroker("allow_anonymous true\ncertfile broker.pem\nkeyfile broker.key");
  EXPECT_EQ(errorWith(trusting), "");
  EXPECT_EQ(received(1), "0\n");
  EXPECT_THAT(errorWith("tls=true"), HasSubstr("TLS failed"));
  pipeline_.reset();
  g_setenv("SSL_CERT_FILE", scratch_.path("broker.pem").c_str(),
           TRUE);  // The system's authorities.
  EXPECT_EQ(errorWith("tls=true"), "");
  EXPECT_EQ(received(1), "0\n");
  pipeline_.reset();
  g_unsetenv("SSL_CERT_FILE");
  EXPECT_THAT(errorWith("ca-file=" + file("other.pem")), HasSubstr("TLS failed"));
  stopBroker();

  // A broker that is not up yet is waited for. This one then asks for our certificate.
  play(trusting + " cert-file=" + file("other.pem") + " key-file=" + file("other.key"));
  push(0, 1);
  ASSERT_TRUE(eventually([&] { return warned("out of reach"); })) << pipeline_->error();
  startBroker(
      "allow_anonymous true\ncertfile broker.pem\nkeyfile broker.key\n"
      "cafile other.pem\nrequire_certificate true");
  EXPECT_TRUE(finish()) << pipeline_->error();
  EXPECT_EQ(received(1), "0\n");
  stopBroker();

  startBroker("allow_anonymous true\ncertfile other.pem\nkeyfile other.key");
  EXPECT_THAT(errorWith("ca-file=" + file("other.pem")), HasSubstr("TLS failed"));
}

TEST_F(MqttSink, RefusesSettingsThatCannotWork) {
  EXPECT_THAT(errorWith("topic=tv/#"), HasSubstr("wildcards"));
  EXPECT_THAT(errorWith("password=x"), HasSubstr("needs a username"));
  EXPECT_THAT(errorWith("ca-file=" + scratch_.path("none.pem")), HasSubstr("none.pem"));
}

TEST_F(MqttSink, LeavesSigpipeAsItWas) {
  startBroker();
  const auto before = std::signal(SIGPIPE, SIG_DFL);
  EXPECT_EQ(errorWith(""), "");
  EXPECT_EQ(std::signal(SIGPIPE, before), SIG_DFL);
}

}  // namespace
}  // namespace spot::test
