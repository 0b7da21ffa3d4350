#pragma once

#include <cstdint>
#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>

#include <multilabel/detail/files/envelope.hpp>
#include <multilabel/detail/files/output_file.hpp>
#include <multilabel/io/model_file.hpp>
#include <multilabel/io/model_origin.hpp>

namespace multilabel::detail {

/// Gives `put` the pieces of a model file. The header tells the length, so a large model is written twice, first
/// only to measure it; that spares the memory of a copy.
MULTILABEL_ENGINE void put_model(function_ref<void(writer&)> write_body, function_ref<void(std::string_view)> put) {
  const writer measured = written_by(write_body, false);
  if (measured.size() == measured.bytes().size()) {
    write_envelope(measured.bytes(), put, measured.version());
    return;
  }
  put(header_bytes(measured.size(), measured.version()));
  std::uint32_t checksum = 0;
  const auto put_body = [&](std::string_view bytes) {
    checksum = crc32(bytes, checksum);
    put(bytes);
  };
  writer body(measured.version());
  body.drain_to(put_body);
  write_body(body);
  put_body(body.bytes());
  if (body.size() != measured.size()) {
    fail<file_error>("the model cannot be saved: a part of your own must write the same bytes each time");
  }
  put(trailer_bytes(checksum));
}

MULTILABEL_ENGINE void write_model(function_ref<void(writer&)> write_body, std::ostream& stream) {
  put_model(write_body,
            [&](std::string_view bytes) { stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size())); });
  if (!stream.flush()) fail<file_error>("the model could not be written to the stream");
}

MULTILABEL_ENGINE void write_model(function_ref<void(writer&)> write_body, const std::filesystem::path& path) {
  output_file file(path);
  put_model(write_body, [&](std::string_view bytes) { file.write(bytes); });
  file.commit();
}

MULTILABEL_ENGINE void read_model(const byte_source& source, function_ref<void(reader&)> read_body,
                                  const context& run) {
  input_file file = open_input(source);
  const model_header header = read_model_header(file);
  const std::string body = read_model_body(file, header.body_length, run);
  try {
    reader in(body, header.version);
    in.set_context(holding(run, static_cast<double>(body.size()), "the bytes of the file"));
    read_body(in);
    static_cast<void>(read_origin(in));  // unless the caller has
    expect_consistent(in.remaining() == 0, "bytes are left over");
  } catch (const budget_exceeded& cause) {
    fail<budget_exceeded>(file.name(), ": ", cause.what());
  } catch (const cancelled&) {
    throw;
  } catch (const file_error& cause) {
    fail<file_error>(file.name(), ": ", cause.what());
  } catch (const error& cause) {
    fail<file_error>(file.name(), ": the model is corrupt: ", cause.what());
  }
}

}  // namespace multilabel::detail
