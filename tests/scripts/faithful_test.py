#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""An output is like its source, and has nothing of it that could give someone away."""

import itertools
import shlex
import struct
import unittest
import zlib

from command_case import FILL, FRAMES, HIDE, LEFT, SAMPLES, SIDE, TOP, X264, CommandCase

X265 = "-c:v libx265 -preset ultrafast -x265-params log-level=none"
HDR10 = (
    f"{X265}:master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50)"
    ":max-cll=1000,400 -pix_fmt yuv420p10le "
    "-color_trc smpte2084 -color_primaries bt2020 -colorspace bt2020nc"
)
FORMAT = (
    "stream=codec_name,pix_fmt,width,height,r_frame_rate,"
    "color_range,color_space,color_transfer,color_primaries"
)
SECRET = "Secret"


class Video(CommandCase):
    def redact(self, name: str, recipe: str, output: str = "") -> str:
        """Makes `name` from plain.mp4, redacts it, and checks the picture."""
        output = output or "out." + name.split(".")[-1]
        self.ffmpeg(f"-i plain.mp4 {recipe} file:{name}")
        said = self.spotter(f"redact {name} {output} --force {HIDE}")
        self.assert_box_hidden(name, output)
        return said

    def need_x265(self) -> None:
        if self.execute("gst-inspect-1.0", "--exists", "x265enc").returncode:
            self.skipTest("This GStreamer has no x265enc, as conda-forge's has none.")

    def packets(self, name: str, streams: str) -> list[str]:
        """The hash of each stream."""
        lines = self.ffmpeg(f"-i {name} -map 0:{streams} -c copy -f streamhash -").split()
        self.assertTrue(lines)
        return [line.decode() for line in lines]

    def times(self, name: str) -> list[float]:
        packets = self.probe(name, "packet=codec_type,pts_time")["packets"]
        return sorted(round(float(p["pts_time"]), 3) for p in packets if p["codec_type"] == "video")

    def test_the_format_follows_the_source(self) -> None:
        hlg = "-color_trc arib-std-b67 -color_primaries bt2020 -colorspace bt2020nc"
        bt709 = "-color_trc bt709 -color_primaries bt709 -colorspace bt709"
        for name, recipe in {
            "hlg.mov": f"{X265} -pix_fmt yuv420p10le {hlg}",
            "12-bit.mkv": f"{X265} -pix_fmt yuv420p12le {bt709}",
            "full.mp4": f"{X264} -pix_fmt yuvj420p {bt709}",
            "422.ts": f"{X264} -pix_fmt yuv422p10le {bt709}",
            "web.webm": f"-c:v libvpx-vp9 -deadline realtime {bt709} -color_range tv",
            "old.avi": "-c:v mpeg4 -q:v 3 -c:a pcm_s16le",
            "cam-10:30.mp4": "-c copy",
        }.items():
            with self.subTest(name):
                if recipe.startswith(X265):
                    self.need_x265()
                self.assertNotIn("warning", self.redact(name, recipe))
                source, output = name, "out." + name.split(".")[-1]
                self.assertEqual(*(self.probe(n, FORMAT)["streams"] for n in (source, output)))

    def test_hdr_says_when_it_loses_its_light_levels(self) -> None:
        self.ffmpeg(f"-i plain.mp4 {HDR10} hdr10.mp4")
        for output, kept in {"out.mp4": False, "out.mkv": True}.items():
            said = self.spotter(f"redact hdr10.mp4 {output} --codec h264 {HIDE}")
            self.assertEqual("light levels are left out" in said, not kept, said)
            self.assertEqual("max_content" in str(self.probe(output, "stream_side_data")), kept)

    def test_hdr_keeps_its_light_levels(self) -> None:
        self.need_x265()
        self.assertNotIn("warning", self.redact("hdr10.mp4", HDR10))
        frames = self.probe("out.mp4", "frame=side_data_list:frame_side_data")["frames"]
        data = {k: v for f in frames for d in f.get("side_data_list", []) for k, v in d.items()}
        self.assertEqual((data["max_content"], data["max_luminance"]), (1000, "10000000/10000"))

    def test_fields_and_pixel_aspect_are_kept(self) -> None:
        for name, codec in {
            "ntsc.mov": "-c:v prores_ks",
            "dvd.ts": "-c:v mpeg2video -q:v 2 -top 0",
            "tape.mp4": X264,
        }.items():
            with self.subTest(name):
                self.ffmpeg(
                    f"-i plain.mp4 -an -vf setfield=bff,setsar=8/9 -flags +ildct {codec} {name}"
                )
                self.spotter(f"redact {name} out-{name} {HIDE}")
                entries = "frame=interlaced_frame,top_field_first:stream=sample_aspect_ratio"
                output = self.probe(f"out-{name}", entries)
                fields = [(f["interlaced_frame"], f["top_field_first"]) for f in output["frames"]]
                self.assertEqual(fields, [(1, 0)] * FRAMES)
                self.assertEqual(output["streams"][0]["sample_aspect_ratio"], "8:9")

    def test_uneven_times_are_kept(self) -> None:
        sparser = shlex.quote("select='lt(n,15)+eq(n,19)+eq(n,24)'")
        for kind, codec in itertools.product(("mp4", "mkv"), (X264, "-c:v mpeg4 -q:v 3")):
            with self.subTest(kind=kind, codec=codec):
                self.redact(f"in.{kind}", f"-vf {sparser} -fps_mode vfr {codec}")
                self.assertEqual(self.times(f"out.{kind}"), self.times(f"in.{kind}"))

    def test_the_size_is_near_the_sources(self) -> None:
        for quality in (14, 21):
            with self.subTest(quality):
                self.ffmpeg(f"-i {SAMPLES}/vtest.avi -t 6 -s 384x288 {X264} -crf {quality} in.mp4")
                self.spotter("redact in.mp4 out.mp4 --force --tracks box.txt")
                ratio = len(self.read("out.mp4")) / len(self.read("in.mp4"))
                self.assertAlmostEqual(ratio, 1, delta=0.5)

    def test_a_phones_video_plays_upright_and_others_boxes_are_as_shown(self) -> None:
        for angle in (90, 180, 270):
            with self.subTest(angle):
                self.redact("phone.mp4", f"-c copy -metadata:s:v rotate={angle}")
                self.assertNotIn("rotation", str(self.probe("out.mp4", "stream_side_data")))

    def test_every_sound_and_subtitle_track_is_copied(self) -> None:
        self.write("words.srt", "1\n00:00:00,000 --> 00:00:00,800\nTom & Jerry's\n")
        self.redact(
            "streams.mkv",
            "-i words.srt -map 0:v -map 0:a -map 0:a -map 1 -c copy -c:a:0 ac3 -ac:a:0 6 "
            "-metadata:s:a:1 language=fre",
        )
        for kind in "as":
            self.assertEqual(self.packets("out.mkv", kind), self.packets("streams.mkv", kind))
        self.assertEqual(self.probe("out.mkv")["streams"][2]["tags"]["language"], "fre")

    def test_sound_is_heard_as_it_was(self) -> None:
        self.spotter(f"redact plain.mp4 out.mp4 {HIDE}")
        self.assertEqual(*(self.ffmpeg(f"-i {n}.mp4 -vn -f md5 -") for n in ("plain", "out")))

    def test_a_master_keeps_its_sound_and_its_timecode_is_named(self) -> None:
        said = self.redact(
            "master.mov",
            "-f lavfi -i anullsrc=cl=hexadecagonal -t 1 -map 0:v -map 0:a -map 1 -c:v prores_ks "
            "-c:a pcm_s24le -timecode 10:00:00:00",
        )
        self.assertRegex(said, "(?s)the timecode cannot be kept.*Wrote")
        self.assertEqual(self.packets("out.mov", "a"), self.packets("master.mov", "a"))
        self.assertEqual(self.probe("out.mov")["streams"][0]["codec_name"], "prores")

    def test_dolby_vision_is_named(self) -> None:
        self.write("dolby.mp4", self.plain.replace(b"pasp", b"dvvC", 1))
        self.assertIn("Dolby Vision", self.spotter(f"redact dolby.mp4 out.mp4 {HIDE}"))

    def test_unknown_tracks_are_named(self) -> None:
        self.write("words.srt", "1\n00:00:00,000 --> 00:00:00,800\nHello\n")
        self.ffmpeg("-i plain.mp4 -i words.srt -c copy known.mkv")
        self.write("unknown.mkv", self.read("known.mkv").replace(b"S_TEXT/UTF8", b"S_TEXT/NONE"))
        said = self.spotter(f"redact unknown.mkv out.mkv {HIDE}")
        self.assertRegex(said, "subtitle track 1.*left out")
        self.write("unknown.mp4", self.plain.replace(b"mp4a", b"apac", 1))
        self.assertRegex(
            self.spotter(f"redact unknown.mp4 out.mp4 {HIDE}"), "sound track 1.*left out"
        )

    def test_tracks_of_a_transport_stream_that_cannot_be_read_are_named(self) -> None:
        self.ffmpeg("-i plain.mp4 -c copy one.ts")
        self.assertNotIn("cannot be kept", self.spotter(f"redact one.ts one.mkv {HIDE}"))
        # Enough tracks that the second program's map spans packets.
        tracks = range(2, 42)
        self.ffmpeg(
            f"-i plain.mp4 -map 0 {'-map 0:a ' * len(tracks)} -c copy -program st=0:st=1 "
            f"-program {':'.join(f'st={track}' for track in tracks)} two.ts"
        )
        self.assertIn("40 unreadable tracks", self.spotter(f"redact two.ts two.mkv {HIDE}"))
        # FFmpeg lists AAC as private data here.
        self.ffmpeg("-i plain.mp4 -c copy disc.m2ts")
        self.assertIn("1 unreadable track ", self.spotter(f"redact disc.m2ts disc.mkv {HIDE}"))

    def test_another_container_names_what_changes(self) -> None:
        said = self.spotter(f"redact plain.mp4 out.webm {HIDE}")
        self.assertRegex(said, "(?s)to vp9.*sound track 1.*coded again")
        self.assert_box_hidden("plain.mp4", "out.webm")
        self.assertEqual(self.kinds("out.webm"), ["audio", "video"])

    def test_options_take_the_place_of_the_source(self) -> None:
        self.spotter(f"redact plain.mp4 out.mkv --codec ffv1 --pixel-format Y444 --no-sound {HIDE}")
        self.assertEqual(
            self.probe("out.mkv", "stream=codec_name,pix_fmt")["streams"],
            [{"codec_name": "ffv1", "pix_fmt": "yuv444p"}],
        )

    def test_other_tools_tracks_are_replayed(self) -> None:
        corners = f"{LEFT},{TOP},{LEFT + SIDE},{TOP + SIDE}"
        box = f"{LEFT + 1},{TOP + 1},{SIDE},{SIDE}"
        for header, row in (
            ("", f"{{0}},1,{box},0.91,-1,-1,-1"),
            (
                "x_min,y_min,x_max,y_max,class_id,confidence,tracker_id,frame_index",
                f"{corners},0,0.9,1,{{0}}",
            ),
            ("", f"{{1}},1,{box},1,1,1\n{{1}},2,100,90,60,30,0,7,1"),
        ):
            with self.subTest(row):
                rows = [row.format(n, n + 1) for n in range(FRAMES)]
                self.write("theirs.csv", "\n".join([header, *rows, ""]))
                self.spotter(f"redact plain.mp4 out.mp4 --force --tracks theirs.csv {FILL}")
                self.assert_box_hidden("plain.mp4", "out.mp4")

    def test_no_tag_cover_or_second_video_is_kept(self) -> None:
        self.ffmpeg("-i plain.mp4 -frames:v 1 cover.jpg")
        self.write(
            "chapters.txt", f";FFMETADATA1\n[CHAPTER]\nSTART=0\nEND=500000000\ntitle={SECRET}\n"
        )
        tags = (
            f"-metadata title={SECRET} -metadata location=+12.3456+065.4321/ "
            f"-metadata creation_time=2001-02-03T04:05:06Z -metadata:s title={SECRET} "
            f"-metadata:s handler_name={SECRET}"
        )
        for name, recipe in {
            "cover.mp4": "-i cover.jpg -map 0 -map 1 -c copy -disposition:v:1 attached_pic",
            "place.mov": f"-c copy -movflags use_metadata_tags "
            f"-metadata com.apple.quicktime.author={SECRET}",
            "angles.mp4": "-map 0:v -map 0 -c copy",
            "chapters.mp4": "-i chapters.txt -c copy",
            "attached.mkv": "-i chapters.txt -c:a flac -attach cover.jpg "
            "-metadata:s:t mimetype=image/jpeg",
            "vorbis.mkv": "-c:v copy -c:a libvorbis",
            "opus.mkv": "-c:v copy -c:a libopus",
            "service.ts": f"-c copy -metadata service_name={SECRET}",
            "note.mp4": f"-c copy -bsf:v h264_metadata=sei_user_data={'1' * 32}+{SECRET}",
        }.items():
            with self.subTest(name):
                self.redact(name, f"{recipe} {tags}")
                output = "out." + name.split(".")[-1]
                self.assertIn(SECRET.encode(), self.read(name))
                self.assertNotRegex(self.read(output), f"{SECRET}|12\\.3456|JFIF".encode())
                self.assertNotIn("2001", str(self.probe(output, "stream_tags:format_tags")))
                self.assertEqual(self.kinds(output), ["audio", "video"])


def with_exif(jpeg: bytes, orientation: int, trailer: bytes) -> bytes:
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 274, 3, 1, orientation, 0, 0) + trailer
    return jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:]


class Photographs(CommandCase):
    def test_a_phones_photograph_is_upright_and_loses_its_exif_and_thumbnail(self) -> None:
        self.ffmpeg("-i plain.mp4 -frames:v 1 -q:v 2 upright.jpg")
        self.ffmpeg("-i upright.jpg -vf transpose=1 -q:v 2 turned.jpg")
        hidden = SECRET.encode() + self.read("upright.jpg")
        self.write("phone.jpg", with_exif(self.read("turned.jpg"), 8, hidden) + hidden)
        self.spotter(f"redact phone.jpg out.jpg {HIDE}")
        self.assert_box_hidden("upright.jpg", "out.jpg")
        self.assertNotRegex(self.read("out.jpg"), f"Exif|{SECRET}".encode())
        self.assertEqual(self.read("out.jpg").count(b"\xff\xd8"), 1)

    def test_a_jpeg_keeps_its_chroma_and_its_size(self) -> None:
        for layout in ("yuvj420p", "yuvj422p", "yuvj444p"):
            with self.subTest(layout):
                self.ffmpeg(f"-i plain.mp4 -frames:v 1 -q:v 9 -huffman 0 -pix_fmt {layout} in.jpg")
                self.spotter(f"redact in.jpg out.jpg --force {HIDE}")
                self.assert_box_hidden("in.jpg", "out.jpg")
                self.assertEqual(self.probe("out.jpg")["streams"][0]["pix_fmt"], layout)
                self.assertAlmostEqual(
                    len(self.read("out.jpg")) / len(self.read("in.jpg")), 1, delta=0.15
                )

    def test_a_colour_profile_is_kept(self) -> None:
        profile = struct.pack(">I12x4s112x", 132, b"RGB ")
        segment = (
            b"\xff\xe2" + struct.pack(">H", len(profile) + 16) + b"ICC_PROFILE\0\1\1" + profile
        )
        jpeg = self.ffmpeg("-i plain.mp4 -frames:v 1 -f mjpeg -")
        self.write("in.jpg", jpeg[:2] + segment + jpeg[2:])
        self.spotter(f"redact in.jpg out.jpg {HIDE}")
        self.assertIn(segment, self.read("out.jpg"))

    def test_a_png_is_exact_outside_the_mask_and_loses_its_text(self) -> None:
        png = self.ffmpeg("-i plain.mp4 -frames:v 1 -pix_fmt rgba -c:v png -f image2pipe -")
        chunk = b"tEXtAuthor\0" + SECRET.encode()
        text = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        self.write("in.png", png[:33] + text + png[33:])
        self.spotter(f"redact in.png out.png {HIDE}")
        self.assert_box_hidden("in.png", "out.png")
        self.assertEqual(*(self.pictures(n)[0][TOP + 2 * SIDE :] for n in ("in.png", "out.png")))
        self.assertEqual(self.probe("out.png")["streams"][0]["pix_fmt"], "rgba")
        self.assertNotIn(SECRET.encode(), self.read("out.png"))

    def test_a_depth_that_is_lost_is_named(self) -> None:
        self.ffmpeg("-i plain.mp4 -frames:v 1 -pix_fmt rgb48be deep.png")
        self.assertIn("depth beyond 8 bits", self.spotter(f"redact deep.png out.png {HIDE}"))


if __name__ == "__main__":
    unittest.main()
