"""The network's view: the picture resampled on three planes above the board.

A piece leans away from the camera, by several squares in a side view. On the plane at height z,
though, its cross-section at that height lies right over its own square. So the planes line up
each piece's base, middle and top, wherever the camera stands. The view is also turned so that
the camera is towards its bottom edge.
"""

import functools

import cv2
import numpy as np

from vision.grid import Grid, transform
from vision.pyramid import Pyramid, halved

HEIGHTS = (0.0, 0.5, 1.0)
CELL = 16
MARGIN = CELL // 2
SIDE = 8 * CELL + 2 * MARGIN
_MESH_STEP = 4
_SPARE = 4
"""Pixels around those that are sampled, for the blur and the interpolation to draw on."""
_EVEN = 1.3
"""The most that the longest side of a board may be of its shortest, for one blur to suit all."""
LOWEST_CAMERA = 2.5
_CROPPED = 1.0
"""How much better a cropped picture must fit, to be as likely as a whole one."""


def camera_position(grid: Grid, size: tuple[int, int]) -> np.ndarray:
    """Where the camera stands, in squares, for a picture of this width and height.

    The lens points at the picture's middle or, if the picture was cropped, about at the board's.
    """
    whole, misfit = _position(grid, np.array(size) / 2, max(size))
    cropped, cropped_misfit = _position(grid, transform(grid.matrix, np.full(2, 4)), max(size))
    share = (1 + np.tanh((misfit - cropped_misfit - _CROPPED) / 4)) / 2
    return whole + share * (cropped - whole)


def _position(grid: Grid, axis: np.ndarray, length: int) -> tuple[np.ndarray, float]:
    """If the lens points at the pixel `axis`, and how badly that fits, as a sum of squares.

    The focal length is the one that makes the squares square. Seen from above any does, so an
    ordinary lens is preferred.
    """
    centred = np.array([[1, 0, -axis[0]], [0, 1, -axis[1]], [0, 0, 1]]) @ grid.matrix
    centred *= np.sign(centred[2] @ [4, 4, 1])
    zooms = np.linspace(-1.1, 1.4, 51)
    poses = np.repeat(centred[None], len(zooms), axis=0)
    poses[:, :2] /= (0.9 * length * np.exp(zooms))[:, None, None]
    stretches = np.linalg.svd(poses[:, :, :2], compute_uv=False)
    misfits = (np.log(stretches[:, 0] / stretches[:, 1]) / 0.03) ** 2 + (zooms / 0.4) ** 2
    best = np.argmin(misfits)
    pose = poses[best] / stretches[best].mean()
    left, _, right = np.linalg.svd(pose[:, :2], full_matrices=False)
    x, y = (left @ right).T
    offset = -np.array([x, y, np.cross(x, y)]) @ (pose @ [4, 4, 1])
    height = max(abs(offset[2]), LOWEST_CAMERA)
    return np.array([4 + offset[0], 4 + offset[1], height]), float(misfits[best])


def facing(camera: np.ndarray) -> int:
    """The side nearest the camera: 0 is White's, 1 the h-file's, 2 Black's, 3 the a-file's."""
    return round(np.arctan2(camera[0] - 4, 4 - camera[1]) / (np.pi / 2)) % 4


@functools.cache
def _board_points(side: int, count: int, step: float, first: float) -> np.ndarray:
    """A `count` by `count` mesh of board points, laid out as the view is."""
    along = first + step * np.arange(count)
    points = np.stack(np.meshgrid(along, 8 - along), axis=-1)
    for _ in range(side):
        points = np.stack([8 - points[..., 1], points[..., 0]], axis=-1)
    return points


def squares_in_view(side: int) -> np.ndarray:
    """The number of the chess square in each of the view's 8 by 8 cells."""
    cells = _board_points(side, 8, 1.0, 0.5).astype(int)
    return cells[..., 1] * 8 + cells[..., 0]


class Sampler:
    """Takes the view from any picture in which the board lies on `grid`."""

    def __init__(self, grid: Grid, camera: np.ndarray, side: int) -> None:
        self.grid, self.camera, self.side = grid, camera, side
        square = np.sqrt(abs(cv2.contourArea(grid.corners.astype(np.float32)))) / 8
        self.halvings = max(0, int(np.log2(max(square, 1) / (1.75 * CELL))))
        """How often a picture can be halved with no loss to the view."""
        self._blur = _even_blur(grid.corners / 2**self.halvings)
        meshes = np.array([self._mesh(height) for height in HEIGHTS])
        xs, ys = meshes[..., 0], meshes[..., 1]
        left, top = (max(int(each.min()) - _SPARE, 0) for each in (xs, ys))
        right, bottom = (max(int(each.max()) + _SPARE, 0) for each in (xs, ys))
        self._region = np.s_[top:bottom, left:right]
        self._maps = [self._map(mesh) for mesh in meshes - np.array([left, top], np.float32)]

    def pixels(self, points: np.ndarray, height: float | np.ndarray) -> np.ndarray:
        """Where the picture shows what is `height` above these board points."""
        foot, above = self.camera[:2], self.camera[2]
        return self.grid.project(foot + (points - foot) * above / (above - height))

    def _mesh(self, height: float) -> np.ndarray:
        # Projecting a coarse mesh and interpolating is far cheaper than projecting every pixel.
        step = _MESH_STEP / CELL
        points = _board_points(self.side, SIDE // _MESH_STEP + 2, step, -MARGIN / CELL - step / 2)
        pixels = (self.pixels(points, height) + 0.5) / 2**self.halvings - 0.5
        pixels += 0.5 * (self._blur == 2)  # Such a blur shifts the picture.
        return np.nan_to_num(pixels).clip(-30000, 30000).astype(np.float32)

    def _map(self, mesh: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        zoom = _MESH_STEP * (1 if self._blur else 2)
        return cv2.split(cv2.resize(mesh, None, fx=zoom, fy=zoom)[zoom:-zoom, zoom:-zoom])

    def view(self, picture: np.ndarray | Pyramid) -> np.ndarray:
        """Bytes of shape (planes, SIDE, SIDE, 3). What lies outside the picture is black."""
        small = Pyramid.of(picture).level(self.halvings)[self._region]
        if not small.size:
            return np.zeros((len(HEIGHTS), SIDE, SIDE, 3), np.uint8)
        # OpenCV 5 resamples four channels twice as fast as three.
        small = cv2.cvtColor(small, cv2.COLOR_BGR2BGRA)
        if self._blur:
            small = cv2.blur(small, (self._blur, self._blur))
        view = np.empty((len(HEIGHTS), SIDE, SIDE, 3), np.uint8)
        for plane, (x, y) in zip(view, self._maps, strict=True):
            samples = cv2.remap(small, x, y, cv2.INTER_LINEAR)
            cv2.cvtColor(samples if self._blur else halved(samples), cv2.COLOR_BGRA2BGR, plane)
        return view

    def on(self, grid: Grid) -> "Sampler":
        """For the same camera, with the board lying on another grid."""
        return Sampler(grid, self.camera, self.side)

    @functools.cached_property
    def to_board(self) -> np.ndarray:
        """The homography from pixels of the view's lowest plane to board points."""
        mesh = _board_points(self.side, 2, 1 / CELL, (0.5 - MARGIN) / CELL)
        origin = mesh[0, 0]
        columns = np.column_stack([mesh[0, 1] - origin, mesh[1, 0] - origin, origin])
        return np.vstack([columns, [0, 0, 1]])


def _even_blur(corners: np.ndarray) -> int:
    """The picture's pixels to one of the view's, if that is 2 or 3 all over the board, or else 0.

    Blurring by so much is quicker than sampling twice as finely and averaging, and much the same.
    """
    scales = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1) / (8 * CELL)
    is_even = scales.min() >= 1.75 and scales.max() < _EVEN * scales.min()
    return (2 if scales.mean() < 2.6 else 3) if is_even else 0


def levels(view: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The gain and offset for each colour that give the board zero mean and unit contrast."""
    mean, spread = cv2.meanStdDev(view[0, MARGIN:-MARGIN, MARGIN:-MARGIN])
    mean = mean.ravel() + 4
    contrast = np.sqrt(np.mean((spread.ravel() / mean) ** 2)) + 0.03
    gain = 1 / (mean * contrast)
    return gain.astype(np.float32), (-(mean - 4) * gain).astype(np.float32)
