"""The soft edge of `cutout` beside the hard mask and the best blurred one, and its speed."""

import numpy as np
from scipy.ndimage import gaussian_filter

from benchmarks.datasets import DATA, samples
from benchmarks.measure import geometric_mean, ms, show, timed
from segcut import io, one_cut
from segcut.matting import cutout

SIGMAS = 0.5, 0.75, 1, 1.5, 2, 3, 4


def errors(alpha, truth):
    """The mean absolute and the mean squared error, in thousandths."""
    return 1000 * np.array([np.abs(alpha - truth).mean(), np.square(alpha - truth).mean()])


def accuracy(path):
    image = io.read_image(path).pixels
    truth = np.atleast_3d(io.read_image(DATA / "matting/alpha" / path.name).pixels)[..., 0] / 255
    mask = truth > 0.5
    seconds, result = timed(cutout, image, mask)
    blurred = np.min([errors(gaussian_filter(mask * 1.0, sigma), truth) for sigma in SIGMAS], 0)
    table = np.transpose([errors(mask, truth), blurred, errors(result[..., 3] / 255, truth)])
    return path.stem, *(f"{error:.2f}" for error in table.ravel()), ms(seconds)


def enlarged_mask(sample, step=4):
    """One-Cut's mask for a shrunk copy, at full size."""
    small = one_cut(sample.image[::step, ::step], np.divide(sample.box, step)).mask
    height, width = sample.image.shape[:2]
    return small.repeat(step, 0).repeat(step, 1)[:height, :width]


def run():
    show(
        "Alpha error in thousandths, from the true alpha over 0.5; the best sigma for each figure",
        [
            "Image",
            *(f"{kind} {name}" for kind in ("MAE", "MSE") for name in ("hard", "blurred", "ours")),
            "Time",
        ],
        map(accuracy, sorted(DATA.glob("matting/images/*"))),
    )
    small = [timed(cutout, each.image, each.truth == 255)[0] for each in samples("grabcut50")]
    rows = [("grabcut50, geometric mean", ms(geometric_mean(small)))]
    for sample in samples("hires"):
        seconds, _ = timed(cutout, sample.image, enlarged_mask(sample))
        rows.append((f"{sample.name}, {sample.image[..., 0].size / 1e6:.0f} MP", ms(seconds)))
    show("Time of cutout", ["Photograph", "Time"], rows)
