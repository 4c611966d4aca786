"""The loops that walk up a taxonomy and compare two words' ancestors."""

from __future__ import annotations

import numpy as np

from wordkin.core.arrays import Array
from wordkin.core.jit import kernel

# Bits of a pair's relations, in the order in which Heylen gives a pair its one label.
SYNONYM, HYPONYM, HYPERNYM, COHYPONYM = 1, 2, 4, 8

# Columns of an ancestor's row. CHILD is the sense directly below it, if there is exactly one.
SYNSET, DISTANCE, CHILD = 0, 1, 2
NO_CHILD, SEVERAL_CHILDREN = -1, -2


@kernel
def climb(
    words: Array, sense_starts: Array, senses: Array, parent_starts: Array, parents: Array
) -> tuple[Array, Array]:
    """Each word's ancestors, nearest first, by a breadth-first walk from all its senses at once."""
    size = len(parent_starts) - 1
    starts = np.zeros(len(words) + 1, np.int64)
    found = np.empty((size, 3), np.int32)
    place = np.full(size, -1, np.int64)
    end = 0
    for w in range(len(words)):
        if end + size > len(found):
            found = np.concatenate((found, found))
        first = end
        for s in range(sense_starts[words[w]], sense_starts[words[w] + 1]):
            place[senses[s]] = end
            found[end, SYNSET], found[end, DISTANCE], found[end, CHILD] = senses[s], 0, NO_CHILD
            end += 1
        at = first
        while at < end:
            synset, distance = found[at, SYNSET], found[at, DISTANCE]
            for p in range(parent_starts[synset], parent_starts[synset + 1]):
                parent = parents[p]
                if place[parent] < first:
                    place[parent] = end
                    found[end, SYNSET], found[end, DISTANCE] = parent, distance + 1
                    found[end, CHILD] = NO_CHILD
                    end += 1
                if distance == 0:
                    is_first = found[place[parent], CHILD] == NO_CHILD
                    found[place[parent], CHILD] = synset if is_first else SEVERAL_CHILDREN
            at += 1
        starts[w + 1] = end
    return starts, found[:end]


@kernel
def compare(
    targets: Array, neighbours: Array, starts: Array, ancestors: Array, depth: Array
) -> tuple[Array, Array, Array, Array]:
    """For each pair: Wu-Palmer, inverse path, relation bits, and the ancestor behind Wu-Palmer."""
    wu_palmer = np.zeros(len(targets))
    inverse_path = np.zeros(len(targets))
    relations = np.zeros(len(targets), np.uint8)
    lowest = np.full(len(targets), -1, np.int32)
    place = np.full(len(depth), -1, np.int32)
    for pair in range(len(targets)):
        first, last = starts[targets[pair]], starts[targets[pair] + 1]
        if pair == 0 or targets[pair] != targets[pair - 1]:
            for a in range(first, last):
                place[ancestors[a, SYNSET]] = a
        best, closest, bits = 0.0, np.inf, 0
        for b in range(starts[neighbours[pair]], starts[neighbours[pair] + 1]):
            synset = ancestors[b, SYNSET]
            a = place[synset]
            if a < first or a >= last:
                continue
            up, down = ancestors[a, DISTANCE], ancestors[b, DISTANCE]
            score = 2.0 * depth[synset] / (up + down + 2.0 * depth[synset])
            if score > best or (score == best and synset < lowest[pair]):
                best, lowest[pair] = score, synset
            closest = min(closest, up + down)
            if up + down <= 2:
                left, right = ancestors[a, CHILD], ancestors[b, CHILD]
                if up == 0 and down == 0:
                    bits |= SYNONYM
                if up == 0 and right != NO_CHILD:
                    bits |= HYPONYM
                if down == 0 and left != NO_CHILD:
                    bits |= HYPERNYM
                are_apart = left != right or left == SEVERAL_CHILDREN
                if left != NO_CHILD and right != NO_CHILD and are_apart:
                    bits |= COHYPONYM
        wu_palmer[pair], inverse_path[pair], relations[pair] = best, 1.0 / (1.0 + closest), bits
    return wu_palmer, inverse_path, relations, lowest
