"""Pairing a person's boundary pixels with a machine's: as many as can be, at least total distance.

Only the set of machine pixels that are used matters. A first matching ignores distances. From the
person's pixels that it leaves over, paths reach machine pixels that are sought by more than they
number: every largest matching uses all of those, and for no one else, so they are settled. Each of
the person's other pixels then takes a shortest augmenting path, by Dijkstra's method with prices.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segcut._jit import inline, kernel

_FREE = -1
_SETTLED = -np.inf  # As a distance, no path improves on it.
_UNITS = 2.0**24  # In a pixel. Sums of whole units are exact; rounding could make a path a loop.
_WORK = 5_000_000  # Pairs looked at between returns to Python.


class _Machine(NamedTuple):
    """Boundary pixels, numbered row by row, so that those near a point are a few runs."""

    columns: NDArray[np.intp]
    before: NDArray[np.int32]  # How many precede each place in the flattened image.
    reach: NDArray[np.intp]  # How many columns away a partner may be, by rows away.
    height: int
    width: int


class _Search(NamedTuple):
    """One entry a machine pixel, except in `partner`, which has one for each of the person's."""

    partner: NDArray[np.intp]
    owner: NDArray[np.intp]
    price: NDArray[np.float64]
    paid: NDArray[np.float64]  # Its owner's distance from it.
    distance: NDArray[np.float64]
    via: NDArray[np.intp]
    step: NDArray[np.float64]  # The distance of `via` from it.
    reached: NDArray[np.intp]  # Those whose path is final, and then the frontier.


class _Forest(NamedTuple):
    """Paths that grow together from all of the person's pixels that have no partner."""

    partner: NDArray[np.intp]
    owner: NDArray[np.intp]
    via: NDArray[np.intp]  # For each machine pixel, who reached it; or `_FREE`.
    root: NDArray[np.intp]  # For each of the person's, where its path began.
    queue: NDArray[np.intp]


def matched(
    edges: NDArray[np.bool_], people: list[NDArray[np.bool_]], radius: float
) -> NDArray[np.bool_]:
    """(people, pixels of `edges`): True where that person's matching uses that pixel."""
    height, width = edges.shape
    before = np.zeros(edges.size + 1, np.int32)
    np.cumsum(edges, dtype=np.int32, out=before[1:])
    reach = np.sqrt(radius**2 - np.arange(int(radius) + 1) ** 2).astype(np.intp)
    machine = _Machine(np.flatnonzero(edges) % width, before, reach, height, width)
    return np.array([_used(machine, np.flatnonzero(person)) for person in people])


def _used(machine: _Machine, places: NDArray[np.intp]) -> NDArray[np.bool_]:
    settled, rivals = _oversubscribed(machine, places)
    # In row order, each pixel of a line would push all the earlier ones along.
    places = np.random.default_rng(0).permutation(np.delete(places, rivals))
    owner, via, reached = np.full((3, len(settled)), _FREE)
    price, paid, step = np.zeros((3, len(settled)))
    partner, distance = np.full(len(places), _FREE), np.where(settled, _SETTLED, np.inf)
    search = _Search(partner, owner, price, paid, distance, via, step, reached)
    done = 0
    while done < len(places):
        done = _match_from(done, places, machine, search)
    return settled | (owner != _FREE)


def _oversubscribed(
    machine: _Machine, places: NDArray[np.intp]
) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
    """The settled machine pixels, and those of the person's that vie for them."""
    partner, root, queue = np.full((3, len(places)), _FREE)
    owner, via = np.full((2, len(machine.columns)), _FREE)
    while True:
        single = np.flatnonzero(partner == _FREE)
        via[:], root[single], queue[: len(single)] = _FREE, single, single
        front, tail = 0, len(single)
        while front < tail:
            front, tail = _grow(
                front, tail, places, machine, _Forest(partner, owner, via, root, queue)
            )
        if np.all(partner[single] == _FREE):
            return via != _FREE, queue[:tail]


@inline
def _run(machine: _Machine, y: int, x: int, row: int) -> tuple[int, int]:
    """The first machine pixel in `row` that is near (y, x), and the one past the last."""
    reach, origin = machine.reach[abs(row - y)], row * machine.width
    left, right = max(x - reach, 0), min(x + reach + 1, machine.width)
    return machine.before[origin + left], machine.before[origin + right]


@kernel
def _grow(
    front: int, tail: int, places: NDArray[np.intp], machine: _Machine, forest: _Forest
) -> tuple[int, int]:
    """Go on through the queue, breadth first. A tree that meets a free pixel takes it, and ends."""
    partner, owner, via, root, queue = forest
    work, radius = 0, len(machine.reach) - 1
    while front < tail and work < _WORK:
        seeker, front = queue[front], front + 1
        y, x = divmod(places[seeker], machine.width)
        for row in range(max(y - radius, 0), min(y + radius + 1, machine.height)):
            if partner[root[seeker]] != _FREE:
                break
            start, stop = _run(machine, y, x, row)
            work += 1 + stop - start
            for pixel in range(start, stop):
                if via[pixel] != _FREE:
                    continue
                via[pixel] = seeker
                if owner[pixel] == _FREE:
                    taken = pixel
                    while taken != _FREE:
                        taker = owner[taken] = via[taken]
                        partner[taker], taken = taken, partner[taker]
                    break
                root[owner[pixel]], queue[tail] = root[seeker], owner[pixel]
                tail += 1
    return front, tail


@kernel
def _match_from(first: int, places: NDArray[np.intp], machine: _Machine, search: _Search) -> int:
    """Match the person's pixels from `first` on, until the budget is spent. Return the next."""
    work = 0
    for start in range(first, len(places)):
        if work > _WORK:
            return start
        seeker, so_far, final, count = start, 0.0, 0, 0
        while seeker != _FREE:  # There is always a path, as the first matching showed.
            count = _offer(seeker, places[seeker], so_far, count, machine, search)
            work += len(machine.reach) + count - final
            nearest = _take_nearest(final, count, search)
            final, seeker = final + 1, search.owner[nearest]
            so_far = search.distance[nearest] - search.paid[nearest] - search.price[nearest]
        _augment(nearest, count, search)
    return len(places)


@inline
def _offer(
    seeker: int, place: int, so_far: float, count: int, machine: _Machine, search: _Search
) -> int:
    """Extend the paths through `seeker` to the machine pixels near it. Return the new count."""
    y, x = divmod(place, machine.width)
    radius = len(machine.reach) - 1
    for row in range(max(y - radius, 0), min(y + radius + 1, machine.height)):
        start, stop = _run(machine, y, x, row)
        for pixel in range(start, stop):
            step = np.rint(_UNITS * np.sqrt((row - y) ** 2 + (machine.columns[pixel] - x) ** 2))
            distance = so_far + step + search.price[pixel]
            if distance < search.distance[pixel]:
                if search.distance[pixel] == np.inf:
                    search.reached[count] = pixel
                    count += 1
                search.distance[pixel] = distance
                search.via[pixel], search.step[pixel] = seeker, step
    return count


@inline
def _take_nearest(final: int, count: int, search: _Search) -> int:
    """Move the nearest pixel to the head of the frontier. Along a line, that is too short for a
    heap to pay."""
    reached, best = search.reached, final
    for at in range(final + 1, count):
        if search.distance[reached[at]] < search.distance[reached[best]]:
            best = at
    reached[final], reached[best] = reached[best], reached[final]
    return reached[final]


@inline
def _augment(pixel: int, count: int, search: _Search) -> None:
    """Shift the partners along the path to a free `pixel`, and clear the search.

    The prices rise so that each partner stays its owner's best buy, by distance plus price.
    """
    length = search.distance[pixel]
    for at in range(count):
        other = search.reached[at]
        search.price[other] += max(length - search.distance[other], 0.0)
        search.distance[other] = np.inf
    while pixel != _FREE:
        seeker = search.via[pixel]
        search.owner[pixel], search.paid[pixel] = seeker, search.step[pixel]
        search.partner[seeker], pixel = pixel, search.partner[seeker]
