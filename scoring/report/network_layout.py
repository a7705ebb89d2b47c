"""Place a network's nodes on the page."""

import numpy as np

from scoring.core.arrays import Floats, Ints

STEPS = 150


def network_layout(edges: Ints, nodes: int) -> Floats:
    """Nodes repel, edges pull, and a pull to the centre keeps separate components on the page."""
    points: Floats = np.random.default_rng(0).normal(size=(nodes, 2)) * np.sqrt(nodes) / 2
    linked = np.zeros((nodes, nodes))
    linked[edges[:, 0], edges[:, 1]] = linked[edges[:, 1], edges[:, 0]] = 1
    # Weaker between hubs, or a protein complex would shrink to a dot.
    degrees = np.maximum(linked.sum(axis=1), 1)
    pull = 2 * linked / np.sqrt(np.outer(degrees, degrees))
    for longest_step in np.geomspace(np.sqrt(nodes) / 2, 0.01, STEPS):
        squares = (points**2).sum(axis=1)
        distances = np.maximum(squares[:, None] + squares - 2 * points @ points.T, 1e-4)
        push = 1 / distances - pull * np.sqrt(distances)
        np.fill_diagonal(push, 0)
        force = points * (push.sum(axis=1)[:, None] - 0.6) - push @ points
        points += force * longest_step / np.maximum(np.hypot(*force.T), longest_step)[:, None]
    return points
