"""A video file as a stream of frames. A frame's pixels are only converted when asked for."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from vision import memory, motion

MAX_PIXELS = 8192 * 4320
_LONGEST_SIDE = 1280
# FFmpeg would also play text files, and playlists that name other files or addresses.
_CONTAINERS = "mov,matroska,avi,asf,flv,ogg,mpeg,mpegts,mpegvideo,m4v,h264,hevc,mjpeg,jpeg_pipe,ivf"
# Before version 19, PyAV refuses a file whose title is not UTF-8.
_ANY_METADATA: dict[str, Any] = (
    {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
)
_USUAL_RATE, _HIGHEST_RATE = 25.0, 240
_REORDERING = 1.0
"""Seconds by which timestamps may run backwards before that counts as a new recording."""
_DECODERS_FRAMES, _THREADS_FRAMES, _MOST_THREADS = 13, 2, 16
"""The memory of a decoder, and of each further thread of it, in frames."""
_WAITING_FRAMES = 14
"""So many picks may be waiting to be read."""


class VideoError(Exception):
    """The message names the file, the cause and the remedy."""


class Frame:
    """Upright, and smaller than the file's frames by the video's `reduction`."""

    def __init__(self, video: "Video", decoded: av.VideoFrame, time: float) -> None:
        self._video, self._decoded = video, decoded
        self.time = time
        """Seconds from the first frame."""

    def picture(self) -> np.ndarray:
        """In BGR."""
        converted = self._video.convert(self._decoded, "bgr24")
        return np.ascontiguousarray(np.rot90(converted, self._video.quarters))

    def thumbnail(self, outline: np.ndarray | None) -> np.ndarray:
        """Grey, with black at 0. `outline` is in the pixels of `picture`."""
        video, frame = self._video, self._decoded
        bits = frame.format.components[0].bits
        planar = frame.format.name.startswith("yuv") and frame.format.is_planar
        if not planar or frame.format.is_big_endian or (frame.width, frame.height) != video.stored:
            grey = video.convert(frame, "gray")
            return motion.thumbnail(np.rot90(grey, video.quarters), outline)
        plane = frame.planes[0]
        data: Any = plane  # Its stubs do not say that it is a buffer.
        rows = np.frombuffer(data, "u1" if bits == 8 else "<u2").reshape(plane.height, -1)
        luma = np.rot90(rows[:, : plane.width], video.quarters)
        small = motion.thumbnail(luma, None if outline is None else outline * video.reduction)
        black = 0 if frame.color_range == av.video.reformatter.ColorRange.JPEG else 16
        return np.maximum(small / 2 ** (bits - 8) - black, 0)


class Video:
    """Iterate once, inside `with`. Raises VideoError if no frame at all can be decoded."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.progress = 0.0
        """The share of the file that has been read. Raw streams state no length but their size."""
        self.damage: str | None = None
        """Once the frames have run out: what was wrong with the file, as a sentence."""
        with _open(path, skip_frame="all") as header:  # Or opening it would decode some frames.
            _require_room(path, _main_stream(path, header))
        self._container = _open(path)
        self._size = path.stat().st_size
        self._reformatter, self._shrinker = VideoReformatter(), VideoReformatter()
        self._is_cramped = False
        self._frames = self._decode()
        try:
            self._first = self._first_frame()
        except VideoError:
            self._container.close()
            raise
        self.stored = self._first.width, self._first.height
        self.quarters = round(self._first.rotation / 90) % 4
        self.reduction = _reduction(*self.stored)
        self._reduced = [max(1, side // self.reduction) for side in self.stored]

    def __enter__(self) -> "Video":
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        time, origin = 0.0, self._first.time or 0.0
        yield self._frame(self._first, time)
        step = 1 / self._rate()
        for decoded in self._frames:
            if decoded.time is None:
                time += step
            elif decoded.time - origin < time - _REORDERING:
                time += step
                origin = decoded.time - time
            else:
                time = max(time, decoded.time - origin)
            yield self._frame(decoded, time)
        if time < self._stated_seconds() * 0.95 - 2:
            self.damage = "the file is cut short."

    def convert(self, frame: av.VideoFrame, layout: str) -> np.ndarray:
        """At the first frame's size, reduced, since a stream may change its size midway."""
        width, height = self._reduced
        return self._reformatter.reformat(frame, width, height, layout).to_ndarray()

    def _frame(self, decoded: av.VideoFrame, time: float) -> Frame:
        """Where memory is short, a large frame is reduced at once, in case it has to wait."""
        if self._is_cramped and self.reduction > 1:
            width, height = self._reduced
            decoded = self._shrinker.reformat(decoded, width, height, "bgr24")
        return Frame(self, decoded, time)

    def _rate(self) -> float:
        """Some encoders state their clock's rate in place of the frames'."""
        stated = self._stream.codec_context.framerate, self._stream.average_rate
        return next((float(r) for r in stated if r and r <= _HIGHEST_RATE), _USUAL_RATE)

    def _stated_seconds(self) -> float:
        stream = self._stream
        if stream.frames and stream.average_rate and self._container.format.name == "avi":
            # FFmpeg shortens an AVI's duration to suit what is left of the file.
            return float(stream.frames / stream.average_rate)
        if stream.duration and stream.time_base:
            return float(stream.duration * stream.time_base)
        return (self._container.duration or 0) / av.time_base

    def _first_frame(self) -> av.VideoFrame:
        self._stream = _main_stream(self.path, self._container)
        _require_room(self.path, self._stream)
        threads = min((os.cpu_count() or 1) + 1, _MOST_THREADS)
        frames = _DECODERS_FRAMES + _THREADS_FRAMES * threads + 2 * _WAITING_FRAMES
        self._is_cramped = bool(memory.shortage(frames * _frame_bytes(self._stream)))
        if self._is_cramped:
            self._stream.codec_context.thread_count = 1
        else:
            self._stream.thread_type = "AUTO"
        if first := next(self._frames, None):
            return first
        raise VideoError(
            f"{self.path}: no frame of it can be decoded. Copy it again, or convert it to MP4."
        )

    def _decode(self) -> Iterator[av.VideoFrame]:
        try:
            for packet in self._container.demux(self._stream):
                self.progress = max(self.progress, min((packet.pos or 0) / self._size, 1.0))
                if packet.size:
                    yield from self._decode_packet(packet)
        except av.FFmpegError:
            self.damage = "the rest of the file cannot be read."
        yield from self._decode_packet(None)

    def _decode_packet(self, packet: av.Packet | None) -> list[av.VideoFrame]:
        try:
            frames = self._stream.codec_context.decode(packet)
        except av.FFmpegError:
            self.damage = "some frames are damaged, and were skipped."
            return []
        for frame in frames:
            # Those that the decoder held back to the end come without it.
            frame.time_base = self._stream.time_base
        return frames


def _main_stream(path: Path, container: av.container.InputContainer) -> av.VideoStream:
    cover = av.stream.Disposition.attached_pic
    streams = [s for s in container.streams.video if not s.disposition & cover]
    if not streams:
        raise VideoError(f"{path}: it holds no video, only sound or data. Name a video.")
    streams = [s for s in streams if s.codec_context]
    if not streams:
        raise VideoError(f"{path}: its codec is unknown. Convert it to H.264 in MP4.")
    stream = max(streams, key=lambda s: s.width * s.height)
    if stream.width * stream.height > MAX_PIXELS:
        raise VideoError(f"{path}: it is larger than 8K. Scale it down; 720p is plenty.")
    return stream


def _reduction(width: int, height: int) -> int:
    return max(1, max(width, height) // _LONGEST_SIDE)


def _frame_bytes(stream: av.VideoStream) -> float:
    layout = stream.codec_context.format
    return stream.width * stream.height * (layout.padded_bits_per_pixel if layout else 12) / 8


def _require_room(path: Path, stream: av.VideoStream) -> None:
    """For reading it with one thread."""
    whole, reduction = _frame_bytes(stream), _reduction(stream.width, stream.height)
    waiting = whole if reduction == 1 else 3 * stream.width * stream.height / reduction**2
    if cause := memory.shortage(_DECODERS_FRAMES * whole + _WAITING_FRAMES * waiting):
        raise VideoError(
            f"{path}: {cause} Scale it down; 720p is plenty. Or read it on a larger computer."
        )


def _open(path: Path, **options: str) -> av.container.InputContainer:
    try:
        if path.exists() and not path.is_file():
            raise VideoError(f"{path}: this is not a file. Save the video, and name that.")
        with path.open("rb") as file:
            head = file.read(12)
    except OSError as error:
        raise VideoError(f"{path}: {error.strerror}. Check its name and permissions.") from error
    try:
        only = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "file"}
        return av.open(
            str(path.absolute()), options=options, container_options=only, **_ANY_METADATA
        )
    except av.FFmpegError as error:
        if head[4:8] == b"ftyp":
            raise VideoError(
                f"{path}: the video's index is missing, as when a recording or a copy is broken"
                " off. Copy it again, or repair it with a tool such as untrunc."
            ) from error
        raise VideoError(
            f"{path}: it is neither a video nor a picture. Name an MP4, MOV, MKV, WebM, AVI or"
            " H.264 file, or a folder of pictures."
        ) from error
