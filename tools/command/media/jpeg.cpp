// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/jpeg.h"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <span>
// It needs FILE.
#include <jpeglib.h>

#include "base/error.h"

namespace spot::command {
namespace {

constexpr int kDefaultQuality = 92;

/// One of libjpeg's compressors or decompressors. Its errors are thrown, and its warnings dropped.
template <typename State>
struct Codec : State {
  Codec() : State{} {
    this->err = jpeg_std_error(&errors);
    errors.output_message = [](j_common_ptr) {};
    errors.error_exit = [](j_common_ptr codec) {
      char text[JMSG_LENGTH_MAX];
      codec->err->format_message(codec, text);
      throw Error(Error::Kind::File, text);
    };
  }
  ~Codec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<State*>(this))); }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;

  jpeg_error_mgr errors{};
};

const JOCTET* bytesOf(std::string_view text) {
  return reinterpret_cast<const JOCTET*>(text.data());
}

}  // namespace

JpegCoding::JpegCoding(std::string_view file) {
  Codec<jpeg_decompress_struct> reader;
  jpeg_create_decompress(&reader);
  jpeg_mem_src(&reader, bytesOf(file), file.size());
  jpeg_read_header(&reader, TRUE);
  cutShort_ = file.find("\xFF\xD9", file.size() - reader.src->bytes_in_buffer) == file.npos;
  if (reader.jpeg_color_space != JCS_GRAYSCALE && reader.jpeg_color_space != JCS_YCbCr)
    return;
  for (const jpeg_component_info& info : std::span(reader.comp_info, reader.num_components)) {
    const JQUANT_TBL* table =
        info.quant_tbl_no < NUM_QUANT_TBLS ? reader.quant_tbl_ptrs[info.quant_tbl_no] : nullptr;
    if (!table) {
      components_.clear();
      return;
    }
    components_.push_back({info.h_samp_factor, info.v_samp_factor, {}});
    std::ranges::copy(table->quantval, components_.back().quantizers.begin());
  }
}

void JpegCoding::write(const GstVideoFrame& frame, std::string_view profile,
                       const std::filesystem::path& path) const {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "wb"), std::fclose);
  if (!file)
    throw Error(Error::Kind::File, g_strerror(errno));
  Codec<jpeg_compress_struct> writer;
  jpeg_create_compress(&writer);
  jpeg_stdio_dest(&writer, file.get());
  writer.image_width = frame.info.width;
  writer.image_height = frame.info.height;
  writer.input_components = GST_VIDEO_FRAME_COMP_PSTRIDE(&frame, 0);
  writer.in_color_space = writer.input_components == 4 ? JCS_EXT_RGBA : JCS_RGB;
  jpeg_set_defaults(&writer);
  jpeg_set_quality(&writer, kDefaultQuality, TRUE);
  if (components_.size() == 1)
    jpeg_set_colorspace(&writer, JCS_GRAYSCALE);
  for (int index = 0; const Component& component : components_) {
    jpeg_add_quant_table(&writer, index, component.quantizers.data(), 100, TRUE);
    jpeg_component_info& info = writer.comp_info[index];
    info.quant_tbl_no = index++;
    info.h_samp_factor = component.horizontalSamples;
    info.v_samp_factor = component.verticalSamples;
  }

  jpeg_start_compress(&writer, TRUE);
  if (!profile.empty())
    jpeg_write_icc_profile(&writer, bytesOf(profile), profile.size());
  for (JSAMPROW row = GST_VIDEO_FRAME_COMP_DATA(&frame, 0);
       writer.next_scanline < writer.image_height; row += GST_VIDEO_FRAME_PLANE_STRIDE(&frame, 0))
    jpeg_write_scanlines(&writer, &row, 1);
  jpeg_finish_compress(&writer);
}

}  // namespace spot::command
