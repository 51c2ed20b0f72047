// SPDX-License-Identifier: LGPL-2.1-or-later
// rtsp-server PORT LAUNCH-LINE [USER PASSWORD]: serves rtsp://127.0.0.1:PORT/camera, and prints a
// line once it listens.
#include <gst/rtsp-server/rtsp-server.h>
#include <stdio.h>

static void require_login(GstRTSPServer* server, GstRTSPMediaFactory* factory, const char* user,
                          const char* password) {
  g_autoptr(GstRTSPAuth) auth = gst_rtsp_auth_new();
  g_autoptr(GstRTSPToken) token =
      gst_rtsp_token_new(GST_RTSP_TOKEN_MEDIA_FACTORY_ROLE, G_TYPE_STRING, "viewer", NULL);
  gst_rtsp_auth_set_supported_methods(auth, GST_RTSP_AUTH_DIGEST);
  gst_rtsp_auth_add_digest(auth, user, password, token);
  gst_rtsp_server_set_auth(server, auth);
  gst_rtsp_media_factory_add_role(factory, "viewer", GST_RTSP_PERM_MEDIA_FACTORY_ACCESS,
                                  G_TYPE_BOOLEAN, TRUE, GST_RTSP_PERM_MEDIA_FACTORY_CONSTRUCT,
                                  G_TYPE_BOOLEAN, TRUE, NULL);
}

int main(int argc, char** argv) {
  gst_init(NULL, NULL);
  g_autoptr(GstRTSPServer) server = gst_rtsp_server_new();
  g_object_set(server, "address", "127.0.0.1", "service", argv[1], NULL);
  GstRTSPMediaFactory* factory = gst_rtsp_media_factory_new();
  gst_rtsp_media_factory_set_launch(factory, argv[2]);
  if (argc == 5)
    require_login(server, factory, argv[3], argv[4]);
  g_autoptr(GstRTSPMountPoints) mounts = gst_rtsp_server_get_mount_points(server);
  gst_rtsp_mount_points_add_factory(mounts, "/camera", factory);
  if (!gst_rtsp_server_attach(server, NULL))
    return 1;
  puts("running");
  fflush(stdout);
  for (;;)
    g_main_context_iteration(NULL, TRUE);
}
